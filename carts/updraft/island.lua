-- The landscape: a grid of cells, each a column of blocks. It is built once,
-- from a list of hills roughened with noise, and both views draw from it.
--
-- x and y count cells from the middle of the island. Heights (z) count levels
-- above the sea, and a level is half as tall as a cell is wide.

local island = { LEVEL = 0.5, TALLEST = 30 }

-- One flat array is much faster than an array of rows. Cell x, y is at
-- (y * ROW + x) & WRAP, which is inside the array whatever x and y are.
local ROW, WRAP = 256, 0xffff
island.ROW, island.WRAP = ROW, WRAP

local heights, looks, props = {}, {}, {}
island.heights = heights
island.looks = looks   -- kind * 8, plus the three flags below
island.props = props   -- the tree or building on a cell, if any
island.prop_list = {}  -- the same, in one list

-- Kinds of ground, in the order of the columns of pictures/blocks.png. Each has
-- a twin in the next column, to break up large patches. Flags pick the row.
local DEEP, SEA, SHOAL, LAGOON, SAND, MEADOW, GRASS, WOOD, ROCK, SNOW, WHEAT, HEATHER =
  0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22
local LEFT_EDGE, RIGHT_EDGE, SHADED = 1, 2, 4
island.SHADED = SHADED

local REACH = 72  -- beyond this there is only sea
local SEA_BED = -6

local HILLS = {
  -- x, y, radius, height
  { 0, 0, 76, 10 }, { -26, 34, 34, 6 }, { 36, 30, 32, 7 }, { 34, -34, 32, 12 },
  { -24, -28, 30, 13 }, { -25, -29, 14, 11 }, { -2, -42, 22, 12 }, { -2, -42, 10, 8 }, { -46, -8, 22, 16 }, { 36, -2, 20, 7 },
  { -40, 28, 12, 7 }, { -14, 2, 12, 5 }, { 4, 10, 22, -10 },
  { -12, 62, 9, 7 }, { 22, 60, 8, 8 }, { 58, 50, 11, 11 }, { -58, 46, 9, 9 },
}
-- A river runs from the sea, through the lagoon and out by a gorge.
local RIVER = { { 2, 66 }, { 6, 44 }, { -2, 28 }, { 4, 10 }, { 20, 0 }, { 32, -12 }, { 48, -12 }, { 66, -18 } }
local FARMS = { { 32, 28, 17 }, { -20, 38, 13 } }  -- x, y, radius
local LANDMARKS = {
  { "lighthouse", 58, 50 }, { "lighthouse", -12, 61 },
  { "windmill", 36, 22 }, { "windmill", 26, 36 }, { "windmill", -14, 36 },
  { "boat", 10, 62 }, { "boat", 8, 12 }, { "boat", -1, 6 }, { "boat", 44, 56 }, { "boat", 4, 40 }, { "boat", 66, 8 },
}
island.BONFIRES = {
  { x = 48.5, y = -22.5 }, { x = 9.5, y = -29.5 }, { x = -10.5, y = 20.5 }, { x = 46.5, y = 36.5 },
}
-- How many levels of each prop are solid.
local PROP_HEIGHTS = {
  pine = 3, snowy_pine = 3, oak = 3, maple = 3, cherry = 3, palm = 3,
  cottage = 3, barn = 3, windmill = 6, lighthouse = 8, boat = 2, sheep = 0, bonfire = 0,
}

local function cell_at(x, y)
  return (flr(y) * ROW + flr(x)) & WRAP
end

-- The height of the ground, or 0 over water.
function island.ground(x, y)
  return heights[cell_at(x, y)]
end

-- The height of the ground and whatever stands on it.
function island.solid(x, y)
  local cell = cell_at(x, y)
  return heights[cell] + (props[cell] and props[cell].height or 0)
end

-- A number from 0 to 1 that looks random but is always the same for x, y.
-- Unlike rnd(), it gives every player the same island.
local function scatter(x, y)
  local n = (x * 7919 + y * 6733 + 1201) % 32749
  return (n * n % 32749 * 251 + x * y) % 1021 / 1021
end

-- Gives a function of x, y that rolls smoothly between -1 and 1, with bumps
-- about `size` cells apart.
local function noise(size)
  local grid, side = {}, REACH * 2 // size + 2
  for i = 1, side * side do grid[i] = scatter(i, size) * 2 - 1 end
  return function(x, y)
    x, y = (x + REACH) / size, (y + REACH) / size
    local i, u, v = flr(y) * side + flr(x) + 1, x % 1, y % 1
    local near = grid[i] + (grid[i + 1] - grid[i]) * u
    local far = grid[i + side] + (grid[i + side + 1] - grid[i + side]) * u
    return near + (far - near) * v
  end
end
local broad, medium, fine = noise(15), noise(7), noise(3)

-- Calls visit(cell, weight) in a circle; weight is 1 in the middle, 0 at the rim.
local function brush(cx, cy, radius, visit)
  for y = max(cy - radius, -REACH), min(cy + radius, REACH) do
    for x = max(cx - radius, -REACH), min(cx + radius, REACH) do
      local inside = 1 - ((x - cx) * (x - cx) + (y - cy) * (y - cy)) / (radius * radius)
      if inside > 0 then visit((y * ROW + x) & WRAP, inside * inside) end
    end
  end
end

