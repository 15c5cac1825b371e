-- Fills a map that a sector's events have just built from
-- blocks.

local board = require "board"
local paths = require "paths"

-- Tiles: the first of sixteen cliffs, and the ground
-- below one.
local CLIFF, SHADOW = 16, 5
-- Squares between the rover and anything else.
local HEAD_START = 9

-- Blocks do not know their neighbours, so they are drawn
-- with plain cliff. Each tile of it now takes the picture
-- that joins up: add 1 for cliff above, 2 for cliff to
-- the right, 4 below and 8 to the left.
local function dress_cliffs()
  local _, _, columns, rows = tile_size()
  local function cliff(column, row)
    return mget(
      mid(0, column, columns - 1),
      mid(0, row, rows - 1)
    ) >= CLIFF and 1 or 0
  end
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local above = cliff(column, row - 1)
      if cliff(column, row) == 1 then
        local joins = above
          + cliff(column + 1, row) * 2
          + cliff(column, row + 1) * 4
          + cliff(column - 1, row) * 8
        mset(column, row, CLIFF + joins)
      elseif above == 1 then
        mset(column, row, SHADOW)
      end
    end
  end
end

-- A random square that nothing is on, and that suits, if
-- one can be found.
local function spot(suits)
  for try = 1, math.huge do
    local square = board.square_at(free_spot())
    if
      board.is_free(square)
      and (try > 100 or suits(square))
    then
      return board.middle(square)
    end
  end
end

local function has_room(square)
  for dy = -1, 1 do
    for dx = -1, 1 do
      if board.is_wall(board.beside(square, dx, dy)) then
        return false
      end
    end
  end
  return true
end

-- Events call this, so it is global.
function deploy()
  dress_cliffs()
  board.clear()
  foreach(all_of("drum"), board.add)

  -- The rover is lowered onto the pad, and must come back
  -- to it.
  local pad = spawn("pad", spot(has_room))
  local rover = board.add(spawn("rover", pad.x, pad.y))
  board.rover, rover.way, globals.lives =
    rover, board.WAYS.right, rover.armour
  spawn("gun", pad.x, pad.y)
  spawn("sight")
  follow(rover)

  local roads = paths.field(rover.column, rover.row)
  local function is_far(square)
    return roads:distance(square.column, square.row)
      > HEAD_START
  end
  for kind, count in pairs {
    jammer = globals.jammers,
    mite = globals.mites,
    sentry = globals.sentries,
    tank = globals.tanks,
    mortar = globals.mortars,
  } do
    for _ = 1, count do
      board.add(spawn(kind, spot(is_far)))
    end
  end
  for _ = 1, globals.kits do
    spawn("kit", spot(is_far))
  end
end
