-- Outpost: turns that never keep you waiting.
--
-- The trick is to keep the rules apart from the show. A
-- whole turn is settled at once, on the board, and the
-- objects catch up. A shell may still be in the air when
-- the next turn begins, but its target is already off
-- the board, so nothing has to wait for it.
--
--   board.lua   who is on which square
--   turns.lua   the rules
--   show.lua    shells, blasts and warnings
--   sector.lua  fills a new map
--
-- Each sector's events build its map, from the scene
-- whose name ends in _blocks.

local board = require "board"
local show = require "show"
local turns = require "turns"
require "sector"

-- The same as the "steps" of those that drive.
local TURN_FRAMES = 8
local BUTTONS = { "a", "b", "left", "right", "up", "down" }

-- A press that came in mid-turn.
local queued

local function next_order()
  local order = queued
  queued = nil
  for button in all(BUTTONS) do
    if not order and btn(button) then order = button end
  end
  return order
end

function _update()
  if not first_of("rover") then return end
  show.update()
  if board.is_over then
    queued = nil
    return
  end
  for button in all(BUTTONS) do
    if btnp(button, 0, false) then queued = button end
  end
  if scene_frame() < board.next_turn then return end
  local order = next_order()
  if order and turns.take(order) then
    board.next_turn = scene_frame() + TURN_FRAMES
  end
  show.plans(turns.threats(), turns.target())
end

function _draw()
  if first_of("rover") then show.draw() end
end
