-- Names for the cart's own colours (see colours.txt), and
-- the tables that turn any of them into a darker or a
-- hazier one.

local colours = {}

-- Entries 128 to 159, in order. Each line is a ramp.
local NAMES = [[
  ink
  deep sea shoal lagoon surf
  sand dune wet_sand
  lime grass clover leaf moss pine night_pine
  clay earth peat
  chalk stone slate basalt
  white frost ice
  gold orange red wine pink heather
]]
local FIRST, LAST = 128, 159
-- The colours of pictures/sky.png.
local SKY_TOP, HAZE, HORIZON, FAR_SEA,
  CLOUD_TOP, CLOUD_BASE = 160, 165, 167, 175, 176, 177

local entry = FIRST
for name in NAMES:gmatch("%S+") do
  colours[name] = entry
  entry += 1
end

-- colours.darker[c] is how c looks in shadow: the next
-- along in its line here. The darkest colours are their
-- own shadows.
local SHADOW_RAMPS = {
  "surf shoal deep night_pine night_pine",
  "lagoon sea deep",
  "sand wet_sand earth peat ink ink", "dune clay earth",
  "lime leaf pine pine", "grass moss pine", "clover moss",
  "chalk slate basalt ink", "stone basalt",
  "white ice slate", "frost ice",
  "gold clay", "orange earth", "red wine peat",
  "pink heather basalt",
}
colours.darker = {}
for _, ramp in ipairs(SHADOW_RAMPS) do
  local lighter
  for name in ramp:gmatch("%S+") do
    if lighter then
      colours.darker[lighter] = colours[name]
    end
    lighter = colours[name]
  end
end

-- Haze takes five more copies of the 32 colours. That is
-- more than the cart's half of the palette holds, so we
-- also borrow the console's nameless entries.
local keep = {}
for _, named in ipairs {
  BLACK, DARK_GREY, GREY, LIGHT_GREY, WHITE, DARK_RED, RED,
  LIGHT_RED, PINK, BROWN, ORANGE, PEACH, YELLOW, LIME,
  DARK_GREEN, GREEN, LIGHT_GREEN, TEAL, CYAN, DARK_BLUE,
  BLUE, LIGHT_BLUE, PURPLE,
} do keep[named] = true end

local spare = {}
for c = 1, 255 do
  if c > CLOUD_BASE or (c < FIRST and not keep[c]) then
    add(spare, c)
  end
end

-- colours.haze[depth][c] is c seen through that much air;
-- depth 1 is clear. Each of these tables can be handed
-- straight to pal().
local HAZE_AMOUNTS = { 0, 0.1, 0.22, 0.38, 0.57, 0.78 }
colours.haze = {}
for depth = 1, #HAZE_AMOUNTS do
  local hazed = {}
  for c = FIRST, LAST do
    hazed[c] = depth == 1 and c or deli(spare)
  end
  colours.haze[depth] = hazed
end

local function set_hex(entry, hex)
  setrgb(entry, hex >> 16, hex >> 8 & 255, hex & 255)
end

local function set_mix(entry, from, to, amount)
  local r, g, b = getrgb(from)
  local r2, g2, b2 = getrgb(to)
  setrgb(
    entry, r + (r2 - r) * amount, g + (g2 - g) * amount,
    b + (b2 - b) * amount
  )
end

-- Every land is drawn with the same pictures. Only the
-- palette changes.
function colours.use(land)
  setrgb()
  for name, hex in pairs(land.colours or {}) do
    set_hex(colours[name], hex)
  end
  if land.sky then
    set_hex(SKY_TOP, land.sky.top)
    set_hex(HORIZON, land.sky.horizon)
    for c = SKY_TOP + 1, HORIZON - 1 do
      set_mix(
        c, SKY_TOP, HORIZON,
        (c - SKY_TOP) / (HORIZON - SKY_TOP)
      )
    end
    set_mix(FAR_SEA, colours.deep, HAZE, 0.86)
    set_mix(CLOUD_TOP, HORIZON, colours.white, 0.3)
    set_mix(CLOUD_BASE, HORIZON, colours.white, 0.1)
  end
  for depth = 2, #HAZE_AMOUNTS do
    for c = FIRST, LAST do
      set_mix(
        colours.haze[depth][c], c, HAZE,
        HAZE_AMOUNTS[depth]
      )
    end
  end
end

return colours
