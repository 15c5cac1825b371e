-- Raising and catching errors, and their wording.
local check = require "check"
local expect, fails = check.expect, check.fails
local error_of = check.error_of

for source, message in pairs {
  ["missing()"] = "attempt to call a nil value (global 'missing')",
  ["local f = 1; f()"] = "attempt to call a number value (local 'f')",
  ["local t = {} t.run()"] = "attempt to call a nil value (field 'run')",
  ["local t = {} t:run()"] = "attempt to call a nil value (method 'run')",
  ["local t = {} t.a.b = 1"] = "attempt to index a nil value (field 'a')",
  ["local t = {} return t[1].b"] = "attempt to index a nil value (field 'integer index')",
  ["local u; (function() return u.x end)()"] = "attempt to index a nil value (upvalue 'u')",
  ["local u; (function() u = true end)() return u.x"] = "attempt to index a boolean value (local 'u')",
  ["return (function() end)().x"] = "attempt to index a nil value",
  ["local a, b = 1, {} return a + b"] = "attempt to perform arithmetic on a table value (local 'b')",
  ["return -missing"] = "attempt to perform arithmetic on a nil value (global 'missing')",
  ["return 'one' + 1"] = "attempt to add a 'string' with a 'number'",
  ["local x = 1.5 return x & 1"] = "number (local 'x') has no integer representation",
  ["local x = true return 1 << x"] = "attempt to perform bitwise operation on a boolean value (local 'x')",
  ["local t = {} return 'a' .. t.name .. 'b'"] = "attempt to concatenate a nil value (field 'name')",
  ["return #math.pi"] = "attempt to get length of a number value (field 'pi')",
  ["return 1 < '2'"] = "attempt to compare number with string",
  ["return missing > 1"] = "attempt to compare number with nil",
  ["return {} <= {}"] = "attempt to compare two table values",
  ["return setmetatable({}, { __name = 'Wagon' }) < 1"] = "attempt to compare Wagon with number",
  ["return setmetatable({}, { __add = 1 }) + 1"] = "attempt to call a number value (metamethod 'add')",
  ["for _ in 5 do end"] = "attempt to call a number value (for iterator 'for iterator')",
  ["for i = 'a', 2 do end"] = "bad 'for' initial value (number expected, got string)",
  ["for _ in pairs(nil) do end"] = "bad argument #1 to 'for iterator' (table expected, got nil)",
  ["ipairs()"] = "bad argument #1 to 'ipairs' (value expected)",
  ["('x'):rep({})"] = "bad argument #1 to 'rep' (number expected, got table)",
  ["string.rep('x', {})"] = "bad argument #2 to 'rep' (number expected, got table)",
  ["local t = { rep = string.rep } t:rep(1)"] = "calling 'rep' on bad self (string expected, got table)",
  ["local round = math.floor round()"] = "bad argument #1 to 'round' (number expected, got no value)",
  ["setmetatable({}, 1)"] = "bad argument #2 to 'setmetatable' (nil or table expected, got number)",

  ["x = = 1"] = "unexpected symbol near '='",
  ["x"] = "syntax error near <eof>",
  ["f() = 1"] = "syntax error near '='",
  ["if x print(x) end"] = "'then' expected near 'print'",
  ["for i 1, 2 do end"] = "'=' or 'in' expected near '1'",
  ["local 1"] = "<name> expected near '1'",
  ["return 1 x = 2"] = "<eof> expected near 'x'",
  ["x = 'open"] = "unfinished string near <eof>",
  ["x = '\\q'"] = "invalid escape sequence near ''\\q'",
  ["x = '\\256'"] = "decimal escape too large near ''\\256''",
  ["x = 1.2.3"] = "malformed number near '1.2.3'",
  ["x = [[open"] = "unfinished long string (starting at line 1) near <eof>",
  ["function f() return ... end"] = "cannot use '...' outside a vararg function near '...'",
} do
  expect(source, error_of(source))(source, "s:1: " .. message)
end

expect(error_of "while true do\n\nx = 1")("s:3: 'end' expected (to close 'while' at line 1) near <eof>")
expect(error_of "local a = 1\r\nlocal b = a\r\n  +\r\n  {}")("s:3: attempt to perform arithmetic on a table value")
expect(error_of "local function f() error('mine', 2) end\n\nf()")("s:3: mine")
expect(error_of "\nerror('here')", error_of "error('bare', 0)", error_of "error(42)")("s:2: here", "bare", 42)
expect(pcall(error))(false, nil)
expect(pcall(assert, 1, 2))(true, 1, 2)
expect(pcall(assert, false, check))(false, check)
fails("assertion failed!", assert, nil)
fails("bad argument #1 to 'string.rep' (string expected, got no value)", string.rep)

expect(xpcall(math.max, error, 1, 2))(true, 2)
expect(xpcall(error, function(problem) return problem + 1, "dropped" end, 1))(false, 2)
local _, trace = xpcall(load("local function inner() error('deep') end\ninner()", "=s"), debug.traceback)
assert(trace:find("^s:1: deep\nstack traceback:\n.*s:1: in local 'inner'\n\ts:2: in main chunk"), trace)
expect(debug.traceback(check))(check)

local function bottomless() return 1 + bottomless() end
fails("stack overflow", bottomless)
expect(xpcall(bottomless, function() return "handled" end))(false, "handled")
expect((xpcall(error, error)))(false)
