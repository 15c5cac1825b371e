-- Compound assignment and !=.
local check = require "check"
local expect, fails = check.expect, check.fails

for operator, result in pairs { ["+"] = 17, ["-"] = 7, ["*"] = 60, ["/"] = 2.4, ["//"] = 2, ["%"] = 2, ["^"] = 248832.0,
  [".."] = "125", ["&"] = 4, ["|"] = 13, ["<<"] = 384, [">>"] = 0 } do
  local source = [[
    local own, shared, t, key = 12, 12, { 12, field = 12, other = 12 }, "other"
    global = 12
    own @= 5; (function() shared @= 5 end)() global @= 5 t[1] @= 5 t.field @= 5 t[key] @= 5
    return own, shared, global, t[1], t.field, t.other]]
  expect(load((source:gsub("@", { ["@"] = operator })), "=s", "t", {})())(result, result, result, result, result, result)
end

-- The right side is one whole expression.
local x = 10
x -= 2 + 3
x *= false or 2
expect(x)(10)

local write, read = check.diary()
local function traced(name, value)
  write(name)
  return value
end
local watched = setmetatable({}, {
  __index = function() return traced("get", 1) end,
  __newindex = function(_, _, value) write("set " .. value) end,
})
traced("table", watched)[traced("key", "k")] += traced("value", 2)
expect(read())("table key get value set 3")

expect(1 != 2, 1 != 1.0, "a" != "a", not (nil != false))(true, false, false, false)
fails("attempt to perform arithmetic on a nil value (global 'score')", function() score += 1 end)
fails("attempt to concatenate a nil value (field 'name')", function() check.name ..= "!" end)
expect(check.error_of "local n <const> = 1 n += 1")("s:1: attempt to assign to const variable 'n'")
for _, source in ipairs { "a, b += 1, 2", "local a += 1", "f() += 1", "a + = 1", "a = b += 1", "a ~= 1", "a = !b" } do
  expect(source, (load(source)))(source, nil)
end
