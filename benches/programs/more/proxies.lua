-- Exercises metamethods that are functions: properties, observers, defaults and read-only views, with a metatable per object.
local ROUNDS = 56000

local function observable(data, on_change)
  return setmetatable({}, {
    __index = function(_, key) return data[key] end,
    __newindex = function(_, key, value)
      local old = data[key]
      data[key] = value
      if old ~= value then on_change(key, value) end
    end,
  })
end

local function read_only(data)
  return setmetatable({}, { __index = data, __newindex = function() error("this table is read-only") end })
end

local function with_default(make)
  return setmetatable({}, {
    __index = function(self, key)
      local value = make(key)
      rawset(self, key, value)
      return value
    end,
  })
end

local function clone(prototype, fields) return setmetatable(fields or {}, { __index = prototype }) end

local function class(getters, setters)
  local methods = {}
  local meta = {
    __index = function(self, key)
      local getter = getters[key]
      if getter then return getter(self) end
      return methods[key]
    end,
    __newindex = function(self, key, value)
      if setters[key] then setters[key](self, value) else rawset(self, key, value) end
    end,
  }
  return setmetatable(methods, { __call = function(_, fields) return setmetatable(fields, meta) end })
end

local Box = class(
  { right = function(box) return box.x + box.w end, area = function(box) return box.w * box.h end },
  { right = function(box, right) box.x = right - box.w end }
)
function Box:grow(by) self.w, self.h = self.w + by, self.h + by end

local creature = { legs = 4, speed = 2 }
function creature:pace() return self.legs * self.speed end
local bird = clone(creature, { legs = 2 })
local rules = read_only { gravity = 3, bonus = 7 }

local checksum, changes = 0, 0
for round = 1, ROUNDS do
  local player = observable({ score = 0, lives = 3 }, function() changes = changes + 1 end)
  local groups = with_default(function() return { count = 0 } end)
  local box, pet = Box { x = round % 50, w = 4, h = 3 }, clone(round % 2 == 0 and bird or creature)
  if round % 3 == 0 then pet.speed = 5 end
  for i = 1, 12 do
    player.score = player.score + rules.bonus * (i % 3)
    groups[i % 4].count = groups[i % 4].count + pet:pace()
    box:grow(1)
    box.right = box.right + rules.gravity
  end
  checksum = (checksum + player.score + groups[1].count + box.area + box.x) % 1000003
end
print(string.format("proxies %d %d", checksum, changes))
