-- Snowy peaks round a long inlet. lands/isle.lua explains
-- each part.

local ground = require "ground"

local land = {
  name = "Frostfjord",
  mission = "Mountain rescue",
  briefing = "Bring four climbers down to the camp. You "
    .. "have two seats, and a full plane sinks "
    .. "faster. Beware of gusts.",
  rules = "rescue",
  par = 75,
  save_as = "best_fjord",
  song = "fjord",
  start =
    { x = 0, y = 42, z = 13, heading = -math.pi / 2 },
  weather = "snow",
  wind = {
    heading = 2.4, speed = 0.014, gusts = 0.018,
    veer = 0.3,
  },
}

land.colours = {
  deep = 0x1c3654, sea = 0x224a68, shoal = 0x2e6a84,
  lagoon = 0x58a0b0, surf = 0xdcf4f4,
  sand = 0xe4f4f8, dune = 0xaedcec, wet_sand = 0x74acd0,
  chalk = 0xa8b0c4, stone = 0x8c94b0, slate = 0x687498,
  basalt = 0x444c74,
  clay = 0x7c84a4, earth = 0x565e84, peat = 0x3a3e62,
  leaf = 0x4c8878, moss = 0x346c68, pine = 0x245058,
}
land.sky = { top = 0x6c80ac, horizon = 0xdce4ee }

land.hills = {
  { 0, -8, 70, 10 }, { -24, 8, 24, 12 }, { 25, 4, 24, 12 },
  { -20, -22, 22, 13 }, { 20, -26, 22, 12 },
  { -36, -8, 16, 14 }, { 38, -12, 16, 15 },
  { 0, -44, 20, 18 }, { -30, 30, 16, 10 },
  { 30, 30, 16, 12 },
  { -9, 46, 6, 7 }, { 10, 52, 7, 7 }, { -20, 58, 8, 8 },
  { 26, 58, 6, 8 }, { 2, 62, 5, 8 },
}
land.rivers = {
  {
    radius = 11, { 0, 56 }, { 1, 34 }, { -2, 18 },
    { 2, 6 },
  },
  { radius = 7, { 2, 6 }, { 0, -8 }, { -3, -20 } },
}
land.landmarks =
  { { "boat", -2, 22 }, { "lighthouse", -9, 46 } }
land.bonfires =
  { { x = -8.5, y = 3.5 }, { x = 10.5, y = -7.5 } }

land.rings = {
  { x = -17, y = 12, prop = "climber" },
  { x = -16, y = -14, prop = "climber" },
  { x = 19, y = 10, prop = "climber" },
  { x = 16, y = -18, prop = "climber" },
}
-- Where the climbers are set down.
land.bases = { { x = 2, y = 0, prop = "tent" } }
land.clouds = {
  { home_x = -19, home_y = -1, z = 21,
    sway_x = 7, sway_y = 0 },
  { home_x = 20, home_y = -4, z = 21,
    sway_x = 7, sway_y = 0 },
  { home_x = 0, home_y = -16, z = 17,
    sway_x = 3, sway_y = 6 },
  { home_x = 8, home_y = 20, z = 16,
    sway_x = 5, sway_y = 3 },
  { home_x = -28, home_y = 22, z = 20,
    sway_x = 4, sway_y = 4 },
}

function land.carve(z, crag)
  return z > 9 and z + (0.4 - abs(crag)) * min(z - 9, 5)
    or z
end

function land.cover(x, y, z, luck, damp)
  if z < 1 then
    return ground.SAND, luck < 0.035 and "penguin"
  end
  if z < 8 and damp > 0.15 then
    return ground.WOOD, luck < 0.22 and "snowy_pine"
  end
  if z > 8 and damp < -0.45 then return ground.ROCK end
  return ground.SNOW,
    z < 13 and luck < 0.05 and "snowy_pine"
end

return land
