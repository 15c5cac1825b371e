-- Coroutines, and yields across pcall, metamethods and iterators.
local check = require "check"
local expect, fails = check.expect, check.fails
local create, resume, status, wrap, yield =
  coroutine.create, coroutine.resume, coroutine.status, coroutine.wrap, coroutine.yield

local main, is_main = coroutine.running()
local thread
thread = create(function(...)
  expect(status(thread), status(main), coroutine.isyieldable(), coroutine.running())("running", "normal", true, thread, false)
  expect(resume(thread))(false, "cannot resume non-suspended coroutine")
  fails("cannot close a running coroutine", coroutine.close, thread)
  return "end", yield(...)
end)
expect(is_main, coroutine.isyieldable(), status(thread))(true, false, "suspended")
expect(resume(thread, 1, nil))(true, 1, nil)
expect(resume(thread, nil, 2))(true, "end", nil, 2)
expect(status(thread), resume(thread))("dead", false, "cannot resume dead coroutine")
fails("attempt to yield from outside a coroutine", yield)
expect(wrap(yield)(1, 2))(1, 2)
expect(select("#", wrap(function(...) yield(...) end)(table.unpack({}, 1, 3000))))(3000)

local problem = {}
expect(resume(create(error), problem))(false, problem)
local failing = wrap(function() error(problem) end)
expect(pcall(failing))(false, problem)
fails("cannot resume dead coroutine", failing)

local function leaves(tree)
  if type(tree) ~= "table" then return yield(tree) end
  for _, branch in ipairs(tree) do
    for leaf in wrap(function() leaves(branch) end) do yield(leaf) end
  end
end
local found = ""
for leaf in wrap(function() leaves { "a", { "b", { "c" } }, "d" } end) do found = found .. leaf end
expect(found)("abcd")

-- Answers each yield with its value doubled. Gives the number of yields and then the results.
local function answered(body)
  local runner, count = create(body), 0
  local function continue(finished, ...)
    assert(finished, ...)
    if status(runner) == "dead" then return count, ... end
    count = count + 1
    return continue(resume(runner, ... and ... * 2))
  end
  return continue(resume(runner))
end

expect(answered(function() return pcall(pcall, yield, 1) end))(1, true, true, 2)
expect(answered(function() return pcall(function() error(yield(1) + yield(2)) end) end))(2, false, 6)
expect(answered(function() return xpcall(function() error(yield(1)) end, math.sqrt) end))(1, false, 2 ^ 0.5)
expect(answered(function()
  local sum = 0
  for i in function(_, last) if last < 8 then return yield(last) end end, nil, 1 do sum = sum + i end
  return sum
end))(3, 14)

local meta = {}
for _, name in ipairs { "add", "mod", "shl", "unm", "bnot", "len", "concat", "index", "call" } do
  meta["__" .. name] = function() return yield(#name) end
end
function meta.__lt() return yield(1) end
function meta.__le() return yield(false) end
function meta.__eq() return yield(1) end
function meta.__newindex(object, key, value) rawset(object, key, yield(value)) end
function meta.__pairs() return next, { yield(4) } end
local a, b = setmetatable({}, meta), setmetatable({}, meta)
expect(answered(function() return a + 1, 1 % a, a << b, -a, ~a, #a, a.x, a[1], a() end))(9, 6, 6, 6, 6, 8, 6, 10, 10, 8)
expect(answered(function() return "<" .. a .. "-" .. b .. ">" end))(2, "<12")
expect(answered(function() return a < b, a >= b, a ~= b, a > 1 and "yes", a <= 1 or "no" end))(5, true, false, false, "yes", "no")
expect(answered(function()
  a.field = 5
  for _, value in pairs(a) do return a.field, value end
end))(2, 10, 8)

fails("attempt to yield across a C-call boundary", wrap(function() table.sort({ 1, 2 }, yield) end))
fails("attempt to yield across a C-call boundary", wrap(function() ("a"):gsub(".", yield) end))
fails("attempt to yield across a C-call boundary", wrap(function() return "1" + a end))
fails("attempt to yield across a C-call boundary", wrap(function() for _ in ipairs(a) do end end))

-- A suspended coroutine shares its variables with closures, and they outlive it.
local bump, peek
local holder = wrap(function()
  local count = 0
  bump, peek = function() count = count + 1 end, function() return count end
  while true do yield(count) end
end)
holder()
bump()
expect(holder())(1)
holder = nil
collectgarbage()
bump()
expect(peek())(2)
