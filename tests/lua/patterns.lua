-- find, match, gmatch and gsub.
local check = require "check"
local expect, fails = check.expect, check.fails

expect(("a.b.c"):find(".", 3, true))(4, 4)
expect(("abc"):find("b()"))(2, 2, 3)
expect(("abc"):find("", 4))(4, 3)
expect(("abc"):find("", 5))(nil)
expect(("abcabc"):find("^a", -3))(4, 4)
expect(("a\0b"):find("%z"))(2, 2)
expect(("a+b"):find("+"))(2, 2)

local sample = "Az9 _\t~\1\200fF"
for class, members in pairs { a = "AzfF", d = "9", l = "zf", u = "AF", s = " \t", p = "_~", c = "\t\1", x = "A9fF",
  w = "Az9fF", g = "Az9_~fF" } do
  expect((sample:gsub("%" .. class:upper(), "")), (sample:gsub("[^%" .. class .. "]", "")))(members, members)
end
expect(("x]-^y"):match("[]^-]+"), ("b-a"):match("[a%-b]+"), ("abcd"):match("[^a-b]+"), ("a$b^"):match("a$b^"))(
  "]-^", "b-a", "cd", "a$b^")
expect(("<a><b>"):match("<(.*)>"), ("<a><b>"):match("<(.-)>"), ("ab"):match("a?a?b"), ("aab"):match("^a+ab$"))(
  "a><b", "a", "ab", "aab")
expect(("key = value"):match("((%w+) = (%w+))()"))("key = value", "key", "value", 12)
expect(([[say "it's" now]]):match("([\"'])(.-)%1"))('"', "it's")
expect(("f(a(b)c) (d"):match("%b()"), ("(("):match("%b()"), ("'a' 'b'"):match("%b''"))("(a(b)c)", nil, "'a'")
expect(("cart carts scart"):gsub("%f[%w]cart%f[%W]", "X"))("X carts scart", 1)
expect(("end"):find("%f[%z]"))(4, 3)

local function matches(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = first .. (second or "") end
  return table.concat(found, "|")
end
expect(matches("a=1, b=2", "(%w)=(%w)"), matches("a,,b", "[^,]*"), matches("abc", "()"))("a1|b2", "a||b", "1|2|3|4")
expect(matches("one two three", "%a+", 6), matches("^a^a", "^a"), matches("abc", ".", 10))("wo|three", "^a|^a", "")
local iterator = ("ab"):gmatch(".")
expect(iterator(), iterator(), iterator())("a", "b")

expect(("abc"):gsub("", "-"))("-a-b-c-", 4)
expect(("a b"):gsub("%w*", "x"))("x x", 2)
expect(("aaa"):gsub("^a", "b"))("baa", 1)
expect(("aaa"):gsub("a", 1, 2))("11a", 2)
expect(("aaa"):gsub("a", "b", 0))("aaa", 0)
expect(("ab"):gsub("(a)(b)()", "%2%1%0%%%3"))("baab%3", 1)
expect(("abc"):gsub(".", { a = 1, b = false }))("1bc", 3)
expect(("abc"):gsub(".", setmetatable({}, { __index = function(_, key) return key:upper() end })))("ABC", 3)
expect(("a1b2"):gsub("(%a)(%d)", function(letter, digit) return digit == "2" and letter:rep(3) or nil end))("a1bbb", 2)
expect(("ab cd"):gsub("%a+", function(word) return (word:gsub(".", function(c) return c .. c end)) end))("aabb ccdd", 2)
-- An error in one replacement leaves the search around it able to go on.
expect(("ab"):gsub(".", function(c) return tostring(pcall(string.gsub, c, ".", error)) end))("falsefalse", 2)

fails("malformed pattern (ends with '%')", string.match, "a", "a%")
fails("malformed pattern (missing ']')", string.match, "a", "[a")
fails("malformed pattern (missing arguments to '%b')", string.match, "a", "%b(")
fails("missing '[' after '%f' in pattern", string.match, "a", "%fa")
fails("unfinished capture", string.match, "a", "(a")
fails("invalid pattern capture", string.match, "a", "a)")
fails("invalid capture index %2", string.match, "aa", "(a)%2")
fails("too many captures", string.match, "a", ("()"):rep(33))
fails("invalid capture index %2", string.gsub, "a", "a", "%2")
fails("invalid use of '%' in replacement string", string.gsub, "a", "a", "%a")
fails("invalid replacement value (a table)", string.gsub, "a", "a", { a = {} })
fails("(string/function/table expected, got boolean)", string.gsub, "a", "a", true)
