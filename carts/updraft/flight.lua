-- The rules of one flight: rings, score, and how it ends.

local course = require "course"
local island = require "island"
local plane = require "plane"

local flight = {}

local RING_POINTS, BULLSEYE_POINTS = 100, 50
local BULLSEYE = 1.2          -- cells from the middle of a ring
local SKIM_HEIGHT = 3         -- flying lower than this earns points
local PAR_FRAMES = 100 * 60   -- finishing sooner than this earns points

function flight.reset()
  plane.reset(course.START)
  course.set_time(0)
  flight.state = "ready"  -- then "flying", then "crashed" or "won"
  flight.frames = 0       -- spent flying
  flight.since_end = 0
  flight.score, flight.time_bonus = 0, 0
  flight.rings_taken = 0
  flight.ring_distance = math.huge
  flight.prize = nil      -- the last ring's points, while they show
  flight.skimming, flight.splashed = false, false
end

function flight.next_ring()
  return course.rings[flight.rings_taken + 1]
end

function flight.is_over()
  return flight.state == "crashed" or flight.state == "won"
end

-- A ring counts at the moment the plane is nearest to its middle.
local function try_ring()
  local ring = flight.next_ring()
  local before, now = flight.ring_distance, course.distance(plane, ring)
  flight.ring_distance = now
  if before > course.RING_RADIUS or (now < before and now > BULLSEYE) then return end

  local bullseye = now <= BULLSEYE
  local points = RING_POINTS + (bullseye and BULLSEYE_POINTS or 0)
  flight.prize = { ring = ring, age = 0, bullseye = bullseye, points = points }
  flight.score += points
  flight.rings_taken += 1
  flight.ring_distance = math.huge
  if not flight.next_ring() then
    flight.time_bonus = max(PAR_FRAMES - flight.frames, 0) // 3
    flight.score += flight.time_bonus
    flight.state = "won"
  end
end

local function fly(stick)
  flight.frames += 1
  course.set_time(flight.frames)
  -- Below the first ring the plane hardly sinks, while the pilot finds the keys.
  local is_learning = flight.rings_taken == 0 and plane.z < course.rings[1].z + 2
  plane.fly(stick, course.air_at(plane) or is_learning and "gentle" or nil)

  -- Skimming stops paying at par, so that circling for ever gains nothing.
  flight.skimming = plane.clearance() < SKIM_HEIGHT and flight.frames < PAR_FRAMES
  if flight.skimming and flight.frames % 6 == 0 then flight.score += 1 end

  if plane.clearance() <= 0 then
    flight.state = "crashed"
    flight.splashed = plane.z <= 0 and island.ground(plane.x, plane.y) == 0
  else
    try_ring()
  end
end

function flight.update(stick)
  if flight.state == "ready" and stick.fresh_flap then flight.state = "flying" end

  if flight.state == "flying" then
    fly(stick)
  elseif flight.is_over() then
    flight.since_end += 1
    flight.skimming = false
    -- The winner circles by itself.
    if flight.state == "won" then plane.fly { turn = 0.5, flap = plane.z < plane.ground_ahead() + 8 } end
  end

  if flight.prize then
    flight.prize.age += 1
    if flight.prize.age > 50 then flight.prize = nil end
  end
end

return flight
