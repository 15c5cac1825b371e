-- Exercises tables keyed by objects: an entity-component system with sets, a weak cache and entities that come and go.
local FRAMES = 2800

local seed = 8
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local world = { position = {}, velocity = {}, health = {}, poisoned = {}, target = {} }
local labels = setmetatable({}, { __mode = "k" })
local created, destroyed, checksum = 0, 0, 0

local function spawn(components)
  created = created + 1
  local entity = { id = created }
  for name, component in pairs(components) do world[name][entity] = component end
  return entity
end

local function destroy(entity)
  for _, store in pairs(world) do store[entity] = nil end
  destroyed = destroyed + 1
end

local function query(first, second, system)
  local others = world[second]
  for entity, a in pairs(world[first]) do
    local b = others[entity]
    if b then system(entity, a, b) end
  end
end

local function label(entity)
  labels[entity] = labels[entity] or "unit " .. entity.id
  return labels[entity]
end

local function move(_, velocity, position)
  position.x, position.y = (position.x + velocity.x) % 320, (position.y + velocity.y) % 200
end

local function poison(_, dose, health) health.points = health.points - dose end

local function chase(entity, target, velocity)
  local goal = world.position[target]
  if goal then
    velocity.x = goal.x > world.position[entity].x and 1 or -1
  else
    world.target[entity] = nil
  end
end

local previous
for _ = 1, FRAMES do
  for _ = 1, 6 do
    previous = spawn {
      position = { x = random(320), y = random(200) },
      velocity = random(4) > 1 and { x = random(5) - 3, y = random(5) - 3 } or nil,
      health = { points = 50 + random(150) },
      poisoned = random(2) == 1 and random(3) or nil,
      target = random(3) == 1 and previous or nil,
    }
  end
  query("target", "velocity", chase)
  query("velocity", "position", move)
  query("poisoned", "health", poison)
  local dead = {}
  for entity, health in pairs(world.health) do
    health.points = health.points - 1
    if health.points <= 0 then dead[entity] = true end
    if health.points < 20 then checksum = checksum + #label(entity) end
  end
  for entity in pairs(dead) do
    checksum = checksum + world.position[entity].x
    destroy(entity)
  end
end
print(string.format("components %d %d %d", created, destroyed, checksum))
