-- The rules of one flight: rings, score, and how it ends.

local course = require "course"
local island = require "island"
local missions = require "missions"
local plane = require "plane"

local flight = {}

local RING_POINTS, BULLSEYE_POINTS = 100, 50
local BULLSEYE = 1.2 -- cells from the middle of a ring
local SKIM_HEIGHT = 3 -- flying lower earns points

-- From the plane to each open ring, a frame ago.
local distances

-- The arrow points at the nearest open ring, and at a base
-- only if nothing else is open.
local function look_ahead()
  flight.open = flight.mission.open(flight)
  flight.next_ring, flight.ring_distance = nil, math.huge
  for _, ring in ipairs(flight.open) do
    local distance = course.distance(plane, ring)
    if distance < flight.ring_distance
      and (ring ~= course.bases[1] or #flight.open == 1)
    then
      flight.next_ring, flight.ring_distance =
        ring, distance
    end
  end
end

function flight.reset()
  local land = island.land
  plane.reset(land.start)
  course.reset()
  for _, ring in ipairs(course.rings) do
    if ring.stands then ring.stands.name = ring.prop end
  end
  flight.mission, flight.par_frames =
    missions[land.rules], land.par * 60
  -- It goes on to "flying", then "crashed" or "won".
  flight.state = "ready"
  flight.frames = 0       -- spent flying
  flight.since_end = 0
  flight.score, flight.time_bonus = 0, 0
  flight.taken, flight.rings_taken, flight.cargo = {}, 0, 0
  -- The last ring's points, while they show.
  flight.prize = nil
  flight.skimming, flight.splashed = false, false
  distances = {}
  look_ahead()
end

function flight.is_over()
  return flight.state == "crashed" or flight.state == "won"
end

local function take(ring, bullseye)
  -- A base can be visited again and again, so it pays
  -- nothing.
  local is_base = ring == course.bases[1]
  local points = is_base and 0
    or RING_POINTS + (bullseye and BULLSEYE_POINTS or 0)
  local words = flight.mission.take(flight, ring)
  flight.prize = {
    ring = ring, age = 0,
    bullseye = bullseye and not is_base, points = points,
    words = words,
  }
  flight.score += points
  if not is_base then
    flight.taken[ring], flight.rings_taken =
      true, flight.rings_taken + 1
  end
  if flight.rings_taken == #course.rings
    and not (
      flight.mission.must_unload and flight.cargo > 0
    )
  then
    flight.time_bonus =
      max(flight.par_frames - flight.frames, 0) // 3
    flight.score += flight.time_bonus
    flight.state = "won"
  end
end

-- A ring counts at the moment the plane is nearest to its
-- middle.
local function try_rings()
  local before = distances
  distances = {}
  for _, ring in ipairs(flight.open) do
    local was, now = before[ring] or math.huge,
      course.distance(plane, ring)
    if was <= course.RING_RADIUS
      and (now >= was or now <= BULLSEYE)
    then
      return take(ring, now <= BULLSEYE)
    end
    distances[ring] = now
  end
end

local function fly(stick)
  flight.frames += 1
  course.set_time(flight.frames)
  -- Below the first ring the plane hardly sinks, while the
  -- pilot finds the keys.
  local is_learning = flight.mission == missions.race
    and flight.rings_taken == 0
    and plane.z < course.rings[1].z + 2
  plane.fly(
    stick,
    course.air_at(plane) or is_learning and "gentle" or nil
  )
  plane.x, plane.y =
    plane.x + course.wind.x, plane.y + course.wind.y

  -- Skimming stops paying at par, so that circling for
  -- ever gains nothing.
  flight.skimming = plane.clearance() < SKIM_HEIGHT
    and flight.frames < flight.par_frames
  if flight.skimming and flight.frames % 6 == 0 then
    flight.score += 1
  end

  if plane.clearance() <= 0 then
    flight.state = "crashed"
    flight.splashed =
      plane.z <= 0 and island.ground(plane.x, plane.y) == 0
  else
    try_rings()
  end
  if flight.mission.update then
    flight.mission.update(flight)
  end
  look_ahead()
  if flight.state == "won" then
    flight.open, flight.next_ring = {}, nil
  end
end

function flight.update(stick)
  if flight.state == "ready" and stick.fresh_flap then
    flight.state = "flying"
  end

  if flight.state == "flying" then
    fly(stick)
  elseif flight.is_over() then
    flight.since_end += 1
    flight.skimming = false
    -- The winner circles by itself.
    if flight.state == "won" then
      plane.fly {
        turn = 0.5,
        flap = plane.z < plane.ground_ahead() + 8,
      }
    end
  end

  if flight.prize then
    flight.prize.age += 1
    if flight.prize.age > 50 then flight.prize = nil end
  end
end

return flight
