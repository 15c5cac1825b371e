-- Exercises protected calls: validating records with assert, error strings, error objects and xpcall.
local RECORDS = 400000

local Problem = {}
Problem.__index = Problem
Problem.__tostring = function(problem) return problem.field .. " is " .. problem.reason end

local function reject(field, reason) error(setmetatable({ field = field, reason = reason }, Problem)) end

local function check_type(value, wanted, field)
  if type(value) ~= wanted then error(field .. " should be a " .. wanted, 0) end
  return value
end

local function validate(record)
  check_type(record.name, "string", "name")
  local level = check_type(record.level, "number", "level")
  assert(level >= 0, "a level is never negative")
  if level > 90 then reject("level", "too high") end
  return level + record.stats.strength
end

local function try(block)
  local ok, result = pcall(block.run)
  if not ok then result = block.catch(result) end
  if block.finally then block.finally() end
  return result
end

local seed = 5
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n
end

local function make_record()
  local record = { name = "hero", level = random(100) - 3, stats = { strength = random(20) } }
  local fault = random(30)
  if fault == 0 then record.name = nil end
  if fault == 1 then record.level = "high" end
  if fault == 2 then record.stats = nil end
  return record
end

local total, failures, letters, cleanups = 0, 0, 0, 0
local function describe(problem) return type(problem) == "table" and tostring(problem) or "plain" end

for i = 1, RECORDS do
  local record = make_record()
  local ok, result = pcall(validate, record)
  if ok then total = total + result else failures = failures + 1 end
  local fine, message = xpcall(function() return validate(record) end, describe)
  if not fine then letters = letters + #message end
  if i % 4 == 0 then
    total = total + try {
      run = function() return validate(record) end,
      catch = function() return -1 end,
      finally = function() cleanups = cleanups + 1 end,
    }
  end
end
print(string.format("errors %d %d %d %d", total, failures, letters, cleanups))
