-- A volcano on a stormy night. lands/isle.lua explains
-- each part.

local ground = require "ground"

local land = {
  name = "Cinder Rock",
  mission = "Light the fleet home",
  briefing = "Take fire from the crater to four beacons "
    .. "before the rain puts it out. The gale "
    .. "swings about.",
  rules = "beacons",
  par = 70,
  save_as = "best_volcano",
  song = "storm",
  start =
    { x = 2, y = 36, z = 20, heading = -math.pi / 2 },
  weather = "rain",
  wind = {
    heading = 3.6, speed = 0.022, gusts = 0.012,
    veer = 1.2,
  },
}

land.colours = {
  deep = 0x121a3c, sea = 0x18264e, shoal = 0x203a64,
  lagoon = 0x2c587c, surf = 0x8cb4cc,
  sand = 0x74708c, dune = 0x5c5878, wet_sand = 0x444060,
  lime = 0x3e7468, grass = 0x366660, clover = 0x305c5a,
  leaf = 0x2a5254, moss = 0x20424c, pine = 0x183040,
  chalk = 0x6c5a74, stone = 0x5a4a68, slate = 0x443858,
  basalt = 0x2e2644,
  clay = 0x6e4048, earth = 0x4c2e40, peat = 0x322236,
  white = 0xe0e2f4, frost = 0xa8b0d4, ice = 0x8490bc,
}
land.sky = { top = 0x0e0e26, horizon = 0x3c3a64 }

land.hills = {
  { 0, 0, 48, 12 }, { 0, 0, 22, 17 }, { 0, 0, 8, -11 },
  { 24, 18, 12, 7 }, { 26, -16, 12, 7 },
  { -22, -20, 12, 7 }, { -24, 18, 12, 7 },
  { 44, 4, 7, 9 }, { -42, -4, 8, 9 }, { 6, 46, 7, 9 },
  { -10, -44, 8, 10 },
}
land.rivers = {}
land.landmarks = {
  { "boat", 34, 30 }, { "boat", 38, 22 },
  { "boat", -34, 30 }, { "boat", -28, 36 },
  { "boat", 38, -26 },
  { "boat", -34, -28 }, { "boat", 14, 38 },
  { "boat", -8, 38 }, { "cottage", -18, 21 },
  { "cottage", -21, 13 },
  { "barn", 19, 21 }, { "cottage", 22, -11 },
  { "lighthouse", 44, 4 },
}
land.bonfires = {
  { x = 16.5, y = 2.5 }, { x = -15.5, y = -1.5 },
  { x = 1.5, y = 17.5 },
}

land.rings = {
  { x = 24, y = 18, prop = "beacon" },
  { x = 26, y = -16, prop = "beacon" },
  { x = -22, y = -20, prop = "beacon" },
  { x = -24, y = 18, prop = "beacon" },
}
-- Where the torch is lit.
land.bases =
  { { x = 0, y = 0, prop = "bonfire", above = 8 } }
land.clouds = {
  { home_x = 28, home_y = 1, z = 12,
    sway_x = 7, sway_y = 0 },
  { home_x = -26, home_y = -1, z = 12,
    sway_x = 7, sway_y = 0 },
  { home_x = 2, home_y = -22, z = 17,
    sway_x = 0, sway_y = 6 },
  { home_x = -13, home_y = 24, z = 19,
    sway_x = 4, sway_y = 4 },
}

function land.carve(z, crag)
  return z > 9 and z + (0.3 - abs(crag)) * 1.5 or z
end

-- The gold of a wheat field does for lava. It fills the
-- crater, and winds down the cone in five streams.
function land.cover(x, y, z, luck, damp)
  local out = sqrt(x * x + y * y)
  local from_stream = abs(math.sin(
    math.atan(y, x) * 2.5 + math.sin(out / 3) * 0.35
  )) * out
  if out < 5 or (out < 23 and from_stream < 2.2) then
    return ground.WHEAT
  end
  if z < 1 then
    return ground.SAND, luck < 0.02 and "palm"
  end
  if out < 19 + damp * 4 then
    return ground.ROCK, out > 10 and luck < 0.02 and "snag"
  end
  return damp > 0 and ground.WOOD or ground.GRASS,
    luck < 0.06 and "palm"
end

return land
