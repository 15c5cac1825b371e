-- Variables marked <close> and <const>.
local check = require "check"
local expect, fails = check.expect, check.fails
local write, read = check.diary()

local function resource(name, action)
  return setmetatable({}, { __close = function(_, problem)
    write(problem and name .. ":" .. problem or name)
    if action then action(name, 0) end
  end })
end

do
  local a <close>, plain = resource "a", 1
  local nothing <close> = nil
  local b <close> = resource "b"
  write(plain)
end
expect(read())("1 b a")

for i = 1, 3 do
  local turn <close> = resource("turn" .. i)
  if i == 1 then goto continue end
  if i == 2 then break end
  ::continue::
end
expect(read())("turn1 turn2")

local function returning(...)
  local a <close> = resource "a"
  return (function(...) write "call" return ... end)(...)
end
expect(returning(1, nil, 3))(1, nil, 3)
expect(read())("call a")

for _ in next, { 1, 2 }, nil, resource "loop" do write "body" end
for _ in next, { 1, 2 }, nil, resource "broken" do break end
expect(read())("body body loop broken")

-- An error reaches each handler, and a handler's own error replaces it.
expect(pcall(function()
  local a <close> = resource "a"
  local b <close> = resource("b", error)
  local c <close> = resource "c"
  error("first", 0)
end))(false, "b")
expect(read())("c:first b:first a:b")
expect(xpcall(function()
  local a <close> = resource "a"
  error("low", 0)
end, string.upper))(false, "LOW")
expect(read())("a:LOW")

local thread = coroutine.create(function()
  local a <close> = resource "a"
  local b <close> = resource("b", error)
  coroutine.yield()
end)
coroutine.resume(thread)
expect(coroutine.close(thread))(false, "b")
expect(read(), coroutine.status(thread), coroutine.close(thread))("b a:b", "dead", true)

-- A coroutine that fails keeps its variables until it is closed. A wrapped one closes them at once.
local function failing()
  local a <close> = resource "a"
  error("oops", 0)
end
thread = coroutine.create(failing)
coroutine.resume(thread)
expect(read(), coroutine.close(thread))("", false, "oops")
expect(read(), pcall(coroutine.wrap(failing)))("a:oops", false, "oops")
expect(read())("a:oops")

local step = coroutine.wrap(function()
  local a <close> = resource("a", coroutine.yield)
  return pcall(function()
    local b <close> = resource("b", coroutine.yield)
    error("inner", 0)
  end)
end)
expect(step(), step(), step())("b", "a", false, "inner")
expect(read())("b:inner a")

fails("variable 'x' got a non-closable value", function() local x <close> = {} end)
expect(check.error_of "local x <const> = 1; x = 2")("s:1: attempt to assign to const variable 'x'")
expect(check.error_of "local x <close> = nil; return function() x = 2 end")("s:1: attempt to assign to const variable 'x'")
expect(check.error_of "local x <fixed> = 1")("s:1: unknown attribute 'fixed'")
expect(check.error_of "local x <close>, y <close>")("s:1: multiple to-be-closed variables in local list")

-- A wrapped coroutine that is dying of an error cannot yield from what it closes.
local _, dying = pcall(coroutine.wrap(function()
  local _ <close> = setmetatable({}, { __close = function() coroutine.yield() end })
  error("first")
end))
assert(dying:find("attempt to yield across a C-call boundary", 1, true), dying)
