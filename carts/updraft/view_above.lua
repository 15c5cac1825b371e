-- The isometric view. Columns of blocks are painted from
-- the back of the scene to the front, so that near ones
-- cover far ones.

local colours = require "colours"
local flight = require "flight"
local island = require "island"
local model = require "model"
local plane = require "plane"
local sprites = require "sprites"

local view = {}

-- On the screen a cell is a diamond of 12x6 pixels, and a
-- level is 4 high.
local HALF_WIDTH, HALF_DEPTH, LEVEL = 6, 3, 4
-- pictures/blocks.png has a column for each kind of ground
-- and a row for each look. A block is its diamond with
-- four levels of wall below.
local BLOCK_WIDTH, BLOCK_HEIGHT, BLOCK_LEVELS = 12, 24, 4
local CLIFF_X = 24 * BLOCK_WIDTH

-- In pixels; what the middle of the screen shows.
local focus_x, focus_y = 0, 0
-- The same for its corner, in whole pixels.
local left, top = 0, 0

local function project(x, y, z)
  return (x - y) * HALF_WIDTH - left,
    (x + y) * HALF_DEPTH - z * LEVEL - top, 1
end

-- Moves the camera some of the way (1 is all of it) to a
-- point ahead of the plane, low enough to keep its shadow
-- in the picture.
function view.follow(rate)
  local x, y = plane.x + math.cos(plane.heading) * 7,
    plane.y + math.sin(plane.heading) * 7
  local z = plane.z
    - (plane.z - island.ground(plane.x, plane.y)) * 0.45
  -- Afterwards, the plane belongs in the gap above the
  -- results.
  if flight.is_over() then
    x, y, z = plane.x, plane.y, plane.z - 4
  end
  focus_x += ((x - y) * HALF_WIDTH - focus_x) * rate
  focus_y +=
    ((x + y) * HALF_DEPTH - z * LEVEL - focus_y) * rate
  left, top = flr(focus_x) - 160, flr(focus_y) - 100
end

