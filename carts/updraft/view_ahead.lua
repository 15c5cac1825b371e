-- The first-person view. For each column of the screen a
-- ray walks across the island, cell by cell, from near to
-- far. It paints upwards from the bottom, and only what
-- shows above everything painted so far.

local colours = require "colours"
local flight = require "flight"
local island = require "island"
local plane = require "plane"
local sprites = require "sprites"

local view = {}

local BOTTOM = 156 -- the dashboard hides the rest
-- Pixels that a cell spans, one cell away.
local FOCAL = 180
local RISE = FOCAL * island.LEVEL   -- the same for a level
local PIXELS_PER_CELL = 8.5 -- in the sprites, at zoom 1
-- In cells, for each depth of haze.
local HAZE_ENDS = { 20, 30, 41, 53, 67, 84 }
local CHEQUER = 0x5a5a
-- Leaves room under the limit of 512 sprites.
local PROP_RANGE, MOST_PROPS = 62, 320

-- For each kind of ground in ground.lua: its top, its
-- twin's top, the top in shadow, and its sunny and shady
-- walls.
local GROUND = {
  "deep deep deep deep deep", "sea sea deep sea sea",
  "shoal shoal sea sea sea", "lagoon lagoon shoal sea sea",
  "sand sand dune dune wet_sand",
  "lime grass leaf clay earth",
  "grass clover leaf clay earth",
  "leaf leaf moss earth peat",
  "chalk stone slate slate basalt",
  "white frost ice ice slate",
  "gold gold orange clay earth",
  "heather heather basalt clay earth",
}

