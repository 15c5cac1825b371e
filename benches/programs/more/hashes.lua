-- Exercises 64-bit integers and bitwise operators: checksums, hashes, a random stream and a bitboard. Needs Lua 5.4.
local ROUNDS = 290

local CRC = {}
for i = 0, 255 do
  local c = i
  for _ = 1, 8 do c = c & 1 == 1 and 0xedb88320 ~ (c >> 1) or c >> 1 end
  CRC[i] = c
end

local function crc32(text)
  local c = 0xffffffff
  for i = 1, #text do c = CRC[(c ~ text:byte(i)) & 0xff] ~ (c >> 8) end
  return c ~ 0xffffffff
end

local function fnv1a(text)
  local hash = 0xcbf29ce484222325
  for i = 1, #text do hash = (hash ~ string.byte(text, i)) * 0x100000001b3 end
  return hash
end

local state = 0x2545f4914f6cdd1d
local function xorshift()
  state = state ~ (state << 13)
  state = state ~ (state >> 7)
  state = state ~ (state << 17)
  return state
end

local function rotate32(x, n) return ((x << n) | (x >> (32 - n))) & 0xffffffff end

local function mix_words(text)
  local a, b = 0x67452301, 0xefcdab89
  for i = 1, #text - 3, 4 do
    a = (a + string.unpack("<I4", text, i)) & 0xffffffff
    b = rotate32(b ~ a, 7)
    a, b = b, (a & b) | (~a & 0x5a827999)
  end
  return a << 32 | b
end

local function count_bits(board)
  local count = 0
  while board ~= 0 do board, count = board & (board - 1), count + 1 end
  return count
end

local function spread(board)
  local sideways = (board << 1) & 0xfefefefefefefefe | (board >> 1) & 0x7f7f7f7f7f7f7f7f
  return sideways | board << 8 | board >> 8
end

local checksum = 0
for _ = 1, ROUNDS do
  local blocks = {}
  for i = 1, 1000 do
    local bits = xorshift()
    blocks[i] = string.pack("<i8", bits)
    checksum = checksum + count_bits(spread(bits & xorshift() & xorshift()))
  end
  local text = table.concat(blocks)
  checksum = checksum * 31 + (crc32(text) ~ fnv1a(text) ~ mix_words(text))
end
print(string.format("hashes %016x", checksum))
