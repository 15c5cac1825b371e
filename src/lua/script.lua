-- `io`, `os`, `package`, `require`, `loadfile` and `dofile` for plain scripts, built on the few native functions given.
local write, flush, read_line, read_file, clock, time, exit, file_metatable, stdin, stdout, stderr = ...
local error, load, select, tonumber, type = error, load, select, tonumber, type
local concat, gmatch, gsub = table.concat, string.gmatch, string.gsub

local function read(format)
  format = gsub(format or "l", "^%*", "")
  if format == "a" or format == "all" then
    local lines = {}
    for line in read_line do lines[#lines + 1] = line end
    return concat(lines)
  end
  local line = read_line()
  if line == nil or format == "L" then return line end
  if format == "n" or format == "number" then return tonumber(line) end
  if format ~= "l" and format ~= "line" then error("bad argument #1 to 'read' (invalid format)") end
  return (gsub(line, "\n$", ""))
end

local function lines(format)
  return function() return read(format) end
end

local names = { [stdin] = "stdin", [stdout] = "stdout", [stderr] = "stderr" }
file_metatable.__name = "FILE*"
function file_metatable.__tostring(file) return "file (" .. names[file] .. ")" end
file_metatable.__index = {
  read = function(_, format) return read(format) end,
  lines = function(_, format) return lines(format) end,
  write = function(file, ...)
    write(file == stderr, ...)
    return file
  end,
  flush = function(file) return flush() or file end,
  setvbuf = function() return true end,
}

io = {
  stdin = stdin,
  stdout = stdout,
  stderr = stderr,
  read = read,
  lines = function(name, format)
    if name == nil then return lines(format) end
    local text, problem = read_file(name)
    if not text then error(problem) end
    if text ~= "" and text:sub(-1) ~= "\n" then text = text .. "\n" end
    return gmatch(text, format == "L" and "[^\n]*\n" or "([^\n]*)\n")
  end,
  write = function(...)
    write(false, ...)
    return stdout
  end,
  flush = function() return flush() or stdout end,
}

os = {
  clock = clock,
  time = time,
  exit = exit,
  setlocale = function(locale) return (locale == nil or locale == "" or locale == "C") and "C" or nil end,
}

local check_warning, warnings_on = warn, false
function warn(...)
  check_warning(...)
  local message = concat({ ... })
  if select("#", ...) == 1 and message:sub(1, 1) == "@" then
    warnings_on = message == "@on" or warnings_on and message ~= "@off"
  elseif warnings_on then
    write(true, "Lua warning: ", message, "\n")
  end
end

local function load_file(path, mode, ...)
  local text, problem = read_file(path, true)
  if not text then return nil, problem end
  return load(text, "@" .. path, mode, ...)
end
loadfile = load_file

function dofile(path)
  local chunk, problem = load_file(path)
  if not chunk then error(problem, 0) end
  return chunk()
end

local loaded, preload = { _G = _G }, {}
local package = { loaded = loaded, preload = preload, path = "./?.lua;./?/init.lua", config = "/\n;\n?\n!\n-\n" }
_G.package = package
for name in gmatch("coroutine debug io math os package string table utf8", "%S+") do loaded[name] = _G[name] end

local function find_loader(name)
  if preload[name] then return preload[name], ":preload:" end
  local tried = { "module '" .. name .. "' not found:", "no field package.preload['" .. name .. "']" }
  local as_path = gsub(name, "%.", "/")
  for template in gmatch(package.path, "[^;]+") do
    local path = gsub(template, "%?", { ["?"] = as_path })
    local text = read_file(path, true)
    if text then
      local chunk, problem = load(text, "@" .. path)
      return chunk or error("error loading module '" .. name .. "' from file '" .. path .. "':\n\t" .. problem), path
    end
    tried[#tried + 1] = "no file '" .. path .. "'"
  end
  error(concat(tried, "\n\t"))
end

function require(name)
  if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")") end
  if loaded[name] then return loaded[name] end
  local loader, source = find_loader(name)
  local module = loader(name, source)
  if module ~= nil then loaded[name] = module end
  if loaded[name] == nil then loaded[name] = true end
  return loaded[name], source
end
