-- The parts of the standard library that call back into Lua, or that go through metamethods item by item.
-- The native functions check their arguments before they come here.
local internals = ...
local next_dying, metamethod, bad_argument = internals.next_dying, internals.metamethod, internals.bad_argument
local error, pcall, type, load = error, pcall, type, load
local concat, pack, unpack, tointeger, ult = table.concat, table.pack, table.unpack, math.tointeger, math.ult

local function finalize()
  for object in next_dying do
    pcall(metamethod(object, "__gc"), object)
  end
end

local function to_string(handler, value)
  local text = handler(value)
  if type(text) == "number" then return text .. "" end
  if type(text) ~= "string" then error("'__tostring' must return a string") end
  return text
end

local function index(object, key) return object[key] end

local function next_item(list, position)
  local item = list[position]
  if item == nil then return nil end
  return position, item
end

local function pairs(handler, object)
  local iterator, state, control = handler(object)
  return iterator, state, control
end

local function read_all(reader)
  local pieces = {}
  while true do
    local piece = reader()
    if piece == nil or piece == "" then return concat(pieces) end
    if type(piece) ~= "string" then error("reader function must return a string") end
    pieces[#pieces + 1] = piece
  end
end

local function load_from(reader, name, ...)
  local ok, text = pcall(read_all, reader)
  if not ok then return nil, text end
  return load(text, name or "=(load)", ...)
end

local function length(list)
  return tointeger(#list) or error("object length is not an integer")
end

-- Quicksort on the median of three. It compares and swaps in the reference Lua's order, so ties end up where they do there.
local function sort_range(list, low, high, less, scatter)
  while low < high do
    local first, last = list[low], list[high]
    if less(last, first) then
      first, last = last, first
      list[low] = first
      list[high] = last
    end
    local span = high - low
    if span == 1 then return end
    local middle = (low + high) // 2
    if scatter and span > 100 then middle = low + span // 4 + scatter % (span // 2) end
    local pivot = list[middle]
    if less(pivot, first) then
      list[middle] = first
      list[low] = pivot
      pivot = first
    elseif less(last, pivot) then
      list[middle] = last
      list[high] = pivot
      pivot = last
    end
    if span == 2 then return end

    local left, right, guard = low, high - 1, high - 1
    list[middle] = list[guard]
    list[guard] = pivot
    while true do
      left = left + 1
      local larger = list[left]
      while less(larger, pivot) do
        if left == guard then error("invalid order function for sorting") end
        left = left + 1
        larger = list[left]
      end
      right = right - 1
      local smaller = list[right]
      while less(pivot, smaller) do
        if right < left then error("invalid order function for sorting") end
        right = right - 1
        smaller = list[right]
      end
      if right < left then
        list[guard] = larger
        list[left] = pivot
        break
      end
      list[left] = smaller
      list[right] = larger
    end

    if left - low < high - left then
      if left - low > 1 then sort_range(list, low, left - 1, less, scatter) end
      low = left + 1
    else
      if high - left > 1 then sort_range(list, left + 1, high, less, scatter) end
      high = left - 1
    end
    -- After a lopsided split, stop trusting the middle item.
    if (high - low) // 128 > span - (high - low) then scatter = ((scatter or span) * 69069 + 1) & 0x7fffffff end
  end
end

local function ascending(a, b) return a < b end

local function sort(list, less)
  local count = length(list)
  if count >= 0x7fffffff then bad_argument(1, "sort", "array too big") end
  sort_range(list, 1, count, less or ascending, false)
end

local function concat_items(list, separator, first, last)
  local items = {}
  last = last or length(list)
  for position = first, last do
    local item = list[position]
    items[position] = item
    if item == nil then break end
  end
  return concat(items, separator, first, last)
end

local function insert(list, value, position)
  local free = length(list) + 1
  position = position or free
  if not ult(position - 1, free) and position ~= free then bad_argument(2, "insert", "position out of bounds") end
  if position < free then
    for target = free, position + 1, -1 do list[target] = list[target - 1] end
  end
  list[position] = value
end

local function remove(list, position)
  local count = length(list)
  position = position or count
  if position ~= count and ult(count, position - 1) then bad_argument(2, "remove", "position out of bounds") end
  local removed = list[position]
  while position < count do
    list[position] = list[position + 1]
    position = position + 1
  end
  list[position] = nil
  return removed
end

local function move(source, first, last, start, target)
  if start > last or start <= first or source ~= target then
    for step = 0, last - first do target[start + step] = source[first + step] end
  else
    for step = last - first, 0, -1 do target[start + step] = source[first + step] end
  end
  return target
end

local function unpack_items(list, first, last)
  local items = {}
  last = last or length(list)
  if last >= first and not ult(last - first, 1000000) then error("too many results to unpack") end
  for position = first, last do items[position] = list[position] end
  return unpack(items, first, last)
end

local function extreme(greatest, best, ...)
  local challengers = pack(...)
  for position = 1, challengers.n do
    local challenger = challengers[position]
    if greatest and best < challenger or not greatest and challenger < best then best = challenger end
  end
  return best
end

return finalize, to_string, index, next_item, pairs, load_from,
  sort, concat_items, insert, remove, move, unpack_items, extreme
