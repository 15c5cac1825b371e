-- Exercises arrays as C programmers use them: indices from 0, a sliding queue, a ring buffer, a sieve and a table of distances.
local ROUNDS, SIZE = 50, 96

local Queue = {}
Queue.__index = Queue

function Queue.new() return setmetatable({ first = 0, last = -1 }, Queue) end
function Queue:is_empty() return self.first > self.last end

function Queue:push(value)
  self.last = self.last + 1
  self[self.last] = value
end

function Queue:pop()
  local value = self[self.first]
  self[self.first] = nil
  self.first = self.first + 1
  return value
end

local function farthest(round)
  local distance = {}
  for i = 0, SIZE * SIZE - 1 do distance[i] = (i * i + round) % 11 == 0 and -2 or -1 end
  local queue, far = Queue.new(), 0
  local function visit(cell, steps)
    if distance[cell] == -1 then
      distance[cell], far = steps, steps
      queue:push(cell)
    end
  end
  distance[0] = -1
  visit(0, 0)
  while not queue:is_empty() do
    local cell = queue:pop()
    local steps = distance[cell] + 1
    if cell % SIZE > 0 then visit(cell - 1, steps) end
    if cell % SIZE < SIZE - 1 then visit(cell + 1, steps) end
    visit(cell - SIZE, steps)
    visit(cell + SIZE, steps)
  end
  return far
end

local function count_primes(limit)
  local composite, count = {}, 0
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function edit_distance(a, b)
  local cost = {}
  for i = 0, #a do cost[i] = { [0] = i } end
  for j = 0, #b do cost[0][j] = j end
  for i = 1, #a do
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      cost[i][j] = math.min(cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change)
    end
  end
  return cost[#a][#b]
end

local function echo(samples)
  local ring, recent, head, total = {}, {}, 0, 0
  for i = 63, 0, -1 do ring[i] = 0 end
  for i = 0, samples - 1 do
    ring[head] = (ring[head] + i) % 256
    table.insert(recent, ring[head])
    if #recent > 16 then total = total + table.remove(recent, 1) end
    head = (head + 1) % 64
  end
  return total
end

local checksum = 0
for round = 1, ROUNDS do
  local edits = edit_distance(("railway"):rep(14) .. round, ("mainline"):rep(13))
  checksum = checksum + farthest(round) + count_primes(30000 + round) + edits + echo(8000)
end
print(string.format("queues %d", checksum))
