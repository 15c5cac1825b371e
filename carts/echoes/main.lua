-- Echoes shows recordings, links, shoves and a split
-- screen. The rules are in the events, which call these
-- functions.

-- The names of the recordings that this room's echoes
-- play, oldest first.
local takes = {}
local room

function enter_room(tally)
  if scene() ~= room then
    takes, room = {}, scene()
  end
  globals.lives = tally.most - #takes
  spawn(
    "ripple",
    value_of("ringer", "x"),
    value_of("ringer", "y")
  )
end

function start_echoes()
  local ringer = first_of("ringer")
  for name in all(takes) do
    spawn("echo", ringer.x, ringer.y):echo(name, 0)
  end
end

-- When the room is full, the oldest echo gives up its name
-- to the new one.
function keep_take(tally)
  local name = #takes == tally.most and deli(takes, 1)
    or "take " .. #takes + 1
  copy_recording("take", name)
  add(takes, name)
end

function forget_takes()
  takes = {}
end

-- The duel

function barge(fighter)
  fighter:push(fighter.direction, 44)
  fighter.breath = 60
  sfx("barge")
end

function is_player_2_there()
  return btn("left", 1)
    or btn("right", 1)
    or btn("a", 1)
    or btn("b", 1)
end

-- The computer runs at the ringer, and now and then
-- barges. It can be tempted over the edge.
function chase(rival)
  local gap = value_of("ringer", "x") - rival.x
  rival.direction = gap < 0 and 16 or 0
  if rival.vx * sgn(gap) < 1.5 then
    rival:push(rival.direction, 2)
  end
  if
    abs(gap) < 40 and rival.breath == 0 and rnd(20) < 1
  then
    barge(rival)
  end
end

-- Each take opens with a flash of the echoes' colour.
function _update()
  fade(max(0, 0.5 - scene_frame() / 24), CYAN)
end
