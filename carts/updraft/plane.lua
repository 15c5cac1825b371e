-- How the plane flies. Speeds are per frame: cells across,
-- levels up and down.

local island = require "island"

local plane = { CEILING = 34, STALL_FRAMES = 64 }

local CRUISE_SPEED, DIVE_SPEED, STALL_SPEED =
  0.09, 0.15, 0.05
local TURN = 0.03          -- radians a frame, fully banked
local GRAVITY = 0.0045
local FLAP_LIFT = 0.15
local FLAP_FRAMES = 18     -- one beat of the wings
local GENTLE_SINK, GLIDE_SINK, DIVE_SINK, STALL_SINK =
  -0.025, -0.075, -0.2, -0.15
local UPDRAFT_LIFT = 0.011
-- Further out than this, the plane turns for home.
local HOME_RANGE = 84

function plane.reset(start)
  plane.x, plane.y, plane.z = start.x, start.y, start.z
  -- Radians: 0 is along x, and more is to the right.
  plane.heading = start.heading
  plane.speed, plane.climb = CRUISE_SPEED, 0
  plane.bank, plane.pitch = 0, 0 -- both from about -1 to 1
  plane.beat = 1 -- how far through a wingbeat, from 0 to 1
  -- From 0 to 1: a laden plane drops sooner after a beat.
  plane.load = 0
  plane.ice = 0     -- the plane stalls when this reaches 1
  plane.stall = 0   -- frames until it flies again
  plane.lifted, plane.straying = false, false
end

-- How far the plane must turn to face x, y: from -pi
-- (left) to pi (right).
function plane.bearing(x, y)
  local turn =
    math.atan(y - plane.y, x - plane.x) - plane.heading
  return (turn + math.pi) % (2 * math.pi) - math.pi
end

function plane.clearance()
  return plane.z - island.solid(plane.x, plane.y)
end

-- The highest thing that the plane will pass over in the
-- next second or so.
function plane.ground_ahead()
  local dx, dy, highest =
    math.cos(plane.heading), math.sin(plane.heading), 0
  for cells = 0, 7 do
    highest = max(
      highest,
      island.solid(
        plane.x + dx * cells, plane.y + dy * cells
      )
    )
  end
  return highest
end

function plane.in_danger()
  return plane.z + min(plane.climb, 0) * 25
    < plane.ground_ahead() + 1
end

-- How far the wings are raised, in radians. The tips ask
-- with some `lag`.
function plane.wing_angle(lag)
  if plane.stall > 0 then
    return 0.7 + math.sin(plane.stall) * 0.1
  end
  local swing = math.sin(plane.beat * math.pi)
  return 0.12
    - math.sin(plane.beat * 2 * math.pi - lag) * swing
      * 0.95
end

local function ease(value, target, rate)
  return value + (target - value) * rate
end

local function freeze_or_thaw(air)
  if plane.stall > 0 then
    plane.stall -= 1
    -- The ice shakes off as the stall ends, which leaves
    -- time to get clear.
    if plane.stall == 0 then plane.ice = 0 end
  elseif air == "cold" then
    plane.ice = min(plane.ice + 1 / 20, 1)
    if plane.ice == 1 then
      plane.stall, plane.climb =
        plane.STALL_FRAMES, min(plane.climb, 0)
    end
  else
    plane.ice =
      max(plane.ice - (air == "warm" and 0.05 or 0.008), 0)
  end
end

-- One frame of flight. `stick` has turn (-1 to 1), flap,
-- fresh_flap and dive. `air` is "cold", "warm", "gentle"
-- or nil.
function plane.fly(stick, air)
  freeze_or_thaw(air)
  local stalled = plane.stall > 0

  plane.straying =
    plane.x ^ 2 + plane.y ^ 2 > HOME_RANGE ^ 2
  local turn = plane.straying
    and mid(-1, plane.bearing(0, 0), 1)
    or stick.turn
  plane.bank =
    ease(plane.bank, stalled and turn * 0.3 or turn, 0.13)
  plane.heading += plane.bank * TURN

  local speed = stalled and STALL_SPEED
    or stick.dive and DIVE_SPEED or CRUISE_SPEED
  plane.speed = ease(
    plane.speed, speed,
    speed > plane.speed and 0.05 or 0.025
  )

  -- Holding the button beats steadily; a fresh press can
  -- cut a beat short.
  plane.beat = min(plane.beat + 1 / FLAP_FRAMES, 1)
  if stick.flap and plane.beat > 0.7 and not stalled
    and (plane.beat == 1 or stick.fresh_flap)
  then
    plane.beat = 0
    -- Near the ceiling the air is too thin to push
    -- against.
    local lift =
      FLAP_LIFT * mid(0, (plane.CEILING - plane.z) / 4, 1)
    plane.climb = max(plane.climb, lift)
  end

  local sink = stalled and STALL_SINK
    or stick.dive and DIVE_SINK
    or air == "gentle" and GENTLE_SINK or GLIDE_SINK
  plane.lifted =
    air == "warm" and plane.z < plane.CEILING - 6
  if plane.lifted then
    plane.climb = min(plane.climb + UPDRAFT_LIFT, 0.26)
  elseif plane.climb > sink then
    plane.climb -=
      GRAVITY * (stick.dive and 2 or 1 + plane.load * 0.6)
  else
    plane.climb = ease(plane.climb, sink, 0.1)
  end
  plane.pitch = ease(
    plane.pitch, stalled and -1.2 or plane.climb * 5, 0.12
  )

  plane.x += math.cos(plane.heading) * plane.speed
  plane.y += math.sin(plane.heading) * plane.speed
  plane.z += plane.climb
end

return plane
