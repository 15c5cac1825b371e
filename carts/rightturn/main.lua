-- Right Turn shows automatic grid walkers. The events hold
-- the rules, and Lua looks after the player's pieces.
local puzzles = require "puzzles"
local hud = require "hud"

local SQUARE = 20
local PIECES = { "block", "spring" }
local FIXTURES =
  { "mouse", "cat", "cheese", "cracker", "pipe", "hole" }
local WAYS = {
  [0] = { 1, 0 },
  [8] = { 0, -1 },
  [16] = { -1, 0 },
  [24] = { 0, 1 },
}

local reached = min(load_data("reached", 1), #puzzles)
-- The puzzle in play, or chosen on the title.
local number = reached
-- The pieces placed, which outlast a restart of the scene.
local plan = {}
local trail = {} -- where the mouse went last time
local planned_scene, last_square
local pointer_x, pointer_y = mouse()

local function find_at(x, y, kinds)
  for name in all(kinds) do
    for object in all_of(name) do
      if object.x == x and object.y == y then
        return object
      end
    end
  end
end

local function spare(piece)
  return puzzles[number][piece] - count_of(piece)
end

local function spare_pieces()
  local list = {}
  for piece in all(PIECES) do
    for _ = 1, spare(piece) do
      add(list, piece)
    end
  end
  return list
end

-- Each press gives the square the next kind of piece that
-- is to spare, and then empties it.
local function change_square(x, y)
  local old, new = find_at(x, y, PIECES), nil
  if
    spare("spring") > 0
    and not (old and old.kind == "spring")
  then
    new = "spring"
  end
  if spare("block") > 0 and not old then new = "block" end

  local is_taken = solid_at(x, y)
    or mget(x // SQUARE, y // SQUARE, 1) ~= 0
    or find_at(x, y, FIXTURES)
  if is_taken or not (old or new) then
    return sfx("refuse")
  end

  if old then old:destroy() end
  if new then spawn(new, x, y) end
  plan[x .. "," .. y] = new
    and { kind = new, x = x, y = y }
  sfx(new and "place" or "lift")
end

-- To the middle of its square.
local function snap(position)
  return flr(position) // SQUARE * SQUARE + SQUARE // 2
end

local function update_plan(cursor)
  local x, y = mouse()
  local is_pointing = y < 9 * SQUARE
    and (clicked() or x ~= pointer_x or y ~= pointer_y)
  if is_pointing and not cursor.moving then
    cursor:place(snap(mid(0, x, 319)), snap(max(0, y)))
    pointer_x, pointer_y = x, y
  end
  last_square = { x = snap(cursor.x), y = snap(cursor.y) }
  if btnp("a", 0, false) or is_pointing and clicked() then
    change_square(last_square.x, last_square.y)
  end
end

local function update_title()
  local before = number
  if btnp("left") then number = max(number - 1, 1) end
  if btnp("right") then
    number = min(number + 1, reached)
  end
  if number ~= before then sfx("place") end
  if btnp("a", 0, false) or clicked() then
    scene(puzzles[number].scene)
  end
end

-- The events call the functions from here on, with the
-- objects that they picked.

function lay_out()
  if planned_scene ~= scene() then
    plan, trail = {}, {}
    last_square, planned_scene = nil, scene()
  end
  for index, puzzle in ipairs(puzzles) do
    if puzzle.scene == scene() then number = index end
  end
  for _, piece in pairs(plan) do
    spawn(piece.kind, piece.x, piece.y)
  end
  if last_square then
    first_of("cursor"):place(last_square.x, last_square.y)
  end
end

function sweep_floor()
  trail = {}
end

function leave_footprint(mouse)
  trail[mouse.x .. "," .. mouse.y] =
    { x = mouse.x, y = mouse.y }
end

-- A leap is two steps with the walls switched off. It
-- needs a free square to land on.
function leap(mouse, spring)
  local across, down = table.unpack(WAYS[mouse.direction])
  local x = mouse.x + across * 2 * SQUARE
  local y = mouse.y + down * 2 * SQUARE
  local width, height = scene_size()
  if x < 0 or y < 0 or x > width or y > height then
    return
  end
  if
    solid_at(x, y) or find_at(x, y, { "block", "cracker" })
  then
    return
  end
  mouse.walls, mouse.airborne = "pass", 2
  mouse:play("leap")
  spring:play("boing")
  sfx("boing")
end

function go_through(mouse, pipe)
  for other in all_of("pipe") do
    if other ~= pipe then mouse:place(other) end
  end
end

function smash(mouse)
  mouse:destroy()
  sfx("snap")
  shake(4, 16)
  after(45, restart_scene)
end

function remember_solved()
  reached = mid(reached, number + 1, #puzzles)
  save_data("reached", reached)
end

function _update()
  local cursor = first_of("cursor")
  if scene() == "title" then
    update_title()
  elseif cursor and not globals.running then
    update_plan(cursor)
  end
end

function _draw()
  local puzzle = puzzles[number]
  if scene() == "title" then
    local left = number > 1 and "◀ " or ""
    local right = number < reached and " ▶" or ""
    hud.banner(left .. "Z: room " .. number .. right, 164)
  elseif first_of("cursor") then
    if not globals.running then hud.footprints(trail) end
    hud.panel(
      number .. ". " .. puzzle.name,
      puzzle.hint,
      spare_pieces()
    )
    if globals.solved then
      hud.banner("Home! Z goes on", 10)
    end
  end
end
