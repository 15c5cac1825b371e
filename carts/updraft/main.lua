-- Updraft: four islands, and a plane that flaps.
--
-- Good first changes: the numbers at the top of
-- plane.lua, and the hills, rings and wind in lands/.
--
-- The game
--   lands/          the four islands
--   missions.lua    what each asks of the pilot
--   flight.lua      rings and score
--   plane.lua       how it flies
--   course.lua      clouds and wind
--   island.lua      builds a land, of ground.lua's kinds
--   chart.lua       choosing a mission, and saving
--   noises.lua      how it sounds
-- The picture
--   view_above.lua  the isometric view
--   view_ahead.lua  the first-person view
--   cockpit.lua     the gauges
--   model.lua       the voxel plane
--   sprites.lua     trees, rings and clouds
--   weather.lua     dust, snow and rain
--   hud.lua         score, title and results
--   colours.lua     shadow, haze and night

local chart = require "chart"
local cockpit = require "cockpit"
local colours = require "colours"
local flight = require "flight"
local hud = require "hud"
local island = require "island"
local noises = require "noises"
local plane = require "plane"
local view_above = require "view_above"
local view_ahead = require "view_ahead"
local weather = require "weather"

-- In frames, so that a last desperate flap does not retry.
local RETRY_DELAY = 30

-- Each screen has an update and a draw.
local title, choosing, loading, flying, ending =
  {}, {}, {}, {}, {}
local screen = title
local view = view_above
local is_new_best

local function pressed(button)
  return btnp(button, 0, false)
end

local function read_stick()
  return {
    turn =
      (btn("right") and 1 or 0) - (btn("left") and 1 or 0),
    flap = btn("a") or btn("up"),
    fresh_flap = pressed("a") or pressed("up"),
    dive = btn("down"),
  }
end

local function open_chart()
  screen = choosing
  colours.use(chart.lands[1])
  fade(0)
  sfx_stop()
  music("title", { restart = false })
end

local function new_flight()
  screen, is_new_best = flying, false
  colours.use(island.land)
  flight.reset()
  view_above.follow(1)
end

function _init()
  chart.load()
  music("title")
  local build = island.builder(chart.lands[1])
  while not island.land do build() end
  colours.use(island.land)
  flight.reset()
  -- Behind the title, the plane circles over the river.
  plane.reset { x = 6, y = 42, z = 13, heading = 0.2 }
  view_above.follow(1)
end

function title.update(stick)
  plane.fly { turn = -0.2, flap = plane.z < 13 }
  view_above.follow(0.06)
  if stick.fresh_flap then open_chart() end
end

function title.draw()
  view_above.draw_backdrop()
  hud.draw_title(chart.total())
end

function choosing.update()
  chart.move(
    (btnp("right") and 1 or 0) - (btnp("left") and 1 or 0)
  )
  if not pressed("a") then return end
  local land = chart.lands[chart.choice]
  if land == island.land then return new_flight() end
  screen, loading.build = loading, island.builder(land)
end

function choosing.draw() chart.draw(false) end

function loading.update()
  if island.land then new_flight() else loading.build() end
end

function loading.draw() chart.draw(true) end

local function go_onwards()
  if chart.choice == #chart.lands then
    screen, ending.frames = ending, 0
    fade(0)
    music("title")
  else
    chart.choice += 1
    open_chart()
  end
end

function flying.update(stick)
  local was_over, shows_result =
    flight.is_over(), flight.since_end > RETRY_DELAY
  flight.update(stick)
  noises.update()
  weather.update(view)
  view_above.follow(0.06)

  local has_won = flight.state == "won"
  if flight.is_over() and not was_over then
    is_new_best = chart.log(flight.score, has_won)
    if has_won and chart.choice == #chart.lands then
      win()
    end
  elseif not shows_result then
    if pressed("b") then
      view =
        view == view_above and view_ahead or view_above
    end
  elseif stick.fresh_flap then
    if has_won then go_onwards() else new_flight() end
  elseif pressed("b") then
    if has_won then new_flight() else open_chart() end
  end
end

function flying.draw()
  view.draw()
  weather.draw(view)
  if view == view_ahead then
    cockpit.draw()
  else
    hud.draw_height_bar()
  end
  hud.draw_score()
  hud.draw_wind(view)
  if flight.since_end > RETRY_DELAY then
    hud.draw_result(is_new_best)
  elseif not flight.is_over() then
    hud.draw_advice(view == view_ahead and 22 or 187)
  end
end

function ending.update(stick)
  ending.frames += 1
  flight.update(stick)
  view_above.follow(0.06)
  if ending.frames % 23 == 0 then
    sfx("firework", { pan = math.sin(ending.frames) })
  end
  if ending.frames > RETRY_DELAY * 2 and stick.fresh_flap
  then
    open_chart()
  end
end

function ending.draw()
  view_above.draw()
  hud.draw_ending(ending.frames, chart.total())
end

function _update() screen.update(read_stick()) end

function _draw() screen.draw() end
