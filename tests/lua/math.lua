-- The math library.
local check = require "check"
local expect, fails = check.expect, check.fails
local most, least, huge = math.maxinteger, math.mininteger, math.huge
local function near(found, wanted) return math.abs(found - wanted) < 1e-12 end

expect(math.floor(-2.5), math.floor(3), math.floor("3.7"), math.floor(1e100), math.floor(-0.0))(-3, 3, 3, 1e100, 0)
expect(math.ceil(-2.5), math.ceil(2.1), math.ceil(2 ^ 62), math.ceil(2 ^ 63))(-2, 3, 1 << 62, 2.0 ^ 63)
expect(math.abs(-3), math.abs(-0.0), math.abs(least), math.abs("-2"))(3, 0.0, least, 2.0)
expect(math.max(1, 2.5, 2), math.max(1, 1.0), math.min(1.0, 1), math.min(3), math.max(most, 2 ^ 63))(2.5, 1, 1.0, 3, 2 ^ 63)
expect(math.fmod(-7, 3), math.fmod(7, -3), math.fmod(-7.5, 2), math.fmod(least, -1), math.fmod(1, huge))(-1, 1, -1.5, 0, 1.0)
expect(math.modf(-3.25))(-3, -0.25)
expect(math.modf(huge))(huge, 0.0)
expect(math.tointeger(3.0), math.tointeger(3.5), math.tointeger(2 ^ 63), math.tointeger({}))(3, nil, nil, nil)
expect(math.type(1), math.type(1.0), math.type("1"), math.ult(1, -1), math.ult(-1, 1))("integer", "float", nil, true, false)
expect(math.sqrt(16), math.exp(0), math.log(1), math.log(8, 2), math.log(1000, 10), math.log(0))(4.0, 1.0, 0.0, 3.0, 3.0, -huge)
expect(math.deg(math.pi), math.rad(180), math.atan(0, -1), math.sin(0))(180.0, math.pi, math.pi, 0.0)
assert(near(math.sin(math.pi / 6), 0.5) and near(math.cos(math.pi / 3), 0.5) and near(math.tan(math.pi / 4), 1))
assert(near(math.asin(1), math.pi / 2) and near(math.acos(-1), math.pi) and near(math.atan(1), math.pi / 4))
assert(near(math.log(81, 3), 4) and near(math.exp(1), 2.718281828459045))
fails("(zero)", math.fmod, 1, 0)
fails("(number expected, got no value)", math.floor)
fails("(number expected, got string)", math.sqrt, "four")
fails("(value expected)", math.type)

-- A seed gives the reference's numbers.
math.randomseed(1984)
local first = { math.random(1000), math.random(-5, 5), math.random(0), math.random() }
expect(table.unpack(first))(523, -2, -111258490699073600, 0x1.278d5c4e5cf45p-1)
local seen = {}
for _ = 1, 200 do
  local fraction = math.random()
  assert(fraction >= 0 and fraction < 1)
  seen[math.random(3, 6)] = true
end
expect(seen[2], seen[3], seen[4], seen[5], seen[6], seen[7])(nil, true, true, true, true, nil)
expect(math.random(most, most), math.type(math.random(least, most)))(most, "integer")
fails("(interval is empty)", math.random, 2, 1)
fails("wrong number of arguments", math.random, 1, 2, 3)
