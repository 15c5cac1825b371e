-- The plane as a voxel model that banks, pitches and
-- flaps.
--
-- Bank 2 holds it in slices, seen from above with the nose
-- to the right: the body from the bottom up along the top,
-- and one wing below. Paint on them and the plane changes.

local colours = require "colours"
local island = require "island"
local plane = require "plane"

local model = {}

local SLICE, SLICES = 24, 10  -- pixels square; how many
local VOXEL = 0.18            -- in cells
local SHOULDER, WING_LENGTH = 2, 15

-- Each has forward, right and up from the plane's middle,
-- and a colour. Wing voxels have `span`, their distance
-- from the shoulder, and `side`.
local voxels = {}

local function body_at(u, v, slice)
  return slice >= 0 and slice < SLICES
    and sget(slice * SLICE + u, v)
    or 0
end

bank(2)
for v = 0, SLICE - 1 do
  for u = 0, SLICE - 1 do
    for slice = 0, SLICES - 1 do
      local colour = body_at(u, v, slice)
      if colour ~= 0 then
        add(voxels, {
          forward = u - 13, right = v - 12,
          up = slice - 3, colour = colour,
        })
      end
    end
    local colour = sget(u, SLICE + v)
    if colour ~= 0 and v < WING_LENGTH then
      for side = -1, 1, 2 do
        add(voxels, {
          forward = u - 13, span = v, side = side,
          colour = colour,
        })
      end
    end
  end
end
bank()

-- Works out each voxel's x, y, z from the plane's middle,
-- in cells. `burst` throws them apart: it is the number of
-- frames since a crash.
function model.pose(burst)
  -- A wing bends as it goes, each row turned a little from
  -- the one before.
  local out, raised = { [0] = SHOULDER + 1 }, { [0] = 1 }
  for span = 1, WING_LENGTH do
    local angle = plane.wing_angle(span * 0.08)
    out[span], raised[span] =
      out[span - 1] + math.cos(angle),
      raised[span - 1] + math.sin(angle)
  end

  local roll, pitch = plane.bank * 0.4, plane.pitch * 0.3
  local cos_roll, sin_roll = math.cos(roll), math.sin(roll)
  local cos_pitch, sin_pitch =
    math.cos(pitch), math.sin(pitch)
  local cos_turn, sin_turn =
    math.cos(plane.heading) * VOXEL,
    math.sin(plane.heading) * VOXEL
  for i, voxel in ipairs(voxels) do
    local forward, right, up =
      voxel.forward, voxel.right, voxel.up
    if voxel.span then
      right, up =
        out[voxel.span] * voxel.side, raised[voxel.span]
    end
    right, up = right * cos_roll + up * sin_roll,
      up * cos_roll - right * sin_roll
    forward, up = forward * cos_pitch - up * sin_pitch,
      up * cos_pitch + forward * sin_pitch
    if burst > 0 then
      -- Each voxel takes its own arc, picked by its
      -- number.
      local t, angle, reach =
        min(burst, 40) / 40, i * 2.4, i * i % 37
      forward += math.cos(angle) * reach * t
      right += math.sin(angle) * reach * t
      up = up * (1 - t) + (i * 29 % 31) * 5 * t * (1 - t)
    end
    voxel.x = forward * cos_turn - right * sin_turn
    voxel.y = forward * sin_turn + right * cos_turn
    voxel.z = up * VOXEL
  end
end

-- Darkens the ground straight below each voxel, so the
-- shadow climbs over steps.
function model.draw_shadow(project)
  local darker, done = colours.darker, {}
  for _, voxel in ipairs(voxels) do
    local x, y = plane.x + voxel.x, plane.y + voxel.y
    local sx, sy = project(x, y, island.ground(x, y))
    sx, sy = flr(sx), flr(sy)
    for px = sx, sx + 1 do
      if not done[sy * 512 + px] then
        done[sy * 512 + px] = true
        pset(
          px, sy,
          darker[darker[pget(px, sy)]]
            or colours.night_pine
        )
      end
    end
  end
end

-- Draws the posed model from the isometric angle, with its
-- middle at x, y. A wreck leaves voxels out: `stride` 3
-- draws every third.
function model.draw(x, y, zoom, stride)
  -- Dealing the voxels into layers by depth is a cheap way
  -- to sort them.
  local layers, size = {}, ceil(zoom * 1.5) - 1
  for i = 1, #voxels, stride or 1 do
    local voxel = voxels[i]
    voxel.sx = flr(x + (voxel.x - voxel.y) * 6 * zoom)
    voxel.sy = flr(
      y + ((voxel.x + voxel.y) * 3 - voxel.z * 8) * zoom
    )
    rectfill(
      voxel.sx - 1, voxel.sy - 1, voxel.sx + size + 1,
      voxel.sy + size + 1, colours.ink
    )
    local depth = flr((voxel.x + voxel.y + voxel.z) * 8)
    layers[depth] = layers[depth] or {}
    add(layers[depth], voxel)
  end
  for depth = -160, 160 do
    if layers[depth] then
      for i, voxel in ipairs(layers[depth]) do
        local frozen = i % 8 < plane.ice * 7
        rectfill(
          voxel.sx, voxel.sy, voxel.sx + size,
          voxel.sy + size,
          frozen and colours.ice or voxel.colour
        )
      end
    end
  end
end

return model
