-- What the scripts here test with. Those named `ours_*` are about Railcart alone, and the rest pass in Lua 5.4.8 too.
local function show(values)
  local shown = {}
  for i = 1, values.n do
    shown[i] = type(values[i]) == "string" and ("%q"):format(values[i]) or tostring(values[i])
  end
  return "(" .. table.concat(shown, ", ") .. ")"
end

local function same(a, b)
  if a ~= a then return b ~= b end
  return rawequal(a, b) and math.type(a) == math.type(b) and (a ~= 0 or 1 / a == 1 / b)
end

-- `expect(f())(1, 2)`. The number of values counts, and so do a number's subtype and a zero's sign.
local function expect(...)
  local found = table.pack(...)
  return function(...)
    local wanted = table.pack(...)
    for i = 1, math.max(found.n, wanted.n) do
      if found.n ~= wanted.n or not same(found[i], wanted[i]) then
        error("expected " .. show(wanted) .. " but got " .. show(found), 2)
      end
    end
  end
end

-- The call must fail with a message that ends in these words.
local function fails(ending, action, ...)
  local finished, message = pcall(action, ...)
  if finished or type(message) ~= "string" or message:sub(-#ending) ~= ending then
    error(("expected the error %q but got %s"):format(ending, finished and "none" or tostring(message)), 2)
  end
end

-- The whole message with which some source, as the chunk `s`, fails to compile or to run.
local function error_of(source)
  local chunk, message = load(source, "=s")
  if not chunk then return message end
  local finished, problem = pcall(chunk)
  return not finished and problem or nil
end

-- A function that records words, and one that gives those recorded since it last did.
local function diary()
  local words = {}
  local function write(word) words[#words + 1] = tostring(word) end
  return write, function()
    local text = table.concat(words, " ")
    words = {}
    return text
  end
end

return { expect = expect, fails = fails, error_of = error_of, diary = diary }
