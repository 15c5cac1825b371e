-- What `debug` can reach must leave the VM whole.
local check = require "check"
local expect, fails = check.expect, check.fails

-- A to-be-closed variable is closed whatever it has been set to, and is then forgotten.
local function spoil()
  local variable <close> = setmetatable({}, { __close = error })
  expect(debug.setlocal(1, 1, nil))("variable")
end
fails("attempt to call a nil value (metamethod 'close')", spoil)
fails("later", function()
  pcall(spoil)
  for key in pairs { 1, 2, 3 } do assert(key < 3, "later") end
end)

-- A finalizer that runs just as a scope ends may or may not find that scope's variables.
local has_run = false
local function meddle()
  has_run = true
  for level = 2, 4 do
    if debug.getinfo(level) and debug.getlocal(level, 1) == "passing" then debug.setlocal(level, 1, 12345678) end
  end
end
local function arm() setmetatable({}, { __gc = meddle }) end
local function interrupted()
  collectgarbage("stop")
  arm()
  do
    local passing = 1
    collectgarbage()
  end
  collectgarbage("restart")
  return "whole"
end
expect(interrupted(), has_run)("whole", true)
