-- The chart on which a mission is chosen, and the logbook
-- of what has been flown.

local colours = require "colours"
local hud = require "hud"

local chart = {
  lands = {
    require "lands.isle", require "lands.canyon",
    require "lands.fjord", require "lands.volcano",
  },
}

local PARCHMENT_Y = 62
local TWELVE_RINGS = 1200

function chart.load()
  for _, land in ipairs(chart.lands) do
    land.best = load_data(land.save_as, 0)
  end
  -- Saves from when there was one island hold only its
  -- best score.
  chart.flown = min(
    load_data(
      "flown",
      chart.lands[1].best >= TWELVE_RINGS and 1 or 0
    ),
    #chart.lands
  )
  chart.choice = min(chart.flown + 1, #chart.lands)
end

-- Logs a flight over the chosen land, and says whether it
-- was the best yet.
function chart.log(score, has_won)
  local land = chart.lands[chart.choice]
  chart.flown =
    max(chart.flown, has_won and chart.choice or 0)
  save_data("flown", chart.flown)
  if score <= land.best then return false end
  land.best = score
  save_data(land.save_as, score)
  return true
end

function chart.total()
  local total = 0
  for _, land in ipairs(chart.lands) do
    total += land.best
  end
  return total
end

function chart.move(step)
  local choice = mid(
    1, chart.choice + step,
    min(chart.flown + 1, #chart.lands)
  )
  if choice ~= chart.choice then sfx("blip") end
  chart.choice = choice
end

local function place(i)
  return 12 + (i - 0.5) * 296 / #chart.lands,
    PARCHMENT_Y + (i % 2 == 0 and -8 or 8)
end

function chart.draw(is_loading)
  picture("chart")
  font("narrow")
  for i, land in ipairs(chart.lands) do
    local x, y = place(i)
    if i > 1 then
      local from_x, from_y = place(i - 1)
      for along = 0.34, 0.7, 0.08 do
        circfill(
          from_x + (x - from_x) * along,
          from_y + (y - from_y) * along, 1,
          i <= chart.flown + 1 and colours.red
            or colours.dune
        )
      end
    end
    -- A land that is not open yet is only a shape on the
    -- paper.
    if i > chart.flown + 1 then
      for c = colours.ink, colours.heather do
        pal(c, colours.dune)
      end
    end
    picture(
      "islands", x - 32, y - 26, (i - 1) % 4 * 64, 0, 64,
      48
    )
    pal()
    print(
      land.name, x - textwidth(land.name) // 2, y + 23,
      i > chart.flown + 1 and colours.wet_sand
        or colours.peat
    )
    bank(0)
    if i <= chart.flown then
      sspr(192, 176, 12, 12, x + 16, y + 8)
    end
    if i == chart.choice then
      sspr(
        208, 176, 12, 12, x - 12,
        y - 46 + math.sin(frame() / 10) * 2, 24, 24
      )
    end
  end
  hud.draw_briefing(chart.lands[chart.choice], is_loading)
end

return chart
