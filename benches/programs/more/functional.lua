-- Exercises closures: lazy iterator chains, composition, currying and memoisation.
local ROUNDS = 950

local function range(first, last)
  local i = first - 1
  return function()
    if i < last then
      i = i + 1
      return i
    end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    if value ~= nil then return transform(value) end
  end
end

local function filter(source, keep)
  return function()
    for value in source do
      if keep(value) then return value end
    end
  end
end

local function take(source, count)
  return function()
    count = count - 1
    if count >= 0 then return source() end
  end
end

local function reduce(source, total, combine)
  for value in source do total = combine(total, value) end
  return total
end

local function collect(source)
  local list = {}
  for value in source do list[#list + 1] = value end
  return list
end

local function each(list, visit)
  for i, value in ipairs(list) do visit(value, i) end
end

local function compose(f, g) return function(x) return g(f(x)) end end
local function adder(a) return function(b) return a + b end end
local function multiple_of(n) return function(x) return x % n == 0 end end

local function memoise(f)
  local known = {}
  return function(n)
    if known[n] == nil then known[n] = f(n) end
    return known[n]
  end
end

local function account(balance)
  return {
    deposit = function(amount) balance = balance + amount end,
    balance = function() return balance end,
  }
end

local checksum = 0
for round = 1, ROUNDS do
  local squares = map(range(1, 1500), function(x) return x * x end)
  local chosen = take(filter(map(squares, adder(round)), multiple_of(round % 3 + 1)), 700)
  checksum = reduce(chosen, checksum, function(sum, x) return (sum + x) % 1000003 end)

  local steps
  steps = memoise(function(n)
    if n == 1 then return 0 end
    return 1 + steps(n % 2 == 0 and math.floor(n / 2) or 3 * n + 1)
  end)
  each(collect(map(range(1, 250), steps)), function(count, i)
    local savings = account(i)
    savings.deposit(compose(adder(count), adder(round))(1))
    checksum = checksum + savings.balance()
  end)
end
print(string.format("functional %d", checksum))
