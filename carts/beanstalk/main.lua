-- Beanstalk. Movement is in the kinds and the rules are in
-- the events. Lua does the rest: the ghost, the records,
-- the flying specks and the lettering.
local levels = require "levels"
local records = require "records"
local style = require "style"
local hud = require "hud"
local board = require "board"

-- This attempt: its level, its beans and how it ended.
local run = {}
local glare = 0 -- of lightning, from 0 to 1

local function burst(x, y, count, speed, colours)
  for _ = 1, count do
    local speck = spawn("speck", x, y)
    if not speck then return end
    speck.colour = rnd(colours)
    speck.direction = flr(rnd(17))
    speck.speed = speed // 2 + flr(rnd(speed))
  end
end

-- The events call the functions from here on, with the
-- objects that they picked.

function begin_level(jack)
  for number, level in ipairs(levels) do
    if level.scene == scene() then
      run = {
        number = number,
        level = level,
        beans = count_of("bean"),
      }
      board.chosen = number
    end
  end
  -- Each level's best run is a recording with the name of
  -- its scene.
  if load_recording(scene()) then
    spawn("ghost", jack.x, jack.y):echo(scene(), 0)
  end
end

function finish_level(jack)
  run.frames = 600 - globals.clock
  run.is_best = records.add(
    run.level,
    run.frames,
    count_of("bean") == 0,
    has("egg")
  )
  if run.is_best then
    copy_recording("run", scene())
    save_recording(scene())
  end
  celebrate(jack)
end

function is_moving()
  return btn("left")
    or btn("right")
    or btn("up")
    or btn("down")
    or btnp("a", 0, false)
end

function squash(jack, enemy)
  enemy:destroy()
  jack:jump(btn("a") and 96 or 64)
  sfx("squash")
  shake(2, 6)
  burst(enemy.x, enemy.y - 4, 8, 24, { WHITE, style.GOLD })
end

function raise_dust(object)
  local colours = { WHITE, style.PALE }
  burst(object.x, object.y - 1, 4, 10, colours)
end

function shatter(object)
  burst(
    object.x,
    object.y - 12,
    20,
    36,
    { WHITE, style.DANGER, style.GOLD }
  )
end

function celebrate(object)
  burst(
    object.x,
    object.y - 20,
    24,
    40,
    { WHITE, style.GOLD, style.BLOSSOM, style.LEAF }
  )
end

function chip(chopper)
  burst(
    chopper.x + 16,
    chopper.y - 10,
    8,
    36,
    { style.LEAF, style.STEM, style.WOOD }
  )
end

function lightning()
  glare = 0.4
end

-- The higher a thing is, the faster it is thrown, so the
-- stalk seems to lean as it falls.
function topple()
  local falling = all_of("trunk")
  add(falling, first_of("giant"))
  for thing in all(falling) do
    thing.movement = "static"
    thing.gravity = 7
    thing.edges = "pass"
    thing.vx, thing.vy = (180 - thing.y) / 90, -1
    burst(
      thing.x,
      thing.y,
      16,
      40,
      { style.LEAF, style.STEM }
    )
  end
end

function _update()
  if scene() == "board" then board.update() end
  glare = max(0, glare - 0.03)
  fade(glare, WHITE)
end

function _draw()
  local name = scene()
  if name == "board" then
    board.draw()
  elseif name == "chop" then
    hud.finale()
  elseif name == "ending" then
    hud.totals(84)
  elseif name ~= "title" and run.level then
    hud.level(run)
  end
end
