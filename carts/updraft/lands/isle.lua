-- The first landscape and its mission. Every file in
-- lands/ has this form: to add one, copy it and put its
-- name in the list at the top of chart.lua.

local ground = require "ground"

local land = {
  name = "Green Isle",
  mission = "Earn your wings",
  briefing = "Fly through the twelve rings, in order. "
    .. "Bonfires lift you, and cold clouds ice your "
    .. "wings.",
  rules = "race",    -- see missions.lua
  par = 100, -- seconds: finishing sooner earns points
  save_as = "best",
  song = "flying",
  start = { x = 3, y = 76, z = 8, heading = -math.pi / 2 },
}

-- x, y, radius, height
land.hills = {
  { 0, 0, 76, 10 }, { -26, 34, 34, 6 }, { 36, 30, 32, 7 },
  { 34, -34, 32, 12 },
  { -24, -28, 30, 13 }, { -25, -29, 14, 11 },
  { -2, -42, 22, 12 }, { -2, -42, 10, 8 },
  { -46, -8, 22, 16 }, { 36, -2, 20, 7 },
  { -40, 28, 12, 7 }, { -14, 2, 12, 5 },
  { 4, 10, 22, -10 },
  { -12, 62, 9, 7 }, { 22, 60, 8, 8 }, { 58, 50, 11, 11 },
  { -58, 46, 9, 9 },
}
-- A river runs from the sea, through the lagoon and out by
-- a gorge.
land.rivers = {
  {
    radius = 6, { 2, 66 }, { 6, 44 }, { -2, 28 },
    { 4, 10 }, { 20, 0 }, { 32, -12 }, { 48, -12 },
    { 66, -18 },
  },
}
land.landmarks = {
  { "lighthouse", 58, 50 }, { "lighthouse", -12, 61 },
  { "windmill", 36, 22 }, { "windmill", 26, 36 },
  { "windmill", -14, 36 },
  { "boat", 10, 62 }, { "boat", 8, 12 }, { "boat", -1, 6 },
  { "boat", 44, 56 }, { "boat", 4, 40 }, { "boat", 66, 8 },
}
-- The air rises over each of these.
land.bonfires = {
  { x = 48.5, y = -22.5 }, { x = 9.5, y = -29.5 },
  { x = -10.5, y = 20.5 }, { x = 46.5, y = 36.5 },
}

land.rings = {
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

-- Each cloud swings to and fro about its home, `sway`
-- cells either way.
land.clouds = {
  { home_x = 16, home_y = 8, z = 15,
    sway_x = 2, sway_y = 2 },
  { home_x = 37, home_y = -11, z = 14,
    sway_x = 0, sway_y = 5 },
  { home_x = 29, home_y = -35, z = 21,
    sway_x = 0, sway_y = 8 },
  { home_x = 1, home_y = -27, z = 22,
    sway_x = 3, sway_y = 6 },
  { home_x = -24, home_y = -6, z = 22,
    sway_x = 5, sway_y = 5 },
  { home_x = -33, home_y = 12, z = 17,
    sway_x = 8, sway_y = 0 },
  { home_x = -18, home_y = 33, z = 12,
    sway_x = -4, sway_y = 6 },
  { home_x = 19, home_y = 34, z = 12,
    sway_x = 0, sway_y = 8 },
}

-- Reshapes a height: crags on the mountains, and a sudden
-- step that makes a line of cliffs. `crag` is a fine noise
-- from -1 to 1.
function land.carve(z, crag)
  if z > 11 then
    z += (0.4 - abs(crag)) * min(z - 11, 5)
  end
  return z > 5.5 and z + 2 or z
end

-- X, y, radius.
local FARMS = { { 32, 28, 17 }, { -20, 38, 13 } }

local function is_farm(x, y)
  for _, farm in ipairs(FARMS) do
    if (x - farm[1]) ^ 2 + (y - farm[2]) ^ 2 < farm[3] ^ 2
    then
      return true
    end
  end
end

-- What covers the dry cell at x, y, which is z high, and
-- what stands on it. `luck` is from 0 to 1, and `damp`
-- rolls gently between about -1 and 1.
function land.cover(x, y, z, luck, damp)
  if z < 1 then
    return ground.SAND, luck < 0.025 and "palm"
  end
  if z > 20 + damp * 2 then
    return ground.SNOW,
      z < 22 and luck < 0.04 and "snowy_pine"
  end
  if z > 14 + damp * 2 then
    return ground.ROCK, luck < 0.02 and "snowy_pine"
  end
  if z >= 8 then
    local tree = x > 18 and y < 0 and luck < 0.11
      and "maple"
      or "pine"
    return damp > -0.2 and ground.WOOD or ground.GRASS,
      luck < 0.06 + damp * 0.14 and tree
  end
  if is_farm(x, y) then
    local field = ground.scatter(x // 5, y // 4)
    if field < 0.3 then
      return ground.WHEAT
    elseif field < 0.42 then
      return ground.HEATHER
    end
    if x % 5 == 2 and y % 4 == 1 and field < 0.75 then
      return ground.MEADOW,
        field < 0.64 and "cottage" or "barn"
    end
    return ground.MEADOW,
      field > 0.75 and luck < 0.14 and "sheep"
  end
  return z < 4 and ground.MEADOW or ground.GRASS,
    luck < 0.015 + damp * 0.11
      and (luck < 0.02 and "cherry" or "oak")
end

return land
