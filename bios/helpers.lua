-- The API functions that call back into Lua. Their help is in the API table, with the rest.

local bios = ...
-- A cart may replace any global, so these are taken now.
local all, error, load, setmetatable = all, error, load, setmetatable
local tonumber, tostring, type = tonumber, tostring, type
local concat, pack, floor = table.concat, table.pack, math.floor
local find, gmatch, slice = string.find, string.gmatch, string.sub

local function refuse(name, argument, wanted, value)
  local found = value == nil and "nil" or "a " .. type(value)
  error(name .. ": argument " .. argument .. " must be " .. wanted .. ", but it is " .. found)
end

function foreach(list, action)
  if list ~= nil and type(list) ~= "table" then refuse("foreach", "1 (list)", "a table", list) end
  if action == nil then refuse("foreach", "2 (action)", "a function", action) end
  for item in all(list) do action(item) end
end

local function text_of(name, text)
  if type(text) == "number" then return tostring(text) end
  if type(text) ~= "string" then refuse(name, "1 (text)", "a string", text) end
  return text
end

local function position(value, argument, reach)
  local number = tonumber(value) or refuse("sub", argument, "a number", value)
  if number > -reach and number < reach then return floor(number) end
  return number > 0 and reach or -reach
end

function sub(text, first, last)
  text = text_of("sub", text)
  local reach = #text + 1
  return slice(text, position(first, "2 (first)", reach), last == nil and -1 or position(last, "3 (last)", reach))
end

function split(text, separator, convert)
  text = text_of("split", text)
  if separator == nil then separator = "," elseif separator == "" then separator = 1 end
  local pieces, count = {}, 0
  if type(separator) == "number" then
    local start, held = 1, 0
    for after in gmatch(text, ".[\x80-\xbf]*()") do
      held = held + 1
      if held >= separator or after > #text then
        count = count + 1
        pieces[count], start, held = slice(text, start, after - 1), after, 0
      end
    end
  elseif type(separator) == "string" then
    local start = 1
    repeat
      local first, last = find(text, separator, start, true)
      count = count + 1
      pieces[count] = slice(text, start, (first or 0) - 1)
      start = last and last + 1
    until not start
  else
    refuse("split", "2 (separator)", "a string or a number", separator)
  end
  if convert ~= false then
    for index = 1, count do pieces[index] = tonumber(pieces[index]) or pieces[index] end
  end
  return pieces
end

function trace(...)
  local parts = pack(...)
  for index = 1, parts.n do parts[index] = tostring(parts[index]) end
  bios.log(concat(parts, "\t", 1, parts.n))
end

-- By file, and by each name that a file has been asked for under.
local loaded, by_name, loading = {}, {}, {}

function require(name)
  if by_name[name] ~= nil then return by_name[name] end
  local file, source = bios.find_module(name)
  if loaded[file] == nil then
    if loading[file] then error("require: " .. file .. " is still loading: files cannot require each other in a circle") end
    local built_in = type(source) == "function"
    local chunk, problem = source, nil
    if not built_in then chunk, problem = load(source, "@" .. file) end
    if not chunk then error(problem, 0) end
    loading[file] = true
    local _ <close> = setmetatable({}, { __close = function() loading[file] = nil end })
    local result = chunk(name, built_in and bios or file)
    loaded[file] = result == nil or result
  end
  by_name[name] = loaded[file]
  return loaded[file]
end
