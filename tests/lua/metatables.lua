-- Every metamethod, and changes to metatables that hot code has already relied on.
local check = require "check"
local expect, fails = check.expect, check.fails

local meta = {}
local object, other = setmetatable({}, meta), setmetatable({}, meta)
for name, operator in pairs { add = "+", sub = "-", mul = "*", div = "/", mod = "%", pow = "^", idiv = "//", band = "&",
  bor = "|", bxor = "~", shl = "<<", shr = ">>", concat = ".." } do
  meta["__" .. name] = function(left, right) return name .. " " .. type(left) .. " " .. type(right), "dropped" end
  expect(load((("local o = ... return o @ 1, 1.5 @ o, '1' @ o"):gsub("@", { ["@"] = operator })))(object))(
    name .. " table number", name .. " number table", name .. " string table")
end
function meta.__unm() return "negated" end
function meta.__bnot() return "inverted" end
function meta.__len() return "measured" end
function meta.__call(self, ...) return self == object, ... end
expect(-object, ~object, #object, rawlen(object), object(1, nil))("negated", "inverted", "measured", 0, true, 1, nil)
expect("a" .. "b" .. object .. "c" .. "d")("abconcat table string")
local relay = setmetatable({}, { __call = object })
expect(relay(5))(true, relay, 5)

function meta.__eq() return 1 end
function meta.__lt(left) return left == 1 end
function meta.__le() return nil end
expect(object == other, object ~= {}, object == 1, rawequal(object, other))(true, false, false, false)
expect(1 < object, object > 1, object < 1, object <= other)(true, true, false, false)

function meta.__pairs() return ipairs { "only" } end
for key, value in pairs(object) do expect(key, value)(1, "only") end
meta.__name = "Wagon"
expect(tostring(object):match("^Wagon: "))("Wagon: ")
function meta.__tostring() return "a wagon" end
expect(tostring(object))("a wagon")
function meta.__tostring() return {} end
fails("'__tostring' must return a string", tostring, object)
meta.__metatable = "private"
expect(getmetatable(object))("private")
fails("cannot change a protected metatable", setmetatable, object, {})

local store = {}
local front = setmetatable({ own = 1 }, { __index = store, __newindex = store })
front.own, front.new, front[1] = 2, 3, 4
expect(rawget(front, "own"), rawget(front, "new"), store.new, front[1])(2, nil, 3, 4)
front.own = nil
front.own = 5
expect(rawget(front, "own"), store.own)(nil, 5)
local endless = {}
setmetatable(endless, { __index = endless, __newindex = endless })
fails("'__index' chain too long; possible loop", function() return endless.x end)
fails("'__newindex' chain too long; possible loop", function() endless.x = 1 end)

local function hot(read, wanted)
  local misses = 0
  for _ = 1, 300 do misses = misses + (read() == wanted and 0 or 1) end
  if misses > 0 then error(misses .. " reads were stale", 2) end
end

local top = { speed = "top" }
local middle = setmetatable({}, { __index = top })
local class = { __index = middle }
local cart = setmetatable({}, class)
local function speed() return cart.speed end
hot(speed, "top")
top.speed = "changed" hot(speed, "changed")
middle.speed = "middle" hot(speed, "middle")
cart.speed = "own" hot(speed, "own")
cart.speed = nil hot(speed, "middle")
for i = 1, 100 do middle["filler" .. i] = i end
rawset(middle, "speed", "moved") hot(speed, "moved")
middle.speed = nil hot(speed, "changed")
getmetatable(middle).__index = function() return "computed" end hot(speed, "computed")
class.__index = { speed = "swapped" } hot(speed, "swapped")
setmetatable(cart, nil) hot(speed, nil)

local function global() return weather end
hot(global, nil)
weather = "rain" hot(global, "rain")
weather = nil
setmetatable(_G, { __index = { weather = "fog" } }) hot(global, "fog")
setmetatable(_G, nil) hot(global, nil)

local floor, upper = math.floor, string.upper
local function rounded() return math.floor(1.5) .. ("a"):upper() end
hot(rounded, "1A")
math.floor, string.upper = math.ceil, string.lower hot(rounded, "2a")
math.floor, string.upper = floor, upper hot(rounded, "1A")
