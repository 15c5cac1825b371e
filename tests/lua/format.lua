-- string.format.
local check = require "check"
local expect, fails = check.expect, check.fails
local format = string.format

expect(format("%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i", 1, 2, 3, -4, 5, 6, 7, 8.0))("1|    2|3    |-0004|+5| 6|007|8")
expect(format("%x|%X|%#x|%o|%#o|%x|%.0d|", 255, 255, 255, 8, 8, -1, 0))("ff|FF|0xff|10|010|ffffffffffffffff||")
expect(format("%c%c|%3c|%%", 65, 0, 66))("A\0|  B|%")
expect(format("%f|%.0f|%.0f|%.2f|%#.0f|%08.2f|%+.1f", 1.5, 0.5, 1.5, 2.675, 3, -1.5, 0))("1.500000|0|2|2.67|3.|-0001.50|+0.0")
expect(format("%e|%.1E|%.0e", 12345.678, 0.00012, 1e100))("1.234568e+04|1.2E-04|1e+100")
expect(format("%g|%g|%g|%g|%.3g|%#.3g|%G", 100000, 1e6, 0.0001, 0.00001, 999.9, 1, 1e-10))(
  "100000|1e+06|0.0001|1e-05|1e+03|1.00|1E-10")
expect(format("%a|%A|%.1a|%a", 1, 0.75, 1.09375, 0))("0x1p+0|0X1.8P-1|0x1.2p+0|0x0p+0")
expect(format("%5f|%-6g|%05.1f", 1 / 0, -1 / 0, 1 / 0))("  inf|-inf  |  inf")
expect(format("%.17g", 0.1), #format("%99.99f", 1e308))("0.10000000000000001", 409)
expect(format("%s|%5s|%-5s|%.2s|%s|%s|%s", "a\0b", "ab", "ab", "abc", nil, true, 1.0))("a\0b|   ab|ab   |ab|nil|true|1.0")
expect(format("%6s", setmetatable({}, { __tostring = function() return "cart" end })))("  cart")
expect(format("%p", 1), format("%p", format) == format("%p", format), format("%p", {}) == format("%p", format))(
  "(null)", true, false)

expect(format("%q", 'a"\\\n\r\0001\0x'))('"a\\"\\\\\\\n\\13\\0001\\0x"')
for _, value in ipairs { 0.1, -0.0, 1 / 0, -1 / 0, 0 / 0, 5e-324, math.mininteger, 7, true, "\0\1\r\n\127\255" } do
  expect(load("return " .. format("%q", value))())(value)
end

fails("(number has no integer representation)", format, "%d", 1.5)
fails("(number expected, got string)", format, "%d", "one")
fails("(no value)", format, "%s %s", 1)
fails("(string contains zeros)", format, "%5s", "a\0b")
fails("(value has no literal form)", format, "%q", {})
fails("specifier '%q' cannot have modifiers", format, "%5q", 1)
fails("invalid conversion '%y' to 'format'", format, "%y", 1)
fails("invalid conversion specification: '%100d'", format, "%100d", 1)
fails("invalid conversion specification: '%#d'", format, "%#d", 1)
