-- The list of levels, with the first at the bottom, as on
-- the stalk.
local levels = require "levels"
local records = require "records"
local style = require "style"
local hud = require "hud"
local board = { chosen = 1 }

local ROWS, ROW_HEIGHT = 10, 16

function board.update()
  local wanted = board.chosen
  if btnp("up") then
    wanted += 1
  end
  if btnp("down") then
    wanted -= 1
  end
  if
    wanted ~= board.chosen
    and levels[wanted]
    and records.is_open(wanted)
  then
    board.chosen = wanted
    sfx("bean", { transpose = wanted })
  end
  if btnp("a", 0, false) then
    scene(levels[board.chosen].scene)
  end
  if btnp("b", 0, false) then scene("title") end
end

local function draw_row(number, y)
  local level = levels[number]
  local record, is_open =
    records.of(level), records.is_open(number)
  if number == board.chosen then
    rectfill(55, y, 308, y + ROW_HEIGHT - 1, style.STEM)
  end
  local name = is_open and level.name or "..."
  local text = string.format("%2d %s", number, name)
  print(text, 58, y + 4, is_open and WHITE or style.DIM)
  if record.best then
    local best = style.seconds(record.best)
    print(best, 218, y + 4, style.GOLD)
  end
  style.prize(style.BEAN, 258, y, record.beans)
  style.prize(style.EGG, 274, y, record.egg)
  style.prize(style.WATCH, 291, y, record.watch)
end

function board.draw()
  style.card(52, 16, 311, 181)
  local hidden = max(0, board.chosen - ROWS)
  for row = 1, min(ROWS, #levels) do
    draw_row(hidden + row, 179 - row * ROW_HEIGHT)
  end
  hud.totals(5)
  font("narrow")
  style.centred(
    "Up and down choose   Z: play   X: title",
    187
  )
  font()
end

return board
