-- Red rock, cut into mesas. lands/isle.lua explains each
-- part.

local ground = require "ground"

local land = {
  name = "Ember Canyon",
  mission = "The evening post",
  briefing = "Drop the post on five villages, in any "
    .. "order. The wind is steady from the west, so "
    .. "aim off for it.",
  rules = "post",
  par = 60,
  save_as = "best_canyon",
  song = "canyon",
  start =
    { x = 1, y = 66, z = 12, heading = -math.pi / 2 },
  weather = "dust",
  -- It blows towards `heading`, at so many cells a frame.
  wind = {
    heading = 0, speed = 0.02, gusts = 0.004, veer = 0.1,
  },
}

-- These take the place of the colours with the same names
-- in colours.lua.
land.colours = {
  deep = 0x1f6680, sea = 0x23808e, shoal = 0x2fa09c,
  lagoon = 0x5cc8ac, surf = 0xd2f2cc,
  sand = 0xfad696, dune = 0xeeb270, wet_sand = 0xc88452,
  chalk = 0xee9a5c, stone = 0xdc8050, slate = 0xb0523e,
  basalt = 0x743444,
  clay = 0xc4643e, earth = 0x8c3e3a, peat = 0x5c2c3e,
}
land.sky = { top = 0x70549c, horizon = 0xffd49a }

land.hills = {
  { 0, 0, 78, 15 }, { -24, 26, 30, 8 }, { 26, 22, 28, 9 },
  { -26, -18, 30, 9 }, { 24, -26, 28, 8 },
  { -20, 50, 7, 13 }, { 18, 52, 6, 16 }, { 48, 0, 8, 12 },
  { -50, 8, 8, 14 }, { 34, 46, 6, 11 },
}
land.rivers = {
  {
    radius = 9, { 0, 66 }, { 3, 44 }, { -5, 28 },
    { 2, 10 }, { -2, -8 }, { 8, -24 }, { 2, -44 },
    { 6, -66 },
  },
  {
    radius = 7, { 2, 10 }, { 18, 2 }, { 34, 6 },
    { 48, 16 }, { 64, 18 },
  },
  {
    radius = 6, { -2, -8 }, { -18, -2 }, { -34, -8 },
    { -60, -14 },
  },
}
land.landmarks = {
  { "boat", 4, 48 }, { "boat", 0, 14 },
  { "windmill", -20, 30 }, { "windmill", 26, 24 },
}
land.bonfires = {
  { x = -7.5, y = 30.5 }, { x = 5.5, y = -3.5 },
  { x = 26.5, y = 1.5 },
}

-- A ring with a `prop` hangs over that, at whatever height
-- the ground turns out to be.
land.rings = {
  { x = 9, y = 39, prop = "adobe" },
  { x = -15, y = 18, prop = "adobe" },
  { x = -14, y = -14, prop = "adobe" },
  { x = 18, y = -14, prop = "adobe" },
  { x = 22, y = 15, prop = "adobe" },
}
land.clouds = {}

-- Flat tops with sheer sides.
function land.carve(z, crag)
  return z < 3.5 and z
    or (z + crag * 0.6 + 2.5) // 6 * 6 + 0.5
end

function land.cover(x, y, z, luck, damp)
  if z < 1 then
    return damp > -0.2 and ground.MEADOW or ground.SAND,
      luck < 0.06 + damp * 0.06 and "palm"
  end
  if z < 5 or damp > 0.55 then
    return ground.SAND, luck < 0.03 and "cactus"
  end
  return ground.ROCK,
    luck < 0.012 and "cactus" or luck > 0.994 and "snag"
end

return land
