-- Exercises pattern matching: reading a log, a settings file, templates and markup.
local ROUNDS = 190
local LEVELS = { "INFO", "WARN", "ERROR", "DEBUG" }
local NAMES = { "ada", "brunel", "casey_jones", "dot" }

local log, settings = {}, {}
for i = 1, 300 do
  log[i] = string.format("1984-%02d-%02d 12:%02d [%s]   user=%s moved to (%d, (%d)) with *%d* coins  ",
    i % 12 + 1, i % 28 + 1, i % 60, LEVELS[i % 4 + 1], NAMES[i % 7 % 4 + 1], i * 3, -i, i * i)
  settings[i] = i % 10 == 1 and "[section" .. i .. "]" or "  option_" .. i .. " = value " .. i .. " ; a remark"
end
log, settings = table.concat(log, "\n"), table.concat(settings, "\n")

local function trim(text) return text:match("^%s*(.-)%s*$") end

local function split(text, separator)
  local fields = {}
  for field in text:gmatch("[^" .. separator .. "]+") do fields[#fields + 1] = field end
  return fields
end

local function read_log()
  local total = 0
  for _, line in ipairs(split(log, "\n")) do
    local year, month, day, level, rest = line:match("^(%d+)%-(%d+)%-(%d+) [%d:]+ %[(%u+)%](.*)")
    total = total + tonumber(year) + tonumber(month) * tonumber(day) + #level + #trim(rest)
    if line:find("casey", 1, true) then total = total + #line:match("%b()") end
    for number in rest:gmatch("%-?%d+") do total = total + tonumber(number) end
  end
  return total
end

local function read_settings()
  local sections, current, count = {}, nil, 0
  for line in settings:gmatch("[^\r\n]+") do
    line = line:gsub("%s*;.*$", "")
    local name = line:match("^%[(%w+)%]$")
    if name then
      current = {}
      sections[name] = current
    else
      local key, value = line:match("^%s*([%w_]+)%s*=%s*(.+)$")
      current[key], count = value, count + #value
    end
  end
  return count
end

local function render(round)
  local page = ("Dear ${name}, you owe ${debt} coins to ${lender}. "):rep(40)
  page = page:gsub("%${(%w+)}", { name = NAMES[round % 4 + 1], debt = round, lender = "the guild" })
  page = page:gsub("%f[%a](%l)(%l*)", function(first, rest) return first:upper() .. rest end)
  local marked, count = log:gsub("%*(.-)%*", "<b>%1</b>")
  return #page + #marked + count
end

local checksum = 0
for round = 1, ROUNDS do checksum = (checksum + read_log() + read_settings() + render(round)) % 1000003 end
print(string.format("patterns %d", checksum))
