-- Exercises sorting: table.sort on numbers, strings and records, a merge sort, a quicksort and binary search.
local ROUNDS, SIZE = 18, 4000

local seed = 23
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function filled(make)
  local list = {}
  for i = 1, SIZE do list[i] = make(i) end
  return list
end

local function merge_sort(list)
  if #list < 2 then return list end
  local left, right, half = {}, {}, math.floor(#list / 2)
  for i, value in ipairs(list) do table.insert(i <= half and left or right, value) end
  left, right = merge_sort(left), merge_sort(right)
  local merged, i, j = {}, 1, 1
  while i <= #left or j <= #right do
    if j > #right or (i <= #left and left[i] <= right[j]) then
      merged[#merged + 1], i = left[i], i + 1
    else
      merged[#merged + 1], j = right[j], j + 1
    end
  end
  return merged
end

local function quicksort(list, low, high)
  if low >= high then return end
  local pivot, i, j = list[math.floor((low + high) / 2)], low, high
  repeat
    while list[i] < pivot do i = i + 1 end
    while list[j] > pivot do j = j - 1 end
    if i <= j then
      list[i], list[j] = list[j], list[i]
      i, j = i + 1, j - 1
    end
  until i > j
  quicksort(list, low, j)
  quicksort(list, i, high)
end

local function position(list, wanted)
  local low, high = 1, #list
  while low < high do
    local middle = math.floor((low + high) / 2)
    if list[middle] < wanted then low = middle + 1 else high = middle end
  end
  return low
end

local function number() return random(1000000) end
local function fraction() return random(1000000) / 64 end
local function name() return string.char(96 + random(26), 96 + random(26), 96 + random(26)) .. random(999) end

local checksum = 0
for _ = 1, ROUNDS do
  local numbers, fractions, names = filled(number), filled(fraction), filled(name)
  local scores = filled(function(i) return { name = names[i], points = random(200) } end)
  table.sort(numbers)
  table.sort(names)
  table.sort(scores, function(a, b)
    if a.points ~= b.points then return a.points > b.points end
    return a.name < b.name
  end)
  quicksort(fractions, 1, SIZE)
  local merged = merge_sort(filled(number))
  for i = 1, SIZE, 10 do
    local found = position(names, scores[i].name) + position(numbers, merged[i]) + position(fractions, i * 3)
    checksum = (checksum * 7 + found) % 1000003
  end
end
print(string.format("sorting %d", checksum))
