-- Constructors, keys, traversal and the table library.
local check = require "check"
local expect, fails = check.expect, check.fails
local concat, unpack, most = table.concat, table.unpack, math.maxinteger
local function three() return 1, 2, 3 end

expect(#{ three() }, #{ three(), three() }, #{ (three()) }, #{ three(), x = 1 }, ({ [1] = "a", "b" })[1])(3, 4, 1, 1, "b")
local long = load("return { " .. ("7, "):rep(400) .. "... }")(three())
expect(#long, long[400], long[403])(403, 7, 3)

local keys = { [1.0] = "one", [2 ^ 53] = "big", [-0.0] = "zero", [0.5] = "half", ["1"] = "text", [false] = "no" }
expect(keys[1], keys[1 << 53], keys[0], keys[0.5], keys["1"], keys[false], keys[0 / 0], keys[nil])(
  "one", "big", "zero", "half", "text", "no", nil, nil)
expect(next({ [3.0] = true }))(3, true)
fails("index is NaN", rawset, {}, 0 / 0, 1)
fails("index is nil", function() keys[nil] = 1 end)
fails("invalid key to 'next'", next, keys, "absent")

-- Filled in any order, and emptied while it is traversed.
for _, step in ipairs { 1, 37, 100 } do
  local mixed, visits = {}, 0
  for i = 1, 100 do mixed[i * step % 101], mixed["k" .. i], mixed[{}] = i, i, i end
  expect(#mixed)(100)
  for key in pairs(mixed) do
    mixed[key], visits = nil, visits + 1
    if visits % 50 == 0 then collectgarbage() end
  end
  expect(visits, next(mixed), #mixed)(300, nil, 0)
end

local function backed(items)
  return setmetatable({}, { __index = items, __newindex = items, __len = function() return #items end })
end

for _, make in ipairs { function(items) return items end, backed } do
  local list = make { "b" }
  table.insert(list, "d")
  table.insert(list, 1, "a")
  table.insert(list, 3, "c")
  table.insert(list, 5, "e")
  expect(concat(list), concat(list, ", ", 2, 3), concat(list, "-", 3, 2))("abcde", "b, c", "")
  expect(table.remove(list), table.remove(list, 1), table.remove(list, 4), unpack(list))("e", "a", nil, "b", "c", "d")
  expect(unpack(list, 0, 1))(nil, "b")
  expect(unpack(table.move(make { 1, 2, 3 }, 1, 3, 2)))(1, 1, 2, 3)
  expect(unpack(table.move(make { 1, 2, 3 }, 2, 3, 1)))(2, 3, 3)
  expect(unpack(table.move(make { 1, 2 }, 1, 2, 2, make { 9 })))(9, 1, 2)
  fails("(position out of bounds)", table.insert, list, 5, "x")
  fails("(position out of bounds)", table.remove, list, 5)
  fails("invalid value (table) at index 2 in table for 'concat'", concat, make { 1, {} })

  local function sorted(items, less)
    table.sort(make(items), less)
    return concat(items, " ")
  end
  expect(sorted { 3, -1, 2 }, sorted { 2.5, 1, -0.5 }, sorted { "b", "B", "ab" }, sorted {})("-1 2 3", "-0.5 1 2.5", "B ab b", "")
  local scrambled, descending = {}, {}
  for i = 1, 210 do scrambled[i], descending[i] = i * 89 % 211, 211 - i end
  expect(sorted(scrambled, function(a, b) return a > b end))(concat(descending, " "))
  fails("invalid order function for sorting", sorted, { 1, 2, 3, 4, 5 }, function() return true end)
  fails("attempt to compare two table values", sorted, { {}, {} })
end

expect(table.remove({}), table.remove({ [0] = "zero" }), concat { 1, 2.5, "x" })(nil, "zero", "12.5x")
expect(table.remove(setmetatable({}, { __index = function(_, key) return key end })))(0)
expect(table.remove(setmetatable({ 5 }, { __index = { 6, 7 } }), 2))(7)
expect(table.pack().n, table.pack(nil, nil).n, unpack({ [most] = "last" }, most, most))(0, 2, "last")
fails("wrong number of arguments to 'insert'", table.insert, {}, 1, 2, 3)
fails("too many results to unpack", unpack, {}, 1, 1e8)
fails("(destination wrap around)", table.move, {}, 1, 2, most)
