-- Integers and floats: operators, comparisons, conversions and numeric loops.
local check = require "check"
local expect, fails = check.expect, check.fails
local most, least, huge, nan = math.maxinteger, math.mininteger, math.huge, 0 / 0

-- Each operation is tried folded, on variables and against a constant on either side, often enough to specialise.
local function operation(left, operator, right, result)
  for _, shape in ipairs { "(L) O (R)", "a O b", "a O (R)", "(L) O b" } do
    local source = "local a, b, r = L, R for _ = 1, 3 do r = " .. shape .. " end return r"
    expect(load((source:gsub("%u", { L = left, O = operator, R = right })))())(result)
  end
end

operation("0x7fffffffffffffff", "+", "1", least)
operation("0x8000000000000000", "-", "1", most)
operation("0x100000001", "*", "0x100000001", 0x200000001)
operation("3", "+", "0.0", 3.0)
operation("-0.0", "+", "0", 0.0)
operation("-0.0", "-", "0.0", -0.0)
operation("6", "/", "3", 2.0)
operation("-1", "/", "0", -huge)
operation("5e-324", "/", "0.5", 1e-323)
operation("2", "^", "10", 1024.0)
operation("-8", "^", "0.5", nan)
operation("-0.0", "^", "0.5", 0.0)
operation("-1e999", "^", "0.5", huge)
operation("-7", "//", "2", -4)
operation("7", "//", "-2", -4)
operation("-7.5", "//", "2", -4.0)
operation("1", "//", "0.0", huge)
operation("0x8000000000000000", "//", "-1", least)
operation("-7", "%", "4", 1)
operation("-7", "%", "3", 2)
operation("7", "%", "-3", -2)
operation("0x8000000000000000", "%", "-1", 0)
operation("-5.5", "%", "2", 0.5)
operation("-4.0", "%", "2", -0.0)
operation("5", "%", "1e999", 5.0)
operation("-5", "%", "1e999", huge)
operation("1e999", "%", "2", nan)
operation("1e300", "%", "7", 1.0)
operation("12", "&", "10.0", 8)
operation("12", "|", "3", 15)
operation("-1", "~", "5", -6)
operation("1", "<<", "63", least)
operation("1", "<<", "64", 0)
operation("8", "<<", "-2", 2)
operation("-1", ">>", "1", most)
operation("-1", ">>", "0x8000000000000000", 0)
operation("'10'", "+", "'0x10'", 26)
operation("'1e1'", "*", "2", 20.0)
operation("1", "..", "2.0", "12.0")

operation("1", "==", "1.0", true)
operation("0.0", "==", "-0.0", true)
operation("9007199254740993", "==", "2^53", false)
operation("9007199254740993", ">", "2^53", true)
operation("0x7fffffffffffffff", "<", "2^63", true)
operation("0x8000000000000000", "<=", "-2^63", true)
operation("0x8000000000000000", "<", "-2^63", false)
operation("3", "<=", "2.5", false)
operation("0/0", "==", "0/0", false)
operation("0/0", ">=", "1", false)
operation("1", "~=", "'1'", true)
operation("'a\\0b'", "<", "'a\\0c'", true)
operation("'Z'", "<", "'a'", true)

expect(-least, -2 ^ 2, 2 ^ -1, 2 ^ 3 ^ 2, ~5 & 7, 1 | 2 ~ 3 & 4 << 1, not 1 == 2)(least, -4.0, 0.5, 512.0, 2, 3, false)
fails("attempt to divide by zero", function() return 1 // 0 end)
fails("attempt to perform 'n%0'", function() return 1 % 0 end)
fails("number has no integer representation", function() return 1.5 | 1 end)
fails("number has no integer representation", function() return 2 ^ 63 | 1 end)

expect(0xff, 0xA.8p1, 1e2, .5, 5., 0xffffffffffffffffff, 9223372036854775808)(255, 21.0, 100.0, 0.5, 5.0, -1, 2.0 ^ 63)
expect(tostring(1e15), tostring(1e14), tostring(-0.0), tostring(0.1), tostring(huge), tostring(least))(
  "1e+15", "1e+14", "-0.0", "0.1", "inf", "-9223372036854775808")
expect(tostring(100 / 3), tostring(123456789012.0), tostring(1e-5))("33.333333333333", "123456789012.0", "1e-05")
expect(tonumber(" \t-0x1p4\n"), tonumber("1e"), tonumber(""), tonumber("1 2"), tonumber("inf"), tonumber("1\0"))(
  -16.0, nil, nil, nil, nil, nil)
expect(tonumber("-9223372036854775808"), tonumber("+.5e+1"), tonumber("0x"), tonumber({}))(least, 5.0, nil, nil)
expect(tonumber("zz", 36), tonumber(" -101 ", 2), tonumber("8", 8), tonumber("1.0", 10))(1295, -5, nil, nil)
fails("(base out of range)", tonumber, "1", 37)
fails("(string expected, got number)", tonumber, 1, 10)

local function counted(first, last, step)
  local seen = {}
  for i = first, last, step do
    seen[#seen + 1] = i
    i = nil
  end
  return table.unpack(seen)
end
expect(counted(1, 2.9, 1))(1, 2)
expect(counted(1, 2, 0.5))(1.0, 1.5, 2.0)
expect(counted(1.0, 2, 1))(1.0, 2.0)
expect(counted(3, 1.5, -1))(3, 2)
expect(counted(1, 0, 1))()
expect(counted(1, nan, 1))()
expect(counted(most - 1, huge, 1))(most - 1, most)
expect(counted(least + 1, -huge, -1))(least + 1, least)
expect(counted(least, most, most))(least, -1, most - 1)
expect(counted(0, least, least))(0, least)
fails("'for' step is zero", counted, 1, 2, 0)
fails("bad 'for' limit (number expected, got table)", counted, 1, {}, 1)
