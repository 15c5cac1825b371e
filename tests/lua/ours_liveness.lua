-- A register that the program can no longer read keeps nothing alive, whatever was last stored in it.
local weak = setmetatable({}, { __mode = "v" })
local function survives()
  collectgarbage()
  return weak[1] ~= nil
end
local probe = setmetatable({}, { __add = survives, __index = function() return survives() or rawequal end })

local function after_dropping(use)
  do
    local _, _, _, dropped = 1, 2, 3, {}
    weak[1] = dropped
  end
  if use == "metamethod" then return (probe + 1) end
  if use == "condition" then return survives() and true or false end
  -- The object of a method call is still wanted while `__index` runs.
  return not probe:method(probe)
end

for _ = 1, 3 do
  for _, use in ipairs { "metamethod", "condition", "method" } do assert(after_dropping(use) == false, use) end
end
