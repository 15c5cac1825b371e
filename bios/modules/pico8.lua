-- PICO-8's habits, for carts that come from there: its colour numbers, its angles and its 30 updates a second.

local _, bios = ...

local COLOURS = {
  [0] = 0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
  0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
}
for index = 0, 15 do
  local rgb = COLOURS[index]
  setrgb(index, rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff)
end
color(6)

-- An angle is a fraction of a turn, anticlockwise on a screen whose y points down.
local TURN = 2 * math.pi

function cos(turns) return math.cos(turns * TURN) end

function sin(turns) return -math.sin(turns * TURN) end

function atan2(dx, dy)
  if dx == 0 and dy == 0 then return 0.25 end
  return math.atan(-dy, dx) / TURN % 1
end

function count(list, value)
  if value == nil then return #list end
  local found = 0
  for index = 1, #list do
    if list[index] == value then found = found + 1 end
  end
  return found
end

t, printh, tostr, tonum, chr = time, trace, tostring, tonumber, string.char
pack, unpack = table.pack, table.unpack
cocreate, coresume, costatus, yield = coroutine.create, coroutine.resume, coroutine.status, coroutine.yield

function ord(text, index) return string.byte(text, index or 1) end

bios.halve_rate()
