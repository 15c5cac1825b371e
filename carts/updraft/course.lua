-- What is in the air over the present land: rings, cold
-- clouds, warm updrafts and wind.

local island = require "island"

local course = {
  RING_RADIUS = 2.9,
  UPDRAFT_RADIUS = 3,
  CLOUD_RADIUS = 3.3,
  CLOUD_HALF_HEIGHT = 3,  -- in levels
}

local CALM =
  { heading = 0, speed = 0, gusts = 0, veer = 0 }

function course.reset()
  local land = island.land
  course.rings, course.bases = land.rings, land.bases or {}
  course.clouds = land.clouds
  course.updrafts = land.bonfires
  course.set_time(0)
end

-- Moves everything to where it is `frames` into a flight.
function course.set_time(frames)
  for i, cloud in ipairs(course.clouds) do
    local swing = math.sin(frames / 110 + i * 2)
    cloud.x, cloud.y = cloud.home_x + cloud.sway_x * swing,
      cloud.home_y + cloud.sway_y * swing
  end
  -- A gust swells and dies away every seven seconds, with
  -- a lull between.
  local wind = island.land.wind or CALM
  course.gust =
    max(-math.sin(frames / 67), 0) ^ 2 * wind.gusts
  local heading, speed =
    wind.heading + math.sin(frames / 260) * wind.veer,
    wind.speed + course.gust
  course.wind = {
    x = math.cos(heading) * speed,
    y = math.sin(heading) * speed, heading = heading,
    speed = speed,
  }
end

-- In cells, measured the same way up as across.
function course.distance(a, b)
  return sqrt(
    (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2
      + ((a.z - b.z) * island.LEVEL) ^ 2
  )
end

-- "cold" inside a cloud, "warm" in an updraft, and
-- otherwise nil.
function course.air_at(point)
  for _, cloud in ipairs(course.clouds) do
    local across =
      ((point.x - cloud.x) ^ 2 + (point.y - cloud.y) ^ 2)
        / course.CLOUD_RADIUS ^ 2
    local up =
      (point.z - cloud.z) / course.CLOUD_HALF_HEIGHT
    if across + up ^ 2 < 1 then return "cold" end
  end
  for _, updraft in ipairs(course.updrafts) do
    if (point.x - updraft.x) ^ 2
      + (point.y - updraft.y) ^ 2
      < course.UPDRAFT_RADIUS ^ 2
    then
      return "warm"
    end
  end
end

return course
