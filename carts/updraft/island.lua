-- The landscape: a grid of cells, each a column of blocks.
-- It is built from one of the lands/, whose hills are
-- roughened with noise, and both views draw from it.
--
-- x and y count cells from the middle of the island.
-- Heights (z) count levels above the sea, and a level is
-- half as tall as a cell is wide.

local ground = require "ground"

local island = { LEVEL = 0.5, TALLEST = 30 }

-- One flat array is much faster than an array of rows.
-- Cell x, y is at (y * ROW + x) & WRAP, which is inside
-- the array whatever x and y are.
local ROW, WRAP = 256, 0xffff
island.ROW, island.WRAP = ROW, WRAP

local heights, looks, props = {}, {}, {}
island.heights = heights
-- Each is kind * 8, plus the three flags below.
island.looks = looks
-- The tree or building on a cell, if any.
island.props = props
island.prop_list = {}  -- the same, in one list

-- Flags, which pick the row of pictures/blocks.png.
local LEFT_EDGE, RIGHT_EDGE, SHADED = 1, 2, 4
island.SHADED = SHADED

local REACH = 72  -- beyond this there is only sea
local SEA_BED = -6

local scatter = ground.scatter

-- Where these stand under a ring, more of them stand round
-- about.
local HAMLETS = {
  adobe = { { -2, 1 }, { 1, -2 }, { 2, 2 } },
  tent = { { -2, 1 }, { 2, -1 } },
}
-- How many levels of each prop are solid.
local PROP_HEIGHTS = {
  pine = 3, snowy_pine = 3, oak = 3, maple = 3, cherry = 3,
  palm = 3, cottage = 3, barn = 3, windmill = 6,
  lighthouse = 8, boat = 2, sheep = 0, bonfire = 0,
  cactus = 3, snag = 2, adobe = 2, tent = 2, climber = 0,
  penguin = 0, beacon = 3,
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
  return heights[cell]
    + (props[cell] and props[cell].height or 0)
end

-- Gives a function of x, y that rolls smoothly between -1
-- and 1, with bumps about `size` cells apart.
local function noise(size)
  local grid, side = {}, REACH * 2 // size + 2
  for i = 1, side * side do
    grid[i] = scatter(i, size) * 2 - 1
  end
  return function(x, y)
    x, y = (x + REACH) / size, (y + REACH) / size
    local i, u, v =
      flr(y) * side + flr(x) + 1, x % 1, y % 1
    local near = grid[i] + (grid[i + 1] - grid[i]) * u
    local far = grid[i + side]
      + (grid[i + side + 1] - grid[i + side]) * u
    return near + (far - near) * v
  end
end
local broad, medium, fine = noise(15), noise(7), noise(3)

-- Calls visit(cell, weight) in a circle; weight is 1 in
-- the middle, 0 at the rim.
local function brush(cx, cy, radius, visit)
  for y = max(cy - radius, -REACH),
      min(cy + radius, REACH) do
    for x = max(cx - radius, -REACH),
        min(cx + radius, REACH) do
      local inside = 1
        - ((x - cx) * (x - cx) + (y - cy) * (y - cy))
          / (radius * radius)
      if inside > 0 then
        visit((y * ROW + x) & WRAP, inside * inside)
      end
    end
  end
end

local function each_cell(visit)
  for x = -REACH, REACH do
    for y = -REACH, REACH do
      visit((y * ROW + x) & WRAP, x, y)
    end
    if x % 24 == 0 then coroutine.yield() end
  end
end

-- Visits the rings and bases that stand on the ground.
local function each_site(land, visit)
  for _, list in ipairs { land.rings, land.bases } do
    for _, site in ipairs(list) do
      if site.prop then visit(site) end
    end
  end
end

local function deepen(cell, weight)
  local z = heights[cell]
  heights[cell] = min(z, z + (-2.4 - z) * weight * 0.8)
end

local function dig(river)
  for i = 2, #river do
    local from, to = river[i - 1], river[i]
    for along = 0, 0.9, 0.125 do
      local x, y = from[1] + (to[1] - from[1]) * along,
        from[2] + (to[2] - from[2]) * along
      brush(flr(x), flr(y), river.radius, deepen)
    end
  end
  coroutine.yield()
end

-- Step 1: smooth heights, which go below 0 under water.
local function raise_land(land)
  for _, hill in ipairs(land.hills) do
    local height = hill[4]
    brush(hill[1], hill[2], hill[3], function(cell, weight)
      heights[cell] += height * weight
    end)
    if hill[3] > 40 then coroutine.yield() end
  end
  each_cell(function(cell, x, y)
    local z = heights[cell]
    if z == SEA_BED then return end
    local roughness =
      min((z - SEA_BED) / 3, 1) + max(z - 6, 0) / 11
    z += (broad(x, y) * 1.7 + medium(x, y) * 1.1
      + fine(x, y) * 0.3) * roughness
    heights[cell] = land.carve(z, fine(y, x))
  end)
  for _, river in ipairs(land.rivers) do dig(river) end
  each_site(land, function(site)
    local level =
      max(heights[cell_at(site.x, site.y)], 0.5)
    brush(site.x, site.y, 4, function(cell)
      heights[cell] = level
    end)
  end)
end

local function place(name, x, y)
  local cell = cell_at(x, y)
  if props[cell] then
    del(island.prop_list, props[cell])
  end
  props[cell] = {
    name = name, x = x + 0.5, y = y + 0.5,
    z = heights[cell], height = PROP_HEIGHTS[name],
  }
  return add(island.prop_list, props[cell])
end

-- What covers the cell at x, y, which is z high, and what
-- stands on it.
local function ground_cover(land, x, y, z)
  if z >= 0 then
    return land.cover(
      x, y, z, scatter(y, x), medium(y, x) + broad(y, x)
    )
  end
  return z < -4.6 and ground.DEEP
    or z < -2.6 and ground.SEA or z < -1.1 and ground.SHOAL
    or ground.LAGOON
end

-- Step 2: whole levels, with something growing on them.
local function cover_land(land)
  each_cell(function(cell, x, y)
    local z = heights[cell]
    local kind, prop = ground_cover(land, x, y, z)
    -- Above the beach the land climbs two levels at a
    -- time, in whole cubes.
    heights[cell] = z < 0 and 0 or z < 1 and 1
      or min(flr(z / 2) * 2 + 2, island.TALLEST)
    local is_twin =
      kind >= ground.SAND and scatter(x, y) < 0.35
    looks[cell] = (kind + (is_twin and 1 or 0)) * 8
    if prop then place(prop, x, y) end
  end)
  for _, landmark in ipairs(land.landmarks) do
    place(table.unpack(landmark))
  end
  for _, fire in ipairs(land.bonfires) do
    place("bonfire", flr(fire.x), flr(fire.y))
  end
  each_site(land, function(site)
    site.stands = place(site.prop, site.x, site.y)
    site.z = site.stands.z + (site.above or 7)
    for _, spot in ipairs(HAMLETS[site.prop] or {}) do
      place(site.prop, site.x + spot[1], site.y + spot[2])
    end
  end)
end

-- Step 3: shadows and edges. The sun is towards -x, +y, so
-- each cell takes over the shadow of its neighbour on that
-- side, a little lower down.
local function light_land()
  local shadow_tops = {}
  each_cell(function(cell, x, y)
    local z, diagonal = heights[cell], x + y
    local shadow_top = (shadow_tops[diagonal] or 0) - 1.45
    if shadow_top > z then looks[cell] += SHADED end
    shadow_tops[diagonal] = max(
      shadow_top,
      z + (props[cell] and props[cell].height * 0.8 or 0)
    )

    -- Land gets a bright rim above a drop, and water gets
    -- foam below a shore.
    local left, right = heights[(cell - 1) & WRAP],
      heights[(cell - ROW) & WRAP]
    if left < z or (z == 0 and left > 0) then
      looks[cell] += LEFT_EDGE
    end
    if right < z or (z == 0 and right > 0) then
      looks[cell] += RIGHT_EDGE
    end
  end)
end

local function build(land)
  for cell = 0, WRAP do
    heights[cell], looks[cell], props[cell] =
      0, ground.DEEP, nil
  end
  island.prop_list = {}
  each_cell(function(cell) heights[cell] = SEA_BED end)
  raise_land(land)
  cover_land(land)
  light_land()
  island.land = land
end

-- Building takes several frames' worth of cycles. This
-- gives a function that does a little more each time it is
-- called, until `island.land` is set.
function island.builder(land)
  island.land = nil
  return coroutine.wrap(function() build(land) end)
end

return island
