-- What is in the air: the rings to fly through, cold clouds and warm updrafts.
-- Change these lists to make a course of your own.

local island = require "island"

local course = {
  START = { x = 3, y = 76, z = 8, heading = -math.pi / 2 },
  RING_RADIUS = 2.9,
  UPDRAFT_RADIUS = 3,
  CLOUD_RADIUS = 3.3,
  CLOUD_HALF_HEIGHT = 3,  -- in levels
}

course.rings = {
  { x = 3, y = 58, z = 8 },
  { x = 2, y = 36, z = 9 },
  { x = 4, y = 15, z = 7 },
  { x = 24, y = -4, z = 8 },
  { x = 46, y = -12, z = 8 },
  { x = 42, y = -36, z = 19 },
  { x = 16, y = -32, z = 20 },
  { x = -12, y = -16, z = 23 },
  { x = -35, y = 2, z = 21 },
  { x = -28, y = 26, z = 14 },
  { x = 0, y = 46, z = 7 },
  { x = 32, y = 30, z = 13 },
}

-- Each cloud swings to and fro about its home, `sway` cells either way.
course.clouds = {
  { home_x = 16, home_y = 8, z = 15, sway_x = 2, sway_y = 2 },
  { home_x = 37, home_y = -11, z = 14, sway_x = 0, sway_y = 5 },
  { home_x = 29, home_y = -35, z = 21, sway_x = 0, sway_y = 8 },
  { home_x = 1, home_y = -27, z = 22, sway_x = 3, sway_y = 6 },
  { home_x = -24, home_y = -6, z = 22, sway_x = 5, sway_y = 5 },
  { home_x = -33, home_y = 12, z = 17, sway_x = 8, sway_y = 0 },
  { home_x = -18, home_y = 33, z = 12, sway_x = -4, sway_y = 6 },
  { home_x = 19, home_y = 34, z = 12, sway_x = 0, sway_y = 8 },
}

-- The air rises over every bonfire on the island.
course.updrafts = island.BONFIRES

-- Moves everything to where it is `frames` into a flight.
function course.set_time(frames)
  for i, cloud in ipairs(course.clouds) do
    local swing = math.sin(frames / 110 + i * 2)
    cloud.x, cloud.y = cloud.home_x + cloud.sway_x * swing, cloud.home_y + cloud.sway_y * swing
  end
end

-- In cells, measured the same way up as across.
function course.distance(a, b)
  return sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + ((a.z - b.z) * island.LEVEL) ^ 2)
end

-- "cold" inside a cloud, "warm" in an updraft, and otherwise nil.
function course.air_at(point)
  for _, cloud in ipairs(course.clouds) do
    local across = ((point.x - cloud.x) ^ 2 + (point.y - cloud.y) ^ 2) / course.CLOUD_RADIUS ^ 2
    if across + ((point.z - cloud.z) / course.CLOUD_HALF_HEIGHT) ^ 2 < 1 then return "cold" end
  end
  for _, updraft in ipairs(course.updrafts) do
    if (point.x - updraft.x) ^ 2 + (point.y - updraft.y) ^ 2 < course.UPDRAFT_RADIUS ^ 2 then return "warm" end
  end
end

return course
