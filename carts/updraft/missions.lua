-- The four sets of rules. A land names the one that it
-- uses. Each has:
--   open(flight)        the rings to fly through now
--   take(flight, ring)  what that does; it gives the words
--                       to show
--   icon, base_icon     what hangs in its rings and bases
-- and may have update(flight), gauge(flight) and
-- advice(flight).

local course = require "course"
local plane = require "plane"

local missions = {}

local SEATS = 2
local TORCH_FRAMES = 16 * 60

local function not_taken(flight)
  local rings = {}
  for _, ring in ipairs(course.rings) do
    if not flight.taken[ring] then add(rings, ring) end
  end
  return rings
end

missions.race = {
  noun = "Rings",
  open = function(flight)
    return { course.rings[flight.rings_taken + 1] }
  end,
  take = function() return "" end,
}

missions.post = {
  noun = "Villages", icon = "letter",
  open = not_taken,
  take = function() return "Delivered!" end,
}

-- The cargo is the number of climbers aboard.
missions.rescue = {
  noun = "Climbers", icon = "climber", base_icon = "camp",
  must_unload = true,
}

function missions.rescue.open(flight)
  local rings =
    flight.cargo < SEATS and not_taken(flight) or {}
  if flight.cargo > 0 then add(rings, course.bases[1]) end
  return rings
end

function missions.rescue.take(flight, ring)
  local is_camp = ring == course.bases[1]
  flight.cargo = is_camp and 0 or flight.cargo + 1
  plane.load = flight.cargo / SEATS
  if not is_camp then ring.stands.name = "flag" end
  return is_camp and "Safe and sound!" or "Climb aboard!"
end

function missions.rescue.gauge(flight)
  return "climber", flight.cargo / SEATS
end

function missions.rescue.advice(flight)
  return flight.cargo > 0
    and #missions.rescue.open(flight) == 1
    and "Back to the camp"
end

-- The cargo is how many more frames the torch will burn.
missions.beacons = {
  noun = "Beacons", icon = "beacon", base_icon = "flame",
}

function missions.beacons.open(flight)
  local rings =
    flight.cargo > 0 and not_taken(flight) or {}
  if flight.cargo < TORCH_FRAMES * 0.7 then
    add(rings, course.bases[1])
  end
  return rings
end

function missions.beacons.take(flight, ring)
  if ring == course.bases[1] then
    flight.cargo = TORCH_FRAMES
    return "The torch is lit!"
  end
  ring.stands.name = "lit_beacon"
  return "Alight!"
end

function missions.beacons.update(flight)
  flight.cargo = max(flight.cargo - 1, 0)
end

function missions.beacons.gauge(flight)
  return "flame", flight.cargo / TORCH_FRAMES
end

function missions.beacons.advice(flight)
  return flight.cargo == 0 and "Fetch fire from the crater"
end

return missions
