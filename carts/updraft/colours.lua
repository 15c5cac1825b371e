-- Names for the cart's own colours (see colours.txt), and the tables that turn
-- any of them into a darker or a hazier one.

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
local HAZE = 165  -- the blue of the low sky

local entry = FIRST
for name in NAMES:gmatch("%S+") do
  colours[name] = entry
  entry += 1
end

-- colours.darker[c] is how c looks in shadow: the next along in its line here.
-- The darkest colours are their own shadows.
local SHADOW_RAMPS = {
  "surf shoal deep night_pine night_pine", "lagoon sea deep",
  "sand wet_sand earth peat ink ink", "dune clay earth",
  "lime leaf pine pine", "grass moss pine", "clover moss",
  "chalk slate basalt ink", "stone basalt", "white ice slate", "frost ice",
  "gold clay", "orange earth", "red wine peat", "pink heather basalt",
}
colours.darker = {}
for _, ramp in ipairs(SHADOW_RAMPS) do
  local lighter
  for name in ramp:gmatch("%S+") do
    if lighter then colours.darker[lighter] = colours[name] end
    lighter = colours[name]
  end
end

-- Haze takes five more copies of the 32 colours. That is more than the cart's
-- half of the palette holds, so we also borrow the console's nameless entries.
local keep = {}
for _, named in ipairs {
  BLACK, DARK_GREY, GREY, LIGHT_GREY, WHITE, DARK_RED, RED, LIGHT_RED, PINK,
  BROWN, ORANGE, PEACH, YELLOW, LIME, DARK_GREEN, GREEN, LIGHT_GREEN, TEAL,
  CYAN, DARK_BLUE, BLUE, LIGHT_BLUE, PURPLE,
} do keep[named] = true end

local spare = {}
for c = 1, 255 do
  if c >= 176 or (c < FIRST and not keep[c]) then add(spare, c) end
end

local function mix(from, to, amount)
  local r, g, b = getrgb(from)
  local r2, g2, b2 = getrgb(to)
  local mixed = deli(spare)
  setrgb(mixed, r + (r2 - r) * amount, g + (g2 - g) * amount, b + (b2 - b) * amount)
  return mixed
end

-- colours.haze[depth][c] is c seen through that much air; depth 1 is clear.
-- Each of these tables can be handed straight to pal().
colours.haze = {}
for depth, amount in ipairs { 0, 0.1, 0.22, 0.38, 0.57, 0.78 } do
  local hazed = {}
  for c = FIRST, LAST do
    hazed[c] = amount == 0 and c or mix(c, HAZE, amount)
  end
  colours.haze[depth] = hazed
end

return colours
