-- The rules. A whole turn is settled in one call: the
-- rover acts, then each robot.

local board = require "board"
local paths = require "paths"
local show = require "show"

local turns = {}

-- Squares that a gun reaches.
local RANGE = 5
-- Robots further than this, by road, stay put.
local HEARING = 8
local FULL_ARMOUR, REPAIR = 6, 2

-- `delay` is how many frames the shot takes to get there.
-- Only the show minds.
local function damage(piece, amount, delay)
  if piece.armour <= 0 then return end
  piece.armour = max(piece.armour - amount, 0)
  piece.aim, piece.is_shaken = nil, true
  show.hit(piece, delay)
  if piece.armour > 0 then return end

  del(board.pieces, piece)
  if piece.kind == "drum" then
    for dy = -1, 1 do
      for dx = -1, 1 do
        local square = board.beside(piece, dx, dy)
        local victim = board.piece_on(square)
        if not board.is_wall(square) then
          show.blast(square, delay + 4)
        end
        if victim then damage(victim, 2, delay + 4) end
      end
    end
  elseif piece.kind == "jammer" then
    globals.jammers -= 1
    if globals.jammers == 0 then
      show.open_pad(delay + 20)
    end
  end
end

local function fire(piece, way)
  local squares, victim = board.line(piece, way, RANGE)
  local delay = show.shot(
    piece,
    way,
    victim or squares[#squares] or piece
  )
  if victim then damage(victim, 1, delay) end
end

local function drive(piece, way)
  piece.direction = way.direction
  if
    not board.is_free(board.beside(piece, way.dx, way.dy))
  then
    return false
  end
  piece.column, piece.row =
    piece.column + way.dx, piece.row + way.dy
  piece:push(way.direction, 1)
  return true
end

-- What the robots do. Each gives a turn's warning before
-- it hurts.

local function take_aim(robot)
  for _, way in pairs(board.WAYS) do
    if
      select(2, board.line(robot, way, RANGE))
      == board.rover
    then
      robot.aim, robot.direction = way, way.direction
      sfx("warning")
      return true
    end
  end
end

local function close_in(robot, roads)
  for _, way in pairs(board.WAYS) do
    local after_step = roads:distance(
      robot.column + way.dx,
      robot.row + way.dy
    )
    if
      after_step
      and after_step < roads:distance(
        robot.column,
        robot.row
      )
      and drive(robot, way)
    then
      return
    end
  end
end

local function crater(centre)
  local squares = { centre }
  for _, way in pairs(board.WAYS) do
    local square = board.beside(centre, way.dx, way.dy)
    if not board.is_wall(square) then
      add(squares, square)
    end
  end
  return squares
end

local robots = { sentry = take_aim }

function robots.mite(mite, roads)
  if board.apart(mite, board.rover) > 1 then
    return close_in(mite, roads)
  end
  mite:look_at(board.rover)
  damage(board.rover, 1, 1)
end

function robots.tank(tank, roads)
  if not take_aim(tank) then close_in(tank, roads) end
end

function robots.mortar(mortar)
  if board.apart(mortar, board.rover) > RANGE + 1 then
    return
  end
  mortar.mark, mortar.fuse =
    board.beside(board.rover, 0, 0), 2
  sfx("whistle")
end

local function burn_fuse(mortar)
  mortar.fuse -= 1
  if mortar.fuse > 0 then return end
  for square in all(crater(mortar.mark)) do
    local victim = board.piece_on(square)
    show.blast(square, 6)
    if victim then damage(victim, 1, 6) end
  end
  mortar.mark = nil
end

local function robots_turn()
  local roads = paths.field(
    board.rover.column,
    board.rover.row,
    { reach = HEARING }
  )
  -- A copy, because pieces leave the board as we go.
  for robot in all { table.unpack(board.pieces) } do
    if robots[robot.kind] and robot.armour > 0 then
      local aim = robot.aim
      robot.aim = nil
      if aim then
        fire(robot, aim)
      elseif robot.mark then
        burn_fuse(robot)
      elseif
        not robot.is_shaken
        and roads:distance(robot.column, robot.row)
      then
        robots[robot.kind](robot, roads)
      end
      robot.is_shaken = false
    end
  end
end

-- What the loaded gun would shoot, and which way: the
-- nearest robot or jammer in line, or else a drum that is
-- safely far off.
function turns.target()
  if board.rover.is_reloading then return end
  local best, best_way, least = nil, nil, math.huge
  for _, way in pairs(board.WAYS) do
    local squares, piece =
      board.line(board.rover, way, RANGE)
    if
      piece and (piece.kind ~= "drum" or #squares > 1)
    then
      local rank = #squares
        + (
          piece.aim and -RANGE
          or robots[piece.kind] and 0
          or RANGE
        )
      if rank < least then
        best, best_way, least = piece, way, rank
      end
    end
  end
  return best, best_way
end

-- The squares that are about to be shot at.
function turns.threats()
  local squares = {}
  for robot in all(board.pieces) do
    local under_fire = robot.aim
        and board.line(robot, robot.aim, RANGE)
      or robot.mark and crater(robot.mark)
      or {}
    for square in all(under_fire) do
      add(squares, square)
    end
  end
  return squares
end

local function is_on(piece, object)
  return board.apart(
    piece,
    board.square_at(object.x, object.y)
  ) == 0
end

-- Plays a turn for a button, and says whether it was one:
-- driving into a wall is not.
function turns.take(order)
  local rover, way = board.rover, board.WAYS[order]
  local fires = order == "a" and not rover.is_reloading
  if way then
    show.point_gun(way)
    if not drive(rover, way) then return false end
    rover.way = way
    sfx("tread")
  elseif fires then
    fire(rover, select(2, turns.target()) or rover.way)
  end
  rover.is_reloading = fires
  globals.turns += 1

  for kit in all_of("kit") do
    if
      is_on(rover, kit)
      and rover.armour > 0
      and rover.armour < FULL_ARMOUR
    then
      rover.armour =
        min(rover.armour + REPAIR, FULL_ARMOUR)
      show.repair(kit)
    end
  end
  if
    globals.jammers == 0
    and rover.armour > 0
    and is_on(rover, first_of("pad"))
  then
    board.is_over = true
    show.lift_off()
    return true
  end
  robots_turn()
  if rover.armour == 0 then
    board.is_over = true
    show.wrecked()
  end
  return true
end

return turns
