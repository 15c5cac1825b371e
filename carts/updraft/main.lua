-- Updraft: flap through twelve rings, and keep off the ground.
--
-- The game                        The picture
--   flight.lua  rules and score     view_above.lua  the isometric view
--   plane.lua   how it flies        view_ahead.lua  the first-person view
--   course.lua  rings and weather   cockpit.lua     the gauges
--   island.lua  the landscape       model.lua       the voxel plane
--   noises.lua  how it sounds       sprites.lua     trees, rings and clouds
--                                   hud.lua         score, title and results
--                                   colours.lua     shadow and haze
--
-- Good first changes: the numbers at the top of plane.lua, the HILLS in
-- island.lua, and the rings in course.lua.

local cockpit = require "cockpit"
local flight = require "flight"
local hud = require "hud"
local island = require "island"
local noises = require "noises"
local plane = require "plane"
local view_above = require "view_above"
local view_ahead = require "view_ahead"

local RETRY_DELAY = 30  -- frames, so that a last desperate flap does not retry

local on_title, in_cockpit = true, false
local best, is_new_best

local function read_stick()
  return {
    turn = (btn("right") and 1 or 0) - (btn("left") and 1 or 0),
    flap = btn("a") or btn("up"),
    fresh_flap = btnp("a", 0, false) or btnp("up", 0, false),
    dive = btn("down"),
  }
end

local function new_flight()
  on_title, is_new_best = false, false
  flight.reset()
  view_above.follow(1)
end

local function end_flight()
  if flight.state == "won" then win() end
  if flight.score > best then
    best, is_new_best = flight.score, true
    save_data("best", best)
  end
end

function _init()
  best = load_data("best", 0)
  music("title")
  island.build()
  flight.reset()
  -- Behind the title, the plane circles over the river.
  plane.reset { x = 6, y = 42, z = 13, heading = 0.2 }
  view_above.follow(1)
end

function _update()
  local stick = read_stick()
  if on_title then
    plane.fly { turn = -0.2, flap = plane.z < 13 }
    if stick.fresh_flap then new_flight() end
  else
    if btnp("b", 0, false) then in_cockpit = not in_cockpit end
    local was_over = flight.is_over()
    flight.update(stick)
    noises.update()
    if flight.is_over() and not was_over then end_flight() end
    if flight.since_end > RETRY_DELAY and stick.fresh_flap then new_flight() end
  end
  view_above.follow(0.06)
end

function _draw()
  if on_title then
    view_above.draw_backdrop()
    hud.draw_title(best)
    return
  end
  if in_cockpit then
    view_ahead.draw()
    cockpit.draw()
  else
    view_above.draw()
    hud.draw_height_bar()
  end
  hud.draw_score()
  if flight.since_end > RETRY_DELAY then
    hud.draw_result(best, is_new_best)
  elseif not flight.is_over() then
    hud.draw_advice(in_cockpit and 22 or 187)
  end
end