local function each_cell(visit)
  for x = -REACH, REACH do
    for y = -REACH, REACH do visit((y * ROW + x) & WRAP, x, y) end
  end
end

-- Step 1: smooth heights, which go below 0 under water.
local function raise_land()
  for _, hill in ipairs(HILLS) do
    local height = hill[4]
    brush(hill[1], hill[2], hill[3], function(cell, weight) heights[cell] += height * weight end)
  end
  each_cell(function(cell, x, y)
    local z = heights[cell]
    if z == SEA_BED then return end
    local roughness = min((z - SEA_BED) / 3, 1) + max(z - 6, 0) / 11
    z += (broad(x, y) * 1.7 + medium(x, y) * 1.1 + fine(x, y) * 0.3) * roughness
    -- Crags on the mountains, and a sudden step that makes a line of cliffs.
    if z > 11 then z += (0.4 - abs(fine(y, x))) * min(z - 11, 5) end
    if z > 5.5 then z += 2 end
    heights[cell] = z
  end)
  for i = 2, #RIVER do
    local from, to = RIVER[i - 1], RIVER[i]
    for along = 0, 0.9, 0.125 do
      local x, y = from[1] + (to[1] - from[1]) * along, from[2] + (to[2] - from[2]) * along
      brush(flr(x), flr(y), 6, function(cell, weight)
        heights[cell] = min(heights[cell], heights[cell] + (-2.4 - heights[cell]) * weight * 0.8)
      end)
    end
  end
end

local function place(name, x, y)
  local cell = cell_at(x, y)
  if props[cell] then del(island.prop_list, props[cell]) end
  props[cell] = { name = name, x = x + 0.5, y = y + 0.5, z = heights[cell], height = PROP_HEIGHTS[name] }
  add(island.prop_list, props[cell])
end

local function is_farm(x, y)
  for _, farm in ipairs(FARMS) do
    if (x - farm[1]) ^ 2 + (y - farm[2]) ^ 2 < farm[3] ^ 2 then return true end
  end
end

-- What covers the cell at x, y, which is z high, and what stands on it.
local function ground_cover(x, y, z)
  if z < 0 then return z < -4.6 and DEEP or z < -2.6 and SEA or z < -1.1 and SHOAL or LAGOON end
  local luck, damp = scatter(y, x), medium(y, x) + broad(y, x)
  if z < 1 then return SAND, luck < 0.025 and "palm" end
  if z > 20 + damp * 2 then return SNOW, z < 22 and luck < 0.04 and "snowy_pine" end
  if z > 14 + damp * 2 then return ROCK, luck < 0.02 and "snowy_pine" end
  if z >= 8 then
    local tree = x > 18 and y < 0 and luck < 0.11 and "maple" or "pine"
    return damp > -0.2 and WOOD or GRASS, luck < 0.06 + damp * 0.14 and tree
  end
  if is_farm(x, y) then
    local field = scatter(x // 5, y // 4)
    if field < 0.3 then return WHEAT elseif field < 0.42 then return HEATHER end
    if x % 5 == 2 and y % 4 == 1 and field < 0.75 then return MEADOW, field < 0.64 and "cottage" or "barn" end
    return MEADOW, field > 0.75 and luck < 0.14 and "sheep"
  end
  return z < 4 and MEADOW or GRASS, luck < 0.015 + damp * 0.11 and (luck < 0.02 and "cherry" or "oak")
end

-- Step 2: whole levels, with something growing on them.
local function cover_land()
  each_cell(function(cell, x, y)
    local z = heights[cell]
    local kind, prop = ground_cover(x, y, z)
    -- Above the beach the land climbs two levels at a time, in whole cubes.
    heights[cell] = z < 0 and 0 or z < 1 and 1 or min(flr(z / 2) * 2 + 2, island.TALLEST)
    looks[cell] = (kind + (kind >= SAND and scatter(x, y) < 0.35 and 1 or 0)) * 8
    if prop then place(prop, x, y) end
  end)
  for _, landmark in ipairs(LANDMARKS) do place(table.unpack(landmark)) end
  for _, fire in ipairs(island.BONFIRES) do place("bonfire", flr(fire.x), flr(fire.y)) end
end

-- Step 3: shadows and edges. The sun is towards -x, +y, so each cell takes over
-- the shadow of its neighbour on that side, a little lower down.
local function light_land()
  local shadow_tops = {}
  each_cell(function(cell, x, y)
    local z, diagonal = heights[cell], x + y
    local shadow_top = (shadow_tops[diagonal] or 0) - 1.45
    if shadow_top > z then looks[cell] += SHADED end
    shadow_tops[diagonal] = max(shadow_top, z + (props[cell] and props[cell].height * 0.8 or 0))

    -- Land gets a bright rim above a drop, and water gets foam below a shore.
    local left, right = heights[(cell - 1) & WRAP], heights[(cell - ROW) & WRAP]
    if left < z or (z == 0 and left > 0) then looks[cell] += LEFT_EDGE end
    if right < z or (z == 0 and right > 0) then looks[cell] += RIGHT_EDGE end
  end)
end

function island.build()
  for cell = 0, WRAP do heights[cell], looks[cell] = 0, DEEP end
  each_cell(function(cell) heights[cell] = SEA_BED end)
  raise_land()
  cover_land()
  light_land()
end

return island
