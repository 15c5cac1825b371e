-- Weak tables, ephemerons, finalizers and collectgarbage.
local check = require "check"
local expect, fails = check.expect, check.fails
local write, read = check.diary()

local function count(object)
  local total = 0
  for _ in pairs(object) do total = total + 1 end
  return total
end

-- What is made in a coroutine is left in no register of ours.
local function then_collect(action)
  coroutine.wrap(action)()
  collectgarbage()
end

local kept, long = {}, ("long"):rep(20)
local values, keys, both = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "kv" })
then_collect(function()
  values[1], values[2], values.field, values[{}], values.text = {}, kept, function() return kept end, 1, long .. "!"
  keys[{}], keys[kept], keys[long .. "!"], keys[1], keys[coroutine.create(print)] = 1, {}, 2, {}, 3
  both[{}], both[kept], both.a, both.b = kept, {}, kept, print
end)
expect(count(values), values[1], values[2], values.field, values.text)(3, nil, kept, nil, long .. "!")
expect(count(keys), type(keys[kept]), keys[long .. "!"], count(both))(3, "table", 2, 2)

-- A value keeps its own key alive only if something else does.
local chain, head = setmetatable({}, { __mode = "k" }), nil
then_collect(function()
  for _ = 1, 30 do
    local link = {}
    chain[link], head = { head, link }, link
  end
end)
expect(count(chain))(30)
then_collect(function() head = nil end)
expect(count(chain))(0)

local late = setmetatable({}, {})
then_collect(function() late.x = {} end)
expect(count(late))(1)
then_collect(function() getmetatable(late).__mode = "v" end)
expect(count(late))(0)

local function mortal(name, action)
  return setmetatable({ name = name }, { __gc = function(object)
    write(object.name)
    if action then action(object) end
  end })
end
then_collect(function() kept.group = { mortal "a", mortal("b", error), mortal "c" } end)
expect(read())("")
then_collect(function() kept.group = nil end)
expect(read())("c b a")

-- Only a metatable that has `__gc` when it is set counts.
then_collect(function() getmetatable(setmetatable({}, {})).__gc = write end)
expect(read())("")

local revived
then_collect(function()
  local object = mortal("phoenix", function(self)
    revived = self
    write(values.phoenix)
    write(keys[self])
  end)
  values.phoenix, keys[object] = object, "noted"
end)
expect(read(), revived.name)("phoenix nil noted", "phoenix")
then_collect(function() revived = nil end)
expect(read())("")

local lives = 3
then_collect(function()
  mortal("cat", function(self)
    lives = lives - 1
    if lives > 0 then setmetatable(self, getmetatable(self)) end
  end)
end)
for _ = 1, 4 do collectgarbage() end
expect(read())("cat cat cat")

-- Making garbage is enough to bring a collection.
coroutine.wrap(function() mortal "unasked" end)()
repeat local _ = long:rep(100) until read() == "unasked"

local before = collectgarbage("count")
then_collect(function() kept.big = long:rep(10000) end)
assert(collectgarbage("count") > before + 700)
then_collect(function() kept.big = nil end)
assert(collectgarbage("count") < before + 100)
expect(collectgarbage("stop"), collectgarbage("isrunning"), collectgarbage("restart"), collectgarbage("isrunning"))(0, false, 0, true)
collectgarbage("incremental")
expect(collectgarbage("generational"), collectgarbage("incremental"))("incremental", "generational")
fails("(invalid option 'sweep')", collectgarbage, "sweep")
