-- Calls, varargs, closures, assignment, load and _ENV.
local check = require "check"
local expect, fails = check.expect, check.fails
local function pass(...) return ... end

expect(pass(1, nil, nil))(1, nil, nil)
expect(pass(), pass(1, 2), (pass(3, 4)))(nil, 1, 3)
expect((function(a, b, ...) return b, a, select("#", ...) end)(1))(nil, 1, 0)
expect(select(-2, "a", "b", "c"))("b", "c")
expect(select(4, "a", "b"))()
expect(select("#", pass(table.unpack({}, 1, 5000))))(5000)
expect(pass "text", #pass { 1, 2 }, pass [[long]])("text", 2, "long")
fails("(index out of range)", select, 0)

local function countdown(n, ...)
  if n == 0 then return ... end
  return countdown(n - 1, ...)
end
expect(countdown(300000, "done", nil))("done", nil)

local list, i = { 10, 20 }, 1
i, list[i] = 2, 11
list[1], list[2] = list[2], list[1]
local a, b, c = pass(1, 2), 3
expect(i, list[1], list[2], a, b, c)(2, 20, 11, 1, 3, nil)

-- Every turn of every kind of loop has variables of its own.
local made = {}
for n = 1, 2 do made[#made + 1] = function() n = n + 10 return n end end
for _, n in ipairs { 3, 4 } do made[#made + 1] = function() n = n + 10 return n end end
repeat
  local n = #made + 1
  made[n] = function() n = n + 10 return n end
until n == 6
for n, closure in ipairs(made) do expect(closure(), closure())(n + 10, n + 20) end

local function cell(value) return function() return value end, function(new) value = new end end
local get, set = cell(1)
set(2)
expect(get(), cell(3)())(2, 3)
local escaped
pcall(function()
  local kept = "before"
  escaped = function() return kept end
  kept = "after"
  error()
end)
expect(escaped())("after")

local shop = { stock = { count = 1 } }
function shop.stock:add(more) return self.count + more end
expect(shop.stock:add(2), shop.stock.add({ count = 5 }, 2))(3, 7)

do
  local _ENV = { inner = 1 }
  outer = inner + 1
  expect(_ENV.outer, print)(2, nil)
end
expect(outer, _ENV == _G, _G._G == _G, _VERSION)(nil, true, true, "Lua 5.4")
expect(load("local function get() return x end local old = get() _ENV = { x = 2 } return old, get()", "", "t", { x = 1 })())(1, 2)
expect(load(("return ... + 1"):gmatch("."))(1))(2)
expect(load("return 1", "=name", "b"))(nil, "attempt to load a text chunk (mode is 'b')")
expect(load("x =", "@file.lua"))(nil, "file.lua:1: unexpected symbol near <eof>")
expect(load("x =\n="))(nil, [[[string "x =..."]:2: unexpected symbol near '=']])

-- Functions at the limits: 200 locals, many upvalues and constants, and a long jump.
local names, sums = {}, {}
for n = 1, 200 do names[n] = "v" .. n end
for n = 1, 1000 do sums[n] = ("sum = sum + %d.5"):format(n) end
local locals = "local " .. table.concat(names, ", ") .. " = ... "
expect(load(locals .. "return (function() return " .. table.concat(names, " + ") .. " end)()")(("\2"):rep(200):byte(1, -1)))(400)
expect(load("local sum = 0 for _ = 1, 2 do " .. table.concat(sums, " ") .. " end return sum")())(1002000.0)
expect(check.error_of(locals .. "local more"):match("too many local variables"))("too many local variables")
