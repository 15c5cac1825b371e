-- String literals, and the string functions that take no pattern.
local check = require "check"
local expect, fails = check.expect, check.fails
local most, least = math.maxinteger, math.mininteger

expect("\65\x41\u{41}\0651", '\a\b\f\n\r\t\v\\\"\'')("AAAA1", "\7\8\12\10\13\9\11\92\34\39")
expect("a\z
        b", "a\
b", "\u{20ac}", "\u{7fffffff}")("ab", "a\nb", "\xe2\x82\xac", "\xfd\xbf\xbf\xbf\xbf\xbf")
expect([[
first]], [==[a]]b]=]c]==], --[=[ a ]] comment ]=] [[\n]])("first", "a]]b]=]c", "\\n")
expect(load("return [[\r\na\r\nb\n\rc\rd]]")())("a\nb\nc\nd")

local word = "railway"
expect(word:sub(2, 4), word:sub(-3), word:sub(0), word:sub(8), word:sub(4, 3), word:sub(least, most), word:sub(-20, -7))(
  "ail", "way", word, "", "", word, "r")
expect(word:byte())(114)
expect(word:byte(-2, 100))(97, 121)
expect(word:byte(0))()
expect(string.char(), string.char(0, 255, "65"))("", "\0\255A")
expect(("a\0b"):len(), string.len(123), ("a\0b"):reverse())(3, 3, "b\0a")
expect(("Été 1"):upper(), ("ÉTÉ 1"):lower())("ÉTé 1", "ÉtÉ 1")
expect(("ab"):rep(3), ("ab"):rep(3, "-"), ("ab"):rep(0, "-"), ("ab"):rep(-1), (""):rep(3, "-"))("ababab", "ab-ab-ab", "", "", "--")
expect(#("abc"):rep(5000, "de"), ("abc"):rep(5000, "de"):sub(-9))(24998, "eabcdeabc")
fails("(value out of range)", string.char, 256)
fails("(number has no integer representation)", string.sub, word, 1.5)
fails("resulting string too large", string.rep, "ab", most)

-- Equal strings are equal, and the same key, however they were made and however long they are.
for length = 38, 43 do
  local whole, joined = ("x"):rep(length), ("x"):rep(20) .. ("x"):rep(length - 20)
  expect(whole == joined, ({ [whole] = 1 })[joined], whole < joined, whole <= joined)(true, 1, false, true)
end

-- Appending to a string leaves its other holders alone.
local stem = ("s"):rep(60) .. "!"
local left, right = stem .. "left", stem .. "right"
expect(#stem, left:sub(-5), right:sub(-6), (left .. left):sub(64, 67))(61, "!left", "!right", "ftss")
expect(1 .. "", -1.5 .. "|" .. 2 ^ 53, getmetatable("").__index == string, word.missing)("1", "-1.5|9.007199254741e+15", true, nil)
