-- The cockpit: pictures/cockpit.png, with everything that
-- moves drawn on top.

local colours = require "colours"
local flight = require "flight"
local plane = require "plane"

local cockpit = {}

-- Where the picture has its dials.
local SPEED_X, HEIGHT_X, HORIZON_X, COMPASS_X, CLIMB_X =
  62, 110, 160, 210, 258
local DIAL_Y = 171
local FULL_SWING = math.rad(135)

-- `angle` is clockwise from straight up.
local function dial_point(x, angle, radius)
  return x + 0.5 + math.sin(angle) * radius,
    DIAL_Y + 0.5 - math.cos(angle) * radius
end

local function needle(x, angle, length, colour)
  local x0, y0 = dial_point(x, angle, length)
  local x1, y1 = dial_point(x, angle + 2, 1.6)
  local x2, y2 = dial_point(x, angle - 2, 1.6)
  trifill(x0, y0, x1, y1, x2, y2, colour)
  circfill(x, DIAL_Y, 2, colours.clay)
  pset(x, DIAL_Y, colours.gold)
end

-- The angle for a reading from 0 to 1.
local function swing(reading)
  return (mid(0, reading, 1) * 2 - 1) * FULL_SWING
end

-- The red arc is the ground ahead and the gold dot is the
-- next ring: keep the needle out of the one and on the
-- other.
local function draw_altimeter(ring)
  for z = 0, plane.ground_ahead(), 0.25 do
    local x, y =
      dial_point(HEIGHT_X, swing(z / plane.CEILING), 13)
    circfill(x, y, 1, colours.red)
  end
  if ring then
    local x, y = dial_point(
      HEIGHT_X, swing(ring.z / plane.CEILING), 14
    )
    circfill(x, y, 2, colours.gold)
  end
  needle(
    HEIGHT_X, swing(plane.z / plane.CEILING), 14,
    colours.white
  )
end

local function draw_compass(ring)
  font("narrow")
  for quarter, letter in ipairs { "E", "S", "W", "N" } do
    local x, y = dial_point(
      COMPASS_X,
      (quarter - 1) * math.pi / 2 - plane.heading, 11
    )
    print(
      letter, x - 2, y - 4,
      letter == "N" and colours.red or colours.stone
    )
  end
  if ring then
    needle(
      COMPASS_X, plane.bearing(ring.x, ring.y), 15,
      colours.gold
    )
  end
end

-- This goes behind the picture, which has a round hole for
-- it.
local function draw_artificial_horizon()
  rectfill(
    HORIZON_X - 20, DIAL_Y - 20, HORIZON_X + 20,
    DIAL_Y + 20, colours.shoal
  )
  for dx = -20, 20 do
    local y =
      DIAL_Y + plane.pitch * 8 - dx * plane.bank * 0.55
    rectfill(
      HORIZON_X + dx, y, HORIZON_X + dx, DIAL_Y + 24,
      colours.earth
    )
    pset(HORIZON_X + dx, y, colours.white)
  end
end

local function draw_wings()
  local angle = plane.wing_angle(0.5) * 0.5 + 0.3
  local dx, dy = math.cos(angle) * 44, math.sin(angle) * 44
  bank(2)
  rspr(256, 76 - dx, 156 - dy, angle, 8, 4, 1.5, true)
  rspr(256, 244 + dx, 156 - dy, -angle, 8, 4, 1.5)
end

-- Frost creeps in from the edges of the view as the wings
-- ice up.
local function draw_frost()
  for crystal = 1, plane.ice * 170 do
    local angle, inward =
      crystal * 2.4, 1.18 - crystal / 300
    local x, y = 160 + math.cos(angle) * 180 * inward,
      72 + math.sin(angle) * 100 * inward
    spr(8 * 32 + 8 + crystal % 3 * 2, x - 8, y - 8, 2, 2)
  end
end

local function draw_cracks()
  for crack = 1, 11 do
    local x, y = 176, 84
    for piece = 1, 5 do
      local angle =
        crack * 0.571 + math.sin(crack * piece * 7) * 0.4
      local x2, y2 = x + math.cos(angle) * piece * 9,
        y + math.sin(angle) * piece * 7
      line(x, y + 1, x2, y2 + 1, colours.basalt)
      line(x, y, x2, y2, colours.white)
      x, y = x2, y2
    end
  end
end

local function lamp(x, y, is_lit, colour)
  if not is_lit then return end
  circfill(x, y, 3, colour)
  pset(x - 1, y - 1, colours.white)
end

function cockpit.draw()
  local ring, blink = flight.next_ring, frame() % 16 < 10
  draw_wings()
  draw_frost()
  if flight.state == "crashed" then draw_cracks() end
  draw_artificial_horizon()
  picture("cockpit")

  needle(
    SPEED_X, swing(plane.speed / 0.16), 14, colours.white
  )
  needle(
    CLIMB_X,
    mid(-2.4, plane.climb * 10, 2.4) - math.pi / 2, 14,
    colours.white
  )
  draw_altimeter(ring)
  draw_compass(ring)
  -- The thermometer falls as ice builds up, and rises in
  -- an updraft.
  local warmth =
    plane.lifted and 1 or 0.7 * (1 - plane.ice)
  rectfill(
    18, 184 - warmth * 24, 19, 184,
    plane.ice > 0 and colours.lagoon or colours.red
  )
  lamp(300, 163, plane.stall > 0 and blink, colours.lagoon)
  lamp(300, 183, plane.in_danger() and blink, colours.red)
end

return cockpit
