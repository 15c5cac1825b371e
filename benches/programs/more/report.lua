-- Exercises building strings: buffers joined by table.concat, appending with .., padding, format and base 64.
local ROUNDS = 800
local ITEMS = { "sword", "lantern", "rope", "healing potion", "map", "iron key", "bread" }
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function pad(text, width) return text .. string.rep(" ", width - #text) end
local function capitalised(text) return text:sub(1, 1):upper() .. text:sub(2) end

local function with_commas(number)
  local digits, result = tostring(number), ""
  while #digits > 3 do
    result = "," .. digits:sub(-3) .. result
    digits = digits:sub(1, -4)
  end
  return digits .. result
end

local function ledger(round)
  local lines = { ("="):rep(48) }
  for row = 1, 100 do
    local price = row * round * 37
    local cells = {
      string.format("%03d", row),
      pad(capitalised(ITEMS[(row + round) % #ITEMS + 1]), 16),
      with_commas(price),
      string.format("%5.1f%%", price % 1000 / 10),
    }
    lines[#lines + 1] = "| " .. table.concat(cells, " | ") .. " |"
  end
  return table.concat(lines, "\n")
end

local function minimap(round)
  local picture = ""
  for y = 1, 20 do
    for x = 1, 30 do picture = picture .. ((x * y + round) % 7 == 0 and "#" or ".") end
    picture = picture .. "\n"
  end
  return picture
end

local function base64(text)
  local out = {}
  for i = 1, #text - 2, 3 do
    local a, b, c = text:byte(i, i + 2)
    local bits = a * 65536 + b * 256 + c
    for _, unit in ipairs { 262144, 4096, 64, 1 } do
      local digit = math.floor(bits / unit) % 64 + 1
      table.insert(out, DIGITS:sub(digit, digit))
    end
  end
  return table.concat(out)
end

local checksum = 0
for round = 1, ROUNDS do
  local page = ledger(round) .. base64(minimap(round)):reverse():lower()
  for i = 1, #page, 17 do checksum = (checksum * 31 + page:byte(i)) % 1000003 end
end
print(string.format("report %d", checksum))
