-- The show: everything that takes time. None of it
-- changes the board, so it can run on while the next
-- turns are played.

local board = require "board"

local show = {}

-- Pixels a frame: the shell's "speed" of 96, in
-- sixteenths.
local SHOT_SPEED = 6
local INK, GOLD, MINT = 128, 141, 149

function show.point_gun(way)
  first_of("gun").direction = way.direction
end

-- Sends a shot to a piece or a square, and gives the
-- frames that it will take.
function show.shot(from, way, to)
  local is_ours = from == board.rover
  local shot = spawn(
    is_ours and "shell" or "bolt",
    board.middle(from)
  )
  local frames =
    ceil(board.apart(from, to) * board.SQUARE / SHOT_SPEED)
  if is_ours then show.point_gun(way) end
  sfx(is_ours and "cannon" or "zap")
  if shot then
    shot.direction = way.direction
    after(frames, function()
      shot:destroy()
    end)
  end
  return frames
end

function show.blast(square, delay)
  after(delay, function()
    spawn("blast", board.middle(square))
    sfx("boom")
    shake(2, 10)
  end)
end

function show.hit(piece, delay)
  local is_fatal = piece.armour == 0
  if is_fatal then show.blast(piece, delay) end
  after(delay, function()
    piece.flashing = 16
    sfx("clank")
    if piece == board.rover then
      globals.lives = piece.armour
      shake(4, 14)
      if is_fatal then
        piece.visible, first_of("gun").visible =
          false, false
      end
    elseif is_fatal then
      spawn("scorch", board.middle(piece))
      piece:destroy()
    end
  end)
end

function show.repair(kit)
  kit:destroy()
  globals.lives = board.rover.armour
  sfx("powerup")
end

function show.open_pad(delay)
  after(delay, function()
    first_of("pad"):play("open")
    sfx("clear")
  end)
end

function show.lift_off()
  sfx("win")
  for step = 1, 10 do
    after(20 + step * 2, function()
      fade(step / 10)
    end)
  end
  after(44, function()
    next_scene()
    fade(0)
  end)
end

function show.wrecked()
  after(50, function()
    sfx("lose")
    say(
      "OUTPOST: We have lost the rover! Luckily "
        .. "there is another, and more tea. "
        .. "Try a different road."
    )
    after(0, restart_scene)
  end)
end

-- Marks the squares under fire, and what the gun would
-- shoot.
function show.plans(threats, target)
  local marks = all_of("danger")
  for i = 1, max(#marks, #threats) do
    if not threats[i] then
      marks[i]:destroy()
    elseif marks[i] then
      marks[i]:place(board.middle(threats[i]))
    else
      spawn("danger", board.middle(threats[i]))
    end
  end
  first_of("sight").piece = target
end

function show.update()
  local sight = first_of("sight")
  first_of("gun"):place(board.rover)
  sight.visible = sight.piece ~= nil and not board.is_over
  if sight.piece then sight:place(sight.piece) end
end

-- An arrow near the rover points to a goal that is too
-- far off to see.
local function draw_arrow(goal, colour)
  local rover = board.rover
  if goal.in_view then return end
  local angle =
    math.atan(goal.y - rover.y, goal.x - rover.x)
  local function corner(turn, radius)
    return rover.x + math.cos(angle + turn) * radius,
      rover.y + math.sin(angle + turn) * radius
  end
  local x0, y0 = corner(0, 33)
  local x1, y1 = corner(-0.2, 24)
  local x2, y2 = corner(0.2, 24)
  trifill(x0, y0, x1, y1, x2, y2, colour)
  tri(x0, y0, x1, y1, x2, y2, INK)
end

function show.draw()
  if board.is_over then return end
  camera(view())
  for jammer in all_of("jammer") do
    draw_arrow(jammer, GOLD)
  end
  if globals.jammers == 0 then
    draw_arrow(first_of("pad"), MINT)
  end
  camera()
  font("narrow")
  print(
    board.rover.is_reloading and "..." or "GUN",
    95,
    184,
    board.rover.is_reloading and GREY or GOLD
  )
end

return show
