-- PICO-8's habits, for makers and code that come from there. Requiring this replaces some of the console's functions.

local _, bios = ...
local type, select, tonumber, tostring, floor = type, select, tonumber, tostring, math.floor
local console = {}
for name, value in pairs(_ENV) do console[name] = value end

local pico8 = {}

-- Numbers. A missing one is 0.

local function number(value) return tonumber(value) or 0 end

-- An angle is a fraction of a turn, anticlockwise on a screen whose y points down.
-- PICO-8's results have 16 binary places, so cos(0.25) is exactly 0 and does not floor to -1.
local TURN = 2 * math.pi
local function rounded(x) return (x * 65536 + 0.5) // 1 / 65536 end

function cos(turns) return rounded(math.cos(number(turns) * TURN)) end

function sin(turns) return rounded(-math.sin(number(turns) * TURN)) end

function atan2(dx, dy)
  dx, dy = number(dx), number(dy)
  if dx == 0 and dy == 0 then return 0.25 end
  return rounded(math.atan(-dy, dx) / TURN) % 1
end

function flr(x) return floor(x or 0) end

function ceil(x) return console.ceil(x or 0) end

function abs(x) return console.abs(x or 0) end

function sgn(x) return console.sgn(x or 0) end

function min(x, y) return console.min(number(x), number(y)) end

function max(x, y) return console.max(number(x), number(y)) end

function mid(x, y, z) return console.mid(x or 0, y or 0, z or 0) end

function sqrt(x) return console.sqrt(max(x, 0)) end

-- The bit functions work on 16.16 fixed point, fractions included.
local function bits(x) return floor(number(x) * 65536 % 0x100000000 + 0.5) & 0xffffffff end

local function signed(pattern) return ((pattern & 0xffffffff) ~ 0x80000000) - 0x80000000 end

local function fixed(pattern) return pattern & 0xffff == 0 and signed(pattern) // 65536 or signed(pattern) / 65536 end

function band(x, y) return fixed(bits(x) & bits(y)) end

function bor(x, y) return fixed(bits(x) | bits(y)) end

function bxor(x, y) return fixed(bits(x) ~ bits(y)) end

function bnot(x) return fixed(~bits(x)) end

function shl(x, places) return fixed(bits(x) << flr(places)) end

function lshr(x, places) return fixed(bits(x) >> flr(places)) end

