-- Exercises a serialiser: a saved game is written as JSON and read back by a recursive descent parser.
local ROUNDS = 130
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n" }
local UNESCAPES = { ['"'] = '"', ["\\"] = "\\", n = "\n" }
local LITERALS = { ["true"] = true, ["false"] = false }

local function encode(value)
  local kind = type(value)
  if kind == "string" then return '"' .. value:gsub('["\\\n]', ESCAPES) .. '"' end
  if kind == "number" then return string.format("%.14g", value) end
  if kind ~= "table" then return tostring(value) end
  local parts = {}
  if #value > 0 then
    for i, item in ipairs(value) do parts[i] = encode(item) end
    return "[" .. table.concat(parts, ", ") .. "]"
  end
  for key in pairs(value) do parts[#parts + 1] = key end
  table.sort(parts)
  for i, key in ipairs(parts) do parts[i] = encode(key) .. ": " .. encode(value[key]) end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function skip_space(text, at) return text:find("%S", at) or #text + 1 end

local function parse_string(text, at)
  local result, from = "", at + 1
  at = from
  while true do
    local byte = text:byte(at)
    if byte == 34 then return result .. text:sub(from, at - 1), at + 1 end
    if byte == 92 then
      result = result .. text:sub(from, at - 1) .. UNESCAPES[text:sub(at + 1, at + 1)]
      at = at + 1
      from = at + 1
    end
    at = at + 1
  end
end

local function parse(text, at)
  at = skip_space(text, at)
  local first = text:sub(at, at)
  if first == '"' then return parse_string(text, at) end
  if first == "[" or first == "{" then
    local result = {}
    repeat
      local key = #result + 1
      if first == "{" then key, at = parse(text, at + 1) end
      result[key], at = parse(text, at + 1)
      at = skip_space(text, at)
    until text:sub(at, at) ~= ","
    return result, at + 1
  end
  local word = text:match("^[%w.+-]+", at)
  local value = LITERALS[word]
  if value == nil then value = assert(tonumber(word), "a value was expected") end
  return value, at + #word
end

local save = { title = 'The "Long" Way\nHome', rooms = {} }
for i = 1, 60 do
  local monsters = {}
  for j = 1, 1 + i % 5 do
    monsters[j] = { kind = "slime " .. j, health = i * j, position = { i * 1.5, j * 0.25 }, asleep = j % 2 == 0 }
  end
  save.rooms[i] = { name = "room\\" .. i, visited = i % 3 == 0, monsters = monsters, exits = { i - 1, i + 1, i + 8 } }
end

local length = 0
for round = 1, ROUNDS do
  save.rooms[round % 60 + 1].gold = round * 125
  local text = encode(save)
  length = length + #text
  save = parse(text, 1)
end
print(string.format("json %d %d", length, #encode(save)))
