-- Exercises varargs and multiple results: an event emitter, partial application, select, pack and unpack.
local ROUNDS = 230000
local unpack = table.unpack or unpack
local pack = table.pack or function(...) return { n = select("#", ...), ... } end

local Emitter = {}
Emitter.__index = Emitter

function Emitter:on(name, listener)
  self.listeners[name] = self.listeners[name] or {}
  table.insert(self.listeners[name], listener)
end

function Emitter:emit(name, ...)
  for _, listener in ipairs(self.listeners[name]) do listener(...) end
end

local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + (select(i, ...) or 0) end
  return total
end

local function largest(...)
  local best = -math.huge
  for _, value in ipairs({ ... }) do best = math.max(best, value) end
  return best
end

local function doubled(first, ...)
  if first then return first * 2, doubled(...) end
end

local function partial(f, ...)
  local bound = pack(...)
  return function(last) return f(last, unpack(bound, 1, bound.n)) end
end

local function divide(a, b) return math.floor(a / b), a % b end
local function bounds(x, y, w, h) return x, y, x + w, y + h end

local function counted(f)
  local calls = 0
  return function(...)
    calls = calls + 1
    return f(...)
  end, function() return calls end
end

local checksum = 0
local bus = setmetatable({ listeners = {} }, Emitter)
local counted_sum, calls = counted(sum)
bus:on("move", function(x, y) checksum = checksum + x - y end)
bus:on("move", function(...) checksum = checksum + counted_sum(...) end)
bus:on("hit", function(_, ...) checksum = checksum + largest(...) end)

for i = 1, ROUNDS do
  bus:emit("move", divide(i, 37))
  bus:emit("hit", "player", bounds(i % 320, i % 200, 8, 16))
  checksum = (checksum + counted_sum(doubled(i, 2, 3, 4)) + partial(sum, i, nil, 5)(1)) % 1000003
end
print(string.format("varargs %d %d", checksum, calls()))
