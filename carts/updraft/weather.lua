-- Dust, snow and rain, drawn over either view. Nothing is
-- kept for each speck: its place comes from its number,
-- and from how far the wind has blown.

local colours = require "colours"
local course = require "course"
local island = require "island"

local weather = {}

local LIGHTNING_EVERY = 430  -- frames

local blown_x, blown_y, fallen = 0, 0, 0

local KINDS = {
  dust = {
    specks = 36, fall = 0, trail = 4,
    colours = {
      colours.sand, colours.dune, colours.white,
    },
  },
  snow = {
    specks = 130, fall = 0.6,
    colours = {
      colours.white, colours.frost, colours.white,
    },
  },
  rain = {
    specks = 110, fall = 4, trail = 1.6,
    colours = {
      colours.lagoon, colours.surf, colours.ice,
    },
  },
}

-- Frames since the last flash, in a storm.
function weather.since_lightning()
  return island.land.weather == "rain"
    and frame() % LIGHTNING_EVERY
    or math.huge
end

local function draw_lightning(age)
  local strike = frame() // LIGHTNING_EVERY
  local x = 30 + strike * 97 % 260
  for y = 0, 60, 10 do
    local next_x = x + (strike * 7 + y * y // 10) % 19 - 9
    for thick = 0, age < 4 and 1 or 0 do
      line(
        x + thick, y, next_x + thick, y + 10, colours.white
      )
    end
    x = next_x
  end
end

-- The wind as it looks in a view, in pixels a frame.
local function wind_in(view)
  local angle, speed = view.bearing(course.wind.heading),
    course.wind.speed * 70
  return math.cos(angle) * speed, math.sin(angle) * speed
end

function weather.update(view)
  local kind = KINDS[island.land.weather]
  if not kind then return end
  local dx, dy = wind_in(view)
  blown_x, blown_y, fallen =
    blown_x + dx, blown_y + dy, fallen + kind.fall
end

function weather.draw(view)
  local kind, age =
    KINDS[island.land.weather], weather.since_lightning()
  fade(max(0.3 - age / 50, 0), WHITE)
  if not kind then return end
  if age < 9 then draw_lightning(age) end

  local left, top = view.scroll()
  local dx, dy = wind_in(view)
  for speck = 1, kind.specks do
    -- Nearer specks are brighter, and move further.
    local layer = speck % 3
    local near, colour =
      0.8 + layer * 0.35, kind.colours[layer + 1]
    local x =
      (speck * speck * 37 + (blown_x - left) * near) % 331
    local y =
      (speck * 73 + (blown_y + fallen - top) * near) % 211
    if kind.trail then
      line(
        x, y, x - dx * kind.trail * near,
        y - (dy + kind.fall) * kind.trail * near, colour
      )
    else
      x += math.sin(frame() / 20 + speck) * 2
      if layer == 2 then
        rectfill(x, y + 1, x + 1, y + 2, colours.ice)
      end
      rectfill(
        x, y, x + layer // 2, y + layer // 2, colour
      )
    end
  end
end

return weather