-- A row is the cells whose x + y is the same: a line
-- straight across the screen. `mist` is how many depths of
-- haze it is in, and may be a fraction.
local function draw_row(row, mist)
  local heights, looks, props, ROW, WRAP = island.heights,
    island.looks, island.props, island.ROW, island.WRAP
  local first = (left // HALF_WIDTH + row) // 2
  local sea_y, tide = row * HALF_DEPTH - top, frame() // 12
  for x = first, first + 28 do
    local cell = ((row - x) * ROW + x) & WRAP
    local z = heights[cell]
    local sy = sea_y - z * LEVEL
    if sy < 200 then
      local sx, look =
        (2 * x - row - 1) * HALF_WIDTH - left, looks[cell]
      -- Cells cross from one depth of haze to the next at
      -- different moments, or there would be a hard line
      -- across the screen.
      if mist > 0 then
        pal(
          colours.haze[
            1 + flr(mist + cell * cell % 13 / 13)
          ]
        )
      end
      -- Only the wall that shows above the two cells in
      -- front needs drawing.
      local drop = z
        - min(
          heights[(cell + 1) & WRAP],
          heights[(cell + ROW) & WRAP]
        )
      if drop > BLOCK_LEVELS then
        local last =
          (drop - 1) // BLOCK_LEVELS * BLOCK_LEVELS
        for level = last, BLOCK_LEVELS, -BLOCK_LEVELS do
          picture(
            "blocks", sx, sy + level * LEVEL, CLIFF_X, 0,
            BLOCK_WIDTH, BLOCK_HEIGHT
          )
        end
        drop = BLOCK_LEVELS
      elseif z == 0 and (cell * cell % 61 + tide) % 29 < 3
      then
        -- The twin of a water block has a ripple on it.
        look += 8
      end
      picture(
        "blocks", sx, sy, look // 8 * BLOCK_WIDTH,
        look % 8 * BLOCK_HEIGHT, BLOCK_WIDTH,
        6 + max(drop, 0) * LEVEL
      )
    end
  end
  for x = first - 1, first + 29 do
    local prop = props[((row - x) * ROW + x) & WRAP]
    if prop then
      sprites.prop(
        prop, 0, project(prop.x, prop.y, prop.z)
      )
    end
  end
end

local function draw_island()
  local first = top // HALF_DEPTH - 2
  local rows = (220 + island.TALLEST * LEVEL) // HALF_DEPTH
  for row = first, first + rows do
    -- The furthest rows are hazy.
    local mist = 1.6 - (row - first) / 18
    if mist <= 0 then pal() end
    draw_row(row, mist)
  end
end

-- A dotted line from a thing down to the ground shows
-- where it is and how high.
local function draw_plumb_line(thing, colour)
  local x, y = project(thing.x, thing.y, thing.z)
  local _, ground_y = project(
    thing.x, thing.y, island.ground(thing.x, thing.y)
  )
  oval(x - 3, ground_y - 1, x + 3, ground_y + 2, colour)
  for dot = ground_y, y + (thing == plane and 6 or 20),
      -LEVEL do
    rectfill(x, dot - 1, x, dot, colour)
  end
end

-- There is no transparency, so a shadow swaps each pixel
-- for a darker colour.
local function draw_round_shadow(thing, radius)
  local x, y = project(
    thing.x, thing.y, island.ground(thing.x, thing.y)
  )
  if abs(x - 160) > 160 + radius
    or abs(y - 100) > 100 + radius
  then
    return
  end
  for dy = -radius // 2, radius // 2 do
    local half =
      flr(sqrt(max(radius * radius - dy * dy * 4, 0)))
    for px = x - half, x + half do
      local shaded = colours.darker[pget(px, y + dy)]
      if shaded then pset(px, y + dy, shaded) end
    end
  end
end

local function draw_wreck(age)
  local x, y = project(plane.x, plane.y, plane.z)
  if flight.splashed then
    for ripple = 0, 2 do
      local radius = (age * 0.6 - ripple * 14) % 42
      if age * 0.6 > ripple * 14 then
        oval(
          x - radius, y - radius / 2, x + radius,
          y + radius / 2,
          radius < 28 and colours.white or colours.lagoon
        )
      end
    end
  end
  model.draw(x, y, 1, min(1 + age // 3, 13))
end

-- An arrowhead circles the plane and points at the next
-- ring.
local function draw_pointer(ring)
  local angle =
    math.atan(ring.y - plane.y, ring.x - plane.x)
  local function corner(turn, cells)
    return project(
      plane.x + math.cos(angle + turn) * cells,
      plane.y + math.sin(angle + turn) * cells, plane.z
    )
  end
  local x0, y0 = corner(0, 6.4)
  local x1, y1 = corner(-0.15, 4.9)
  local x2, y2 = corner(0.15, 4.9)
  trifill(x0, y0, x1, y1, x2, y2, colours.gold)
  tri(x0, y0, x1, y1, x2, y2, colours.ink)
end

function view.draw()
  local crashed = flight.state == "crashed"
  draw_island()
  model.pose(crashed and flight.since_end or 0)

  sprites.each_in_air(function(thing, _, shadow_radius)
    if shadow_radius then
      draw_round_shadow(thing, shadow_radius)
    end
  end)
  local ring = flight.next_ring
  for _, open in ipairs(flight.open) do
    draw_plumb_line(open, colours.gold)
  end
  if not crashed then model.draw_shadow(project) end
  sprites.each_in_air(function(thing, draw)
    draw(thing, project)
  end)

  -- The plane goes on top of everything, so that it is
  -- never lost from sight.
  if crashed then
    draw_wreck(flight.since_end)
  else
    draw_plumb_line(
      plane,
      plane.in_danger() and colours.red or colours.white
    )
    model.draw(project(plane.x, plane.y, plane.z))
  end
  if ring and flight.state == "flying"
    and flight.ring_distance > 10
  then
    draw_pointer(ring)
  end
end

-- How far the view has scrolled, and the way that a
-- heading points on the screen.
function view.scroll() return left, top end

function view.bearing(heading)
  local x, y = math.cos(heading), math.sin(heading)
  return math.atan(
    (x + y) * HALF_DEPTH, (x - y) * HALF_WIDTH
  )
end

-- The island alone, behind the title.
view.draw_backdrop = draw_island

return view