function shr(x, places)
  if flr(places) < 0 then return lshr(x, places) end
  return fixed(signed(bits(x)) // (1 << min(flr(places), 32)))
end

function rotl(x, places) return fixed(bits(x) << flr(places) % 32 | bits(x) >> 32 - flr(places) % 32) end

function rotr(x, places) return rotl(x, -flr(places)) end

-- Text.

function tostr(...)
  local value, format = ...
  if type(value) ~= "number" then return select("#", ...) == 0 and "" or tostring(value) end
  format = format == true and 1 or format or 0
  local pattern = format & 3 ~= 0 and bits(value)
  if format & 3 == 1 then return ("0x%04x.%04x"):format(pattern >> 16, pattern & 0xffff) end
  if format & 3 == 2 then return tostring(signed(pattern)) end
  if format & 3 == 3 then return ("0x%08x"):format(pattern) end
  local text = ("%.4f"):format(value):gsub("%.?0+$", "")
  return text == "-0" and "0" or text
end

function tonum(value)
  if type(value) == "boolean" then return value and 1 or 0 end
  if type(value) ~= "string" then return tonumber(value) end
  local sign, whole, fraction = value:match("^(%-?)0[bB]([01]*)%.?([01]*)$")
  if not sign then return tonumber(value) end
  local magnitude = tonumber(whole .. fraction, 2)
  if fraction ~= "" then magnitude = magnitude / 2 ^ #fraction end
  return magnitude and (sign == "-" and -magnitude or magnitude)
end

function chr(...)
  local codes = { ... }
  for index = 1, #codes do codes[index] = flr(codes[index]) % 256 end
  return string.char(table.unpack(codes))
end

function ord(text, index, how_many)
  index = flr(index or 1)
  if text == nil or index < 1 then return nil end
  return string.byte(text, index, index + flr(how_many or 1) - 1)
end

function sub(text, first, last)
  if last == true then last = first end
  return console.sub(type(text) == "number" and tostr(text) or text, first or 1, last)
end

function printh(value) console.trace(tostr(value)) end

-- Lists. A missing one is empty.

function count(list, value)
  if list == nil then return 0 end
  if value == nil then return #list end
  local found = 0
  for index = 1, #list do
    if list[index] == value then found = found + 1 end
  end
  return found
end

function add(list, ...) return list and console.add(list, ...) end

function del(list, value) return list and console.del(list, value) end

function deli(list, index) return list and console.deli(list, index) end

function pairs(list) return console.pairs(list or {}) end

-- Colours. Entries 0-15 become PICO-8's, and pal(colour, 128 to 143, 1) shows one of its other sixteen.

local COLOURS = {
  [0] = 0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
  0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
  0x291814, 0x111d35, 0x422136, 0x125359, 0x742f29, 0x49333b, 0xa28879, 0xf3ef7d,
  0xbe1250, 0xff6c24, 0xa8e72e, 0x00b543, 0x065ab5, 0x754665, 0xff6e59, 0xff9d81,
}
-- After `pico8.screen()` every entry repeats one of the first sixteen, so that colours wrap round.
local last_entry, recoloured = 15, false

local function show_as(colour, shown)
  local rgb = COLOURS[shown & 15 | (shown & 128) >> 3]
  for entry = colour & 15, last_entry, 16 do console.setrgb(entry, rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff) end
  recoloured = true
end

local function restore_colours()
  for colour = 0, 15 do show_as(colour, colour) end
  recoloured = false
end

local function map_colour(from, to, which)
  from, to = flr(from), flr(to)
  if which == 1 and from & ~15 == 0 and (to & 0x70 == 0 or to < 0) then return show_as(from, to) end
  console.pal(from, to, which)
end

function pal(from, to, which)
  if type(from) == "table" then
    -- A list of sixteen ends with colour 0.
    for colour, shown in pairs(from) do map_colour(colour == 16 and 0 or colour, shown, to) end
  elseif to then
    map_colour(from, to, which)
  else
    if recoloured and from ~= 0 then restore_colours() end
    console.pal(from)
  end
end

function palt(...)
  if select("#", ...) ~= 1 then return console.palt(...) end
  for colour = 0, 15 do console.palt(colour, flr(...) >> 15 - colour & 1 == 1) end
end

function color(colour) return console.color(colour or 6) end

-- Drawing. A pattern's set bits are in the colour's high four bits, or clear if the pattern ends in .5.

local pattern, see_through = 0, false

function fillp(new_pattern)
  pattern, see_through = bits(new_pattern) >> 16, bits(new_pattern) & 0x8000 ~= 0
  console.fillp(pattern)
end

for name in ("pset line rect rectfill circ circfill oval ovalfill"):gmatch("%a+") do
  local draw = console[name]
  local place = name == "pset" and 3 or name:find("circ") and 4 or 5
  _ENV[name] = function(...)
    if pattern == 0 or see_through then return draw(...) end
    local arguments = table.pack(...)
    local at = name == "line" and arguments.n == 3 and 3 or place
    local colours = flr(arguments[at] or console.color())
    console.fillp(pattern, colours >> 4 & 15)
    console.color(colours & 15)
    arguments[at] = nil
    draw(table.unpack(arguments, 1, arguments.n))
    console.color(colours)
  end
end

function print(value, ...) return console.print(type(value) == "number" and tostr(value) or value, ...) end

function cursor(x, y, colour)
  bios.set_cursor(x, y)
  if colour then color(colour) end
end

-- The system.

local saved_name

function cartdata(name)
  saved_name = "pico8 " .. tostring(name)
  return console.load_data(saved_name) ~= nil
end

local function saved_numbers(caller)
  if not saved_name then error(caller .. ": call cartdata(name) first") end
  return console.load_data(saved_name, {})
end

function dget(index) return saved_numbers("dget")[flr(index)] or 0 end

function dset(index, value)
  local numbers = saved_numbers("dset")
  numbers[flr(index)] = tonum(value) or 0
  console.save_data(saved_name, numbers)
end

local left, top = 0, 0

function stat(what)
  local x, y, first, second, third, wheel = console.mouse()
  if what == 32 then return x - left end
  if what == 33 then return y - top end
  if what == 34 then return (first and 1 or 0) | (second and 2 or 0) | (third and 4 or 0) end
  if what == 36 then return wheel end
  return console.stat(what)
end

function poke(address)
  -- That address switches the mouse on, which it always is here.
  if address ~= 0x5f2d then error("poke: there is no memory map. Use pset, sset, mset, setrgb or a table") end
end

function reset()
  pal()
  camera()
  clip()
  fillp()
  color()
end

function stop(message) error(message or "stopped") end

t, run, mapdraw, pack, unpack = time, console.reset, map, table.pack, table.unpack
cocreate, coresume, costatus, yield = coroutine.create, coroutine.resume, coroutine.status, coroutine.yield

function pico8.screen()
  left, top, last_entry = 96, 36, 255

  function camera(x, y)
    x, y = console.camera(flr(x) - left, flr(y) - top)
    return x + left, y + top
  end

  function clip(x, y, width, height, within)
    local old_x, old_y, old_width, old_height = console.clip(left, top, 128, 128, within)
    if x then console.clip(flr(x) + left, flr(y) + top, width, height, true) end
    return old_x - left, old_y - top, old_width, old_height
  end

  function cls(colour)
    console.cls(0)
    clip()
    bios.clear_clip(colour or 0)
  end

  restore_colours()
  console.font("narrow")
  camera()
  clip()
end

function pico8.run(code)
  if type(code) ~= "string" then error("pico8.run: the code must be a string, but it is a " .. type(code)) end
  local chunk, problem = load(require("pico8.dialect")(code), "=pasted code")
  if not chunk then error(problem) end
  return chunk()
end

restore_colours()
color()
bios.halve_rate()

return pico8
