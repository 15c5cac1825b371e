-- The parts of the Stage API that call back into Lua, and the order of a frame's events. Their help is in the API table.

local bios, globals = ...
local error, ipairs, pairs, type, remove, unpack = error, ipairs, pairs, type, table.remove, table.unpack
local all_of, pick, picked, load_data, save_data = all_of, pick, picked, load_data, save_data
local begin_frame, define, keep_rows, rows, use_sheet = bios.begin_frame, bios.define, bios.keep_rows, bios.rows, bios.use_sheet

local CODE, CART, SCENE = 0, 1, 2

local function copy(from, to)
  for name, value in pairs(from) do to[name] = value end
  return to
end

_ENV.globals = globals
local first_globals, loaded_globals = copy(globals, {}), nil

-- The kinds that have an update function, in the order that they were defined.
local updating = {}

function kind(name, definition)
  define(name, definition)
  if definition and definition.update ~= nil then
    local place = 1
    while updating[place] and updating[place].name ~= name do place += 1 end
    updating[place] = { name = name, definition = definition }
  end
  return definition
end

function also_if(test, ...)
  local list, width = rows(...)
  local kept = {}
  for row = 1, #list // width do
    kept[row] = test(unpack(list, (row - 1) * width + 1, row * width)) and true or false
  end
  return keep_rows(kept, ...)
end

function either(...)
  bios.begin_alternatives()
  for _, test in ipairs({ ... }) do
    if type(test) ~= "function" then error("either: each test must be a function") end
    bios.note_alternative(test())
  end
  return bios.end_alternatives()
end

function collisions(first, second)
  if pick(first, "collides", second) then return picked(first, second) end
  return bios.nothing
end

-- Lists of functions: the cart's under true, and each scene's under its name. A sheet joins its list when first needed.
local sheets, compiled = {}, {}

function events(scene, action)
  if action == nil then scene, action = true, scene else scene = bios.scene_name(scene) end
  if type(action) ~= "function" then error("events: the last argument must be a function") end
  bios.use()
  sheets[scene] = sheets[scene] or {}
  sheets[scene][#sheets[scene] + 1] = action
end

local function run(owner, sheet)
  local list = sheets[owner]
  if not compiled[owner] then
    compiled[owner] = true
    local chunk = bios.compile(sheet == SCENE)
    if chunk then
      list, compiled[owner] = list or {}, chunk(bios.fired)
      list[#list + 1], sheets[owner] = compiled[owner], list
    end
  end
  if list then
    use_sheet(sheet)
    for index = 1, #list do list[index]() end
    use_sheet(CODE)
  end
end

-- For a live reload.
local function forget_sheets()
  for owner, sheet in pairs(compiled) do
    local list = sheets[owner] or {}
    for index = #list, 1, -1 do
      if list[index] == sheet then remove(list, index) end
    end
    compiled[owner], sheets[owner] = nil, list[1] and list
  end
end

local function slot_name(slot)
  return "railcart.game " .. (slot or 1)
end

function save_game(slot) save_data(slot_name(slot), { stage = bios.save(), globals = globals }) end
function save_exists(slot) return load_data(slot_name(slot)) ~= nil end
function erase_game(slot) save_data(slot_name(slot), nil) end

function load_game(slot)
  local game = load_data(slot_name(slot))
  if game == nil then return false end
  bios.load(game.stage)
  loaded_globals = game.globals
  return true
end

function save_recording(name)
  local bytes = bios.save_recording(name)
  if bytes then save_data("railcart.recording " .. name, bytes) end
end

function load_recording(name)
  local bytes = load_data("railcart.recording " .. name)
  if bytes then bios.load_recording(name, bytes) end
  return bytes ~= nil
end

return function()
  if loaded_globals then
    for name in pairs(globals) do globals[name] = nil end
    copy(loaded_globals, copy(first_globals, globals))
    loaded_globals = nil
  end
  local scene, is_over_another, due = begin_frame()
  if not scene then return end
  if due then
    for index = 1, #due do due[index]() end
  end
  if not is_over_another then run(true, CART) end
  run(scene, SCENE)
  for index = 1, #updating do
    local each = updating[index]
    for _, object in ipairs(all_of(each.name)) do
      if object.alive and not object.asleep then each.definition.update(object) end
    end
  end
end, forget_sheets
