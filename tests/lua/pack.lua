-- string.pack, string.unpack and string.packsize.
local check = require "check"
local expect, fails = check.expect, check.fails
local pack, unpack, size = string.pack, string.unpack, string.packsize

expect(pack("<i2 >i2 b B", 0x102, 0x102, -1, 255), pack(">I3", 0x10203))("\2\1\1\2\255\255", "\1\2\3")
expect(pack("<i12", -2), pack(">f", 1.5), pack("<d", -2))("\254" .. ("\255"):rep(11), "\x3f\xc0\0\0", "\0\0\0\0\0\0\0\xc0")
expect(pack("z s1 c4 x", "ab", "cd", "e"))("ab\0\2cde\0\0\0\0")
expect(pack("<!4 b i4 b Xi2 i8", 1, 2, 3, 4))("\1\0\0\0\2\0\0\0\3\0\0\0\4\0\0\0\0\0\0\0")
expect(size("h i l j T f d n"), size("!8 b d"), size("b d"), size("c0"))(50, 16, 9, 0)

for bytes = 1, 8 do
  local lowest = -1 << (8 * bytes - 1)
  for _, order in ipairs { "<i", ">i" } do
    expect(unpack(order .. bytes, pack(order .. bytes, lowest)))(lowest, bytes + 1)
    expect(unpack(order .. bytes, pack(order .. bytes, ~lowest)))(~lowest, bytes + 1)
  end
end
expect(unpack("z s1 c2", "ab\0\2cdef"))("ab", "cd", "ef", 9)
expect(unpack("B", "abc", -1))(99, 4)
expect(unpack("", "abc", 4))(4)
expect(unpack("f", pack("f", 0.1)))(13421773 / 2 ^ 27, 5)

fails("(integer overflow)", pack, "b", 128)
fails("(unsigned overflow)", pack, "I2", 65536)
fails("(string longer than given size)", pack, "c1", "ab")
fails("(string length does not fit in given size)", pack, "s1", ("x"):rep(256))
fails("(string contains zeros)", pack, "z", "a\0")
fails("integral size (17) out of limits [1,16]", pack, "i17", 1)
fails("invalid format option 'y'", pack, "y")
fails("missing size for format option 'c'", pack, "c", "")
fails("(format asks for alignment not power of 2)", pack, "!4 i3", 1)
fails("(variable-length format)", size, "z")
fails("(data string too short)", unpack, "s1", "\5ab")
fails("(unfinished string for format 'z')", unpack, "z", "ab")
fails("(initial position out of string)", unpack, "b", "a", 3)
fails("9-byte integer does not fit into Lua Integer", unpack, "<i9", ("\1"):rep(9))
