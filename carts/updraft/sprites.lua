-- Everything that stands on the island or hangs above it,
-- for both views.
--
-- A view supplies project(x, y, z), which gives a place on
-- the screen and a zoom (1 in the view from above), or
-- nothing for a point behind the eye.

local colours = require "colours"
local course = require "course"
local flight = require "flight"
local island = require "island"
local plane = require "plane"

local sprites = {}

-- Bank 0 has the props seen from above, and bank 1 has
-- them from the side, half as large again. Both use slots
-- of 32x64, eight to a row, with the foot at 16, 58. The
-- numbers here are the slot and how much of it is used.
local PROPS = {
  pine = { 0, 40 }, snowy_pine = { 1, 40 },
  oak = { 2, 36 }, maple = { 3, 36 }, cherry = { 4, 36 },
  palm = { 5, 36 },
  cottage = { 6, 32 }, barn = { 7, 32 },
  lighthouse = { 8, 64 }, boat = { 9, 36 },
  sheep = { 10, 16 },
  bonfire = { 11, 36, flickers = true },
  windmill = { 12, 64, frames = 4 },
  -- Slots from 32 are in banks 3 and 4.
  cactus = { 32, 36 }, snag = { 33, 32 },
  adobe = { 34, 32 }, tent = { 35, 32 },
  penguin = { 36, 20 },
  flag = { 37, 32 }, climber = { 38, 32, frames = 2 },
  beacon = { 40, 40 }, lit_beacon = { 41, 56, frames = 2 },
}

-- `side` is 0 from above, and 1 from the side.
function sprites.prop(prop, side, x, y, scale)
  local art = PROPS[prop.name]
  local slot, height =
    art[1] + frame() // 8 % (art.frames or 1), art[2]
  bank(side + slot // 32 * 3)
  sspr(
    slot % 8 * 32, slot % 32 // 8 * 64 + 64 - height,
    32, height,
    x - 16 * scale, y - (height - 6) * scale,
    32 * scale, height * scale,
    art.flickers and frame() % 14 < 7
  )
end

-- Part of bank 0, with its middle at x, y.
local function centred(
  left, top, width, height, x, y, zoom
)
  local before = bank(0)
  sspr(
    left, top, width, height, x - width * zoom / 2,
    y - height * zoom / 2, width * zoom, height * zoom
  )
  bank(before)
end

-- These are along the foot of bank 0, 16 pixels square.
local ICONS = {
  letter = 0, climber = 1, camp = 2, beacon = 3, flame = 4,
  parcel = 5,
}

function sprites.icon(name, x, y, zoom)
  centred(ICONS[name] * 16, 224, 16, 16, x, y, zoom)
end

-- A ring that is open is gold and glints.
local function draw_ring(ring, project)
  local x, y, zoom = project(ring.x, ring.y, ring.z)
  local icon = flight.mission[
    ring == course.bases[1] and "base_icon" or "icon"
  ]
  centred(frame() // 6 % 4 * 48, 128, 48, 48, x, y, zoom)
  if icon then
    sprites.icon(
      icon, x, y + math.sin(frame() / 12) * 2 * zoom, zoom
    )
  end
end

-- One that will open later is a pale hint of the way on.
local function draw_hint(ring, project)
  centred(
    4 * 48, 128, 48, 48, project(ring.x, ring.y, ring.z)
  )
end

-- A cloud sleeps while the plane is safely above or below
-- it, and scowls when the two are level.
local function draw_cloud(cloud, project)
  for flake = 1, 14 do
    local fall = (frame() / 16 + flake * 1.7) % 6
    local x, y, zoom = project(
      cloud.x + flake * 7 % 5 - 2,
      cloud.y + flake * 3 % 4 - 1.5, cloud.z - 2 - fall
    )
    if x then
      circfill(
        x, y, min(zoom * 0.6 + flake % 2 * 0.5, 2),
        colours.white
      )
    end
  end
  local x, y, zoom = project(cloud.x, cloud.y, cloud.z)
  local face =
    abs(plane.z - cloud.z) > course.CLOUD_HALF_HEIGHT + 1.5
      and 2 or frame() // 40 % 2
  centred(face * 64, 176, 64, 40, x, y, zoom)
end

-- Wisps of warm air wind up from a bonfire.
local function draw_updraft(updraft, project)
  local ground = island.ground(updraft.x, updraft.y) + 2
  for wisp = 1, 14 do
    local last_x, last_y
    for step = 0, 5 do
      local rise =
        (frame() / 110 + wisp / 14) % 1 + step * 0.02
      local angle, radius = rise * 7 + wisp * 2.4,
        course.UPDRAFT_RADIUS * min(0.15 + rise * 2, 0.9)
      local x, y, zoom = project(
        updraft.x + math.cos(angle) * radius,
        updraft.y + math.sin(angle) * radius,
        ground + rise * (27 - ground)
      )
      if x and last_x then
        local colour = step > 4 and colours.white
          or step > 2 and colours.gold or colours.orange
        for across = 0, min(zoom * step / 2.5, 3) do
          line(
            last_x + across, last_y, x + across, y, colour
          )
        end
      end
      last_x, last_y = x, y
    end
  end
end

-- A ring that has been taken flies apart.
local function draw_sparks(ring, project)
  local x, y, zoom = project(ring.x, ring.y, ring.z)
  local age = flight.prize.age
  if flight.mission.icon == "letter" then
    sprites.icon(
      "parcel", x + math.sin(age / 6) * 3,
      y + age * 0.4 * zoom, zoom
    )
  end
  for spark = 1, 16 do
    local angle, radius = spark * math.pi / 8 + age / 30,
      (18 + sqrt(age) * 4) * zoom
    circfill(
      x + math.cos(angle) * radius,
      y + math.sin(angle) * radius, 2.9 - age / 17,
      spark % 2 == 0 and colours.gold or colours.white
    )
  end
end

-- Calls visit(thing, draw, shadow_radius) for everything
-- in the air. The view decides when to call draw(thing,
-- project).
function sprites.each_in_air(visit)
  for _, updraft in ipairs(course.updrafts) do
    visit(updraft, draw_updraft)
  end
  for _, cloud in ipairs(course.clouds) do
    visit(cloud, draw_cloud, 20)
  end
  local is_open = {}
  for _, ring in ipairs(flight.open) do
    is_open[ring] = true
  end
  for i, ring in ipairs(course.rings) do
    local is_coming =
      ring.prop or i == flight.rings_taken + 2
    if is_coming and not is_open[ring]
      and not flight.taken[ring]
    then
      visit(ring, draw_hint)
    end
  end
  for _, ring in ipairs(flight.open) do
    visit(ring, draw_ring, 9)
  end
  if flight.prize then
    visit(flight.prize.ring, draw_sparks)
  end
end

return sprites
