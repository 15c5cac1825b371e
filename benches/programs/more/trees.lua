-- Exercises the collector: short-lived binary trees beside a long-lived one, a persistent search tree and linked lists.
local DEPTH, ROUNDS = 14, 23

local function grow(depth)
  if depth == 0 then return {} end
  return { grow(depth - 1), grow(depth - 1) }
end

local function size(tree)
  if not tree[1] then return 1 end
  return 1 + size(tree[1]) + size(tree[2])
end

local function with(node, key)
  if not node then return { key = key } end
  if key < node.key then return { key = node.key, left = with(node.left, key), right = node.right } end
  if key > node.key then return { key = node.key, left = node.left, right = with(node.right, key) } end
  return node
end

local function height(node) return node and 1 + math.max(height(node.left), height(node.right)) or 0 end

local function reversed(list)
  local result
  while list do result, list = { value = list.value, next = result }, list.next end
  return result
end

local function deep_copy(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[key] = deep_copy(item) end
  return copy
end

local old, checksum, seed = grow(DEPTH), 0, 3
for _ = 1, ROUNDS do
  for depth = 4, 12, 4 do
    for _ = 1, 2 ^ (12 - depth) do checksum = checksum + size(grow(depth)) end
  end
  local index, list
  for i = 1, 2500 do
    seed = seed * 16807 % 2147483647
    index, list = with(index, seed % 10000), { value = i, next = list }
  end
  for _ = 1, 5 do list = reversed(list) end
  checksum = checksum + height(deep_copy(index)) + list.value
end
print(string.format("trees %d %d", checksum, size(old)))
