-- What is drawn over a level: the clock, the pickups, and
-- the cards before and after a run.
local records = require "records"
local style = require "style"
local hud = {}

local CHOPS_NEEDED = 15 -- as in chop's events

local function bar(y, fraction, colour)
  rectfill(129, y, 191, y + 4, style.INK)
  if fraction > 0 then
    local right = 130 + fraction * 60
    rectfill(130, y + 1, right, y + 3, colour)
  end
end

local function clock()
  local is_late = globals.clock <= 180
  local jolt = is_late and globals.clock % 30 // 27 * 2
    or 0
  local warning = is_late and style.DANGER
  local text = style.seconds(globals.clock)
  style.figures(text, 159, 2 + jolt, warning)
  bar(22, globals.clock / 600, warning or style.LEAF)
  if globals.clock == 0 and not globals.cleared then
    style.centred("Too slow!", 44, style.DANGER)
  end
end

local function ready_card(run)
  style.card(48, 32, 271, 73)
  style.centred(
    run.number .. ". " .. run.level.name,
    38,
    style.GOLD
  )
  font("narrow")
  style.centred(run.level.hint, 49)
  local keys = "Move to start   S: levels"
  style.centred(keys, 60, style.PALE)
  font()
end

local function result_card(run)
  local record = records.of(run.level)
  style.card(72, 32, 247, 118)
  style.centred(
    run.is_best and "A new best!" or "Cleared!",
    38,
    style.GOLD
  )
  style.figures(style.seconds(run.frames), 159, 49)
  font("narrow")
  local prizes = {
    { style.BEAN, record.beans, "all beans" },
    { style.EGG, record.egg, "the egg" },
    { style.WATCH, record.watch, run.level.par .. " s" },
  }
  for place, prize in ipairs(prizes) do
    local sprite, is_won, caption = table.unpack(prize)
    local x = 52 + place * 54
    style.prize(sprite, x - 8, 72, is_won)
    print(
      caption,
      x - textwidth(caption) // 2,
      90,
      is_won and WHITE or style.DIM
    )
  end
  style.centred(
    "Z: next   X: race your ghost",
    105,
    style.LEAF
  )
  font()
end

function hud.level(run)
  if not globals.cleared then clock() end
  spr(style.BEAN, 2, 2, 2, 2)
  local colour = globals.beans == run.beans and style.GOLD
  style.text(
    globals.beans .. "/" .. run.beans,
    19,
    6,
    colour
  )
  if has("egg") then spr(style.EGG, 62, 2, 2, 2) end
  if has("key") then spr(style.KEY, 80, 2, 2, 2) end

  local best = records.of(run.level).best
  if best then
    spr(style.WATCH, 264, 1, 2, 2)
    style.text(style.seconds(best), 282, 6)
  end

  if scene() == "ready" then ready_card(run) end
  if globals.cleared then result_card(run) end
end

function hud.finale()
  if globals.chops >= CHOPS_NEEDED then
    return style.centred("TIMBER!", 184, style.GOLD)
  end
  clock()
  style.centred(
    "Chop! Press Z, again and again!",
    181,
    style.GOLD
  )
  bar(192, globals.chops / CHOPS_NEEDED, style.GOLD)
end

function hud.totals(y)
  local frames, prizes, most = records.totals()
  local form = "%.2f s   %d/%d prizes"
  local text = form:format(frames / 60, prizes, most)
  style.centred(text, y, style.GOLD)
end

return hud