-- The same as tables of colours: paints[haze].top[look],
-- and so on.
local paints = {}
for haze, hazed in ipairs(colours.haze) do
  local paint = {
    top = {}, sunny = {}, shady = {}, lip = {}, seam = {},
  }
  for look = 0, #GROUND * 16 - 1 do
    local top, twin, shadow, sunny, shady =
      table.unpack(split(GROUND[look // 16 + 1], " "))
    local shaded, is_shore = look & island.SHADED ~= 0,
      look < 64 and look & 3 ~= 0
    paint.top[look] = hazed[
      colours[
        is_shore and "surf" or shaded and shadow
          or look & 8 ~= 0 and twin or top
      ]
    ]
    paint.sunny[look] =
      hazed[colours[shaded and shady or sunny]]
    paint.shady[look] = hazed[colours[shady]]
    paint.lip[look] = hazed[colours[shadow]]
    paint.seam[look] =
      hazed[colours.darker[colours[shady]]]
  end
  paints[haze] = paint
end

-- The eye, set at the start of each frame. Banking slopes
-- the horizon by `tilt`.
local eye_x, eye_y, eye_z, ahead_x, ahead_y, horizon, tilt

local function project(x, y, z)
  x, y = x - eye_x, y - eye_y
  local depth = x * ahead_x + y * ahead_y
  if depth < 0.6 then return end
  local across =
    (y * ahead_x - x * ahead_y) * FOCAL / depth
  return 160 + across,
    horizon + across * tilt + (eye_z - z) * RISE / depth,
    FOCAL / PIXELS_PER_CELL / depth, depth
end

-- The sky is a picture that repeats, drawn in strips so
-- that it can slope.
local function draw_sky()
  local scroll = flr(plane.heading / (2 * math.pi) * 1280)
  for x = -(scroll % 4), 319, 4 do
    picture(
      "sky", x, horizon + (x - 158) * tilt - 130,
      (x + scroll) % 320, 0, 4, 200
    )
  end
  local x, y =
    project(eye_x - 100, eye_y + 100, eye_z + 44)
  if x and not island.land.weather then
    fillp(CHEQUER)
    circfill(x, y, 14, colours.sand)
    fillp()
    circfill(x, y, 10, colours.sand)
    circfill(x, y, 8, colours.white)
  end
end

-- How a ray moves along one axis: the step to the next
-- cell, the depth at which it first crosses a grid line,
-- and the depth from each crossing to the next.
local function crossings(from, direction, step)
  local gap = 1 / max(abs(direction), 1e-9)
  if direction < 0 then
    return -step, max(from % 1, 1e-6) * gap, gap
  end
  return step, (1 - from % 1) * gap, gap
end

-- Near walls have a lip of turf, and a seam between one
-- block and the next.
local function draw_wall_detail(
  column, top, bottom, level_height, paint, look
)
  local lip_end = min(top + level_height * 0.5, bottom) - 1
  if lip_end >= top then
    rectfill(column, top, column, lip_end, paint.lip[look])
  end
  if level_height < 5 then return end
  for y = top + level_height * 2 - 1, bottom - 1,
      level_height * 2 do
    pset(column, y, paint.seam[look])
  end
end

-- This runs 320 times a frame and its loop some 30,000
-- times, so everything that the loop needs is in a local
-- variable.
local function draw_column(column)
  local heights, looks, WRAP, rectfill =
    island.heights, island.looks, island.WRAP, rectfill
  local sideways = (column - 159.5) / FOCAL
  local step_x, next_x, gap_x =
    crossings(eye_x, ahead_x - ahead_y * sideways, 1)
  local step_y, next_y, gap_y = crossings(
    eye_y, ahead_y + ahead_x * sideways, island.ROW
  )
  local level_y = horizon + (column - 160) * tilt
  local cell =
    (flr(eye_y) * island.ROW + flr(eye_x)) & WRAP
  local z = heights[cell]
  local below = (eye_z - z) * RISE
  -- This row and all under it are done.
  local painted = BOTTOM + 0.0
  local depth, step = 0.0, 0

  for haze, haze_end in ipairs(HAZE_ENDS) do
    local paint = paints[haze]
    local tops, further_tops =
      paint.top, (paints[haze + 1] or paint).top
    local blend_from = haze_end * 0.86
    while depth < haze_end do
      if next_x < next_y then
        depth, step = next_x, step_x
        next_x += gap_x
      else
        depth, step = next_y, step_y
        next_y += gap_y
      end

      -- The top of the cell that the ray is leaving.
      local y = level_y + below / depth
      if y < painted then
        rectfill(
          column, y, column, painted - 1, tops[looks[cell]]
        )
        if z == 0 and depth > blend_from then
          -- Flat sea would show the steps in the haze, so
          -- chequer them together.
          fillp(CHEQUER)
          rectfill(
            column, y, column, painted - 1,
            further_tops[looks[cell]]
          )
          fillp()
        end
        painted = y // 1
      end

      -- The wall of the cell that it enters, if that is
      -- higher.
      cell = (cell + step) & WRAP
      if heights[cell] ~= z then
        z = heights[cell]
        below = (eye_z - z) * RISE
        y = level_y + below / depth
        if y < painted then
          local look, faces_sun =
            looks[cell], step == 1 or step < -1
          rectfill(
            column, y, column, painted - 1,
            (faces_sun and paint.sunny
              or paint.shady)[look]
          )
          if haze < 4 then
            draw_wall_detail(
              column, y, painted, RISE / depth, paint, look
            )
          end
          painted = y // 1
        end
      end
    end
  end
end

-- The screen row below which nearer ground hides a thing,
-- seen at column x.
local function skyline(thing, x, depth)
  local heights, ROW, WRAP =
    island.heights, island.ROW, island.WRAP
  local dx, dy, highest = (thing.x - eye_x) / depth,
    (thing.y - eye_y) / depth, math.huge
  for along = depth - 1.5, 1, -1.5 do
    local cell = flr(eye_y + dy * along) * ROW
      + flr(eye_x + dx * along)
    local slope = (eye_z - heights[cell & WRAP]) / along
    if slope < highest then highest = slope end
  end
  return min(
    horizon + (x - 160) * tilt + highest * RISE, BOTTOM
  )
end

local function draw_prop(prop)
  local x, y, zoom = project(prop.x, prop.y, prop.z)
  sprites.prop(prop, 1, x, y, zoom / 1.5)
end

-- Sprites go on top of the land, far ones first, each cut
-- off at its skyline.
local function draw_sprites()
  local seen = {}
  local function consider(thing, draw, range)
    local x, y, zoom, depth =
      project(thing.x, thing.y, thing.z or 0)
    if not x or depth > range
      or abs(x - 160) > 160 + 32 * zoom
    then
      return
    end
    local cut = skyline(thing, x, depth)
    if thing.height
      and y - (thing.height + 3) * RISE / depth > cut
    then
      return
    end
    add(seen, {
      thing = thing, draw = draw, depth = depth,
      cut = cut,
    })
  end
  for _, prop in ipairs(island.prop_list) do
    consider(prop, draw_prop, PROP_RANGE)
  end
  sprites.each_in_air(function(thing, draw)
    consider(thing, draw, HAZE_ENDS[#HAZE_ENDS])
  end)
  table.sort(seen, function(a, b)
    return a.depth < b.depth
  end)

  for i = min(#seen, MOST_PROPS), 1, -1 do
    local item, haze = seen[i], 1
    while item.depth > HAZE_ENDS[haze]
      and item.thing ~= flight.next_ring
    do
      haze += 1
    end
    pal(colours.haze[haze])
    clip(0, 0, 320, item.cut + 1)
    item.draw(item.thing, project)
  end
  clip()
  pal()
end

-- The same two questions as view_above.lua answers, for
-- the weather.
function view.scroll()
  return plane.heading * FOCAL, -plane.z * 6
end

function view.bearing(heading)
  return heading - plane.heading - math.pi / 2
end

function view.draw()
  local heading = plane.heading
  ahead_x, ahead_y = math.cos(heading), math.sin(heading)
  -- The pilot sits behind the nose, and a crash bounces
  -- the cockpit back a bit.
  local bounce = flight.state == "crashed"
    and sqrt(min(flight.since_end, 25)) / 2
    or 0
  eye_x, eye_y = plane.x - ahead_x * (0.7 + bounce),
    plane.y - ahead_y * (0.7 + bounce)
  eye_z = max(plane.z, island.ground(eye_x, eye_y)) + 0.5
    + bounce
  horizon, tilt = 56 + plane.pitch * 9, -plane.bank * 0.2
  draw_sky()
  for column = 0, 319 do draw_column(column) end
  draw_sprites()
end

return view
