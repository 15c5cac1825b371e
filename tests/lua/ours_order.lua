-- What the reference leaves open and Railcart fixes: the order of pairs, and the text of objects and NaN.
local check = require "check"
local expect, fails = check.expect, check.fails

local function keys(object)
  local found, stepped = {}, {}
  for key in pairs(object) do found[#found + 1] = type(key) == "table" and key.name or tostring(key) end
  local key = next(object)
  while key ~= nil do stepped[#stepped + 1], key = type(key) == "table" and key.name or tostring(key), next(object, key) end
  expect(table.concat(stepped, " "))(table.concat(found, " "))
  return table.concat(found, " ")
end

-- The list from 1 upward, then 0, then the other keys in the order they were added.
expect(keys { z = 1, "a", y = 2, "b", x = 3 })("1 2 z y x")
expect(keys { name = 1, [0] = 0, 1, 2 })("1 2 0 name")
local mixed = {}
for _, key in ipairs { "word", -5, { name = "object" }, 2.5, true, 1000, "last" } do mixed[key] = 1 end
expect(keys(mixed))("word -5 object 2.5 true 1000 last")
mixed[2.5], mixed.word = nil, 2
expect(keys(mixed))("word -5 object true 1000 last")

local many, added = {}, {}
for i = 1, 300 do
  added[i] = "key" .. i * 7919 % 1009
  many[added[i]] = i
  if i % 100 == 0 then collectgarbage() end
end
expect(keys(many))(table.concat(added, " "))

-- An object is known by its number in the order of creation, never by where it is.
local function number_of(object) return tonumber(tostring(object):match("0x%x+")) end
local first, second = {}, {}
expect(number_of(second) - number_of(first))(1)
local nan = 0 / 0
expect(tostring(nan), ("%f"):format(nan), ("d"):pack(nan))(tostring(-nan), ("%f"):format(-nan), ("d"):pack(-nan))
fails("attempt to load a binary chunk (mode is 't')", assert, load("\27Lua"))
