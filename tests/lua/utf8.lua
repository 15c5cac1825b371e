-- The utf8 library.
local check = require "check"
local expect, fails = check.expect, check.fails
local text = "aé€🚂"

expect(utf8.char(), utf8.char(97, 0xe9, 0x20ac, 0x1f682), #text)("", text, 10)
expect(utf8.codepoint(text, 1, -1))(97, 0xe9, 0x20ac, 0x1f682)
expect(utf8.codepoint(text, 4))(0x20ac)
expect(utf8.codepoint(text, 4, 3))()
expect(utf8.len(text), utf8.len(text, 4), utf8.len(text, 1, 2), utf8.len(text, 11), utf8.len(""))(4, 2, 2, 0, 0)
expect(utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 0, 6), utf8.offset(text, 5), utf8.offset(text, 6))(
  4, 7, 4, 11, nil)
expect(select(2, text:gsub(utf8.charpattern, "")))(4)

local seen = {}
for position, code in utf8.codes(text) do seen[#seen + 1] = ("%d:%x"):format(position, code) end
expect(table.concat(seen, " "))("1:61 2:e9 4:20ac 7:1f682")

local function walk(...) for _ in utf8.codes(...) do end end
for _, broken in ipairs { "\x80", "\xc0\x80", "\xe2\x82", "\xff", "\u{d800}", "\u{110000}" } do
  expect(utf8.len("ab" .. broken))(nil, 3)
  fails("invalid UTF-8 code", utf8.codepoint, broken)
  fails("invalid UTF-8 code", walk, "ab" .. broken)
end
expect(utf8.len("\u{d800}\u{7fffffff}", 1, -1, true), utf8.codepoint("\u{7fffffff}", 1, 1, true))(2, 0x7fffffff)
fails("(value out of range)", utf8.char, -1)
fails("(out of bounds)", utf8.codepoint, text, 11)
fails("(initial position out of bounds)", utf8.len, text, 12)
fails("initial position is a continuation byte", utf8.offset, text, 1, 3)
