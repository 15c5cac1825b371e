-- The words and meters on top of the views: title, score,
-- advice and results.

local colours = require "colours"
local course = require "course"
local flight = require "flight"
local island = require "island"
local model = require "model"
local plane = require "plane"
local sprites = require "sprites"

local hud = {}

-- A dark outline keeps text readable on snow and sea
-- alike.
local function outlined(text, x, y, colour, scale)
  for dy = -1, 2 do
    for dx = -1, 1 do
      print(text, x + dx, y + dy, colours.ink, scale)
    end
  end
  print(text, x, y, colour, scale)
end

local function centred(text, y, colour, scale)
  outlined(
    text, 160 - textwidth(text, scale) // 2, y, colour,
    scale
  )
end

local function panel(x0, y0, x1, y1)
  rectfill(x0 + 1, y0, x1 - 1, y1, colours.ink)
  rectfill(x0, y0 + 1, x1, y1 - 1, colours.ink)
  rect(x0 + 2, y0 + 2, x1 - 2, y1 - 2, colours.basalt)
end

local function clock(frames)
  return string.format(
    "%d:%04.1f", frames // 3600, frames % 3600 // 6 / 10
  )
end

local function blinking()
  return frame() % 50 < 35 and colours.gold
    or colours.white
end

local CONTROLS = {
  { "Z", "or" }, { "↑", "flap" }, { "←→", "turn" },
  { "↓", "dive" }, { "X", "cockpit" },
}

function hud.draw_title(best)
  picture("logo", 40, 8)
  model.pose(0)
  model.draw(160, 98 - (plane.z - 13) * 3, 2.2)

  font("wide")
  panel(14, 158, 305, 195)
  panel(94, 143, 225, 160)
  centred("Press Z to fly", 148, blinking())
  local x = 40
  for _, control in ipairs(CONTROLS) do
    font("wide")
    local width = textwidth(control[1]) + 3
    rectfill(x, 165, x + width, 176, colours.slate)
    rectfill(x, 164, x + width, 174, colours.white)
    print(control[1], x + 2, 166, colours.ink)
    font("narrow")
    x = print(control[2], x + width + 5, 166, colours.sand)
      + (control[2] == "or" and 4 or 12)
  end
  local goal =
    "Four islands need a pilot. Keep off the ground!"
  print(goal, 160 - textwidth(goal) // 2, 181, colours.ice)
  if best > 0 then
    outlined(
      "Best " .. best, 316 - textwidth("Best " .. best), 3,
      colours.white
    )
  end
end

-- Prints in lines of up to `columns` letters.
local function paragraph(text, x, y, columns, colour)
  local line = ""
  for word in text:gmatch("%S+") do
    if #line + #word > columns then
      print(line, x, y, colour)
      line, y = "", y + 10
    end
    line ..= word .. " "
  end
  print(line, x, y, colour)
end

function hud.draw_briefing(land, is_loading)
  panel(10, 122, 309, 193)
  font("wide")
  print(land.mission, 20, 130, colours.gold)
  font("narrow")
  if land.best > 0 then
    print(
      "Best " .. land.best,
      300 - textwidth("Best " .. land.best), 130,
      colours.ice
    )
  end
  paragraph(land.briefing, 20, 146, 56, colours.white)
  print("←→ choose", 20, 178, colours.ice)
  local prompt =
    is_loading and "Unfolding the wings..." or "Z: fly"
  print(prompt, 300 - textwidth(prompt), 178, blinking())
end

-- An arrow that points down the wind, and grows with it.
function hud.draw_wind(view)
  local wind = course.wind
  if wind.speed == 0 then return end
  local angle, length =
    view.bearing(wind.heading), 4 + wind.speed * 190
  local function point(turn, radius)
    return 19 + math.cos(angle + turn) * radius,
      33 + math.sin(angle + turn) * radius
  end
  local colour =
    course.gust > 0.008 and colours.orange or colours.white
  circfill(19, 33, 13, colours.ink)
  circ(19, 33, 12, colours.ice)
  local x, y = point(0, length)
  local left_x, left_y = point(0.5, -length)
  local right_x, right_y = point(-0.5, -length)
  local tail_x, tail_y = point(0, -length * 0.4)
  trifill(x, y, left_x, left_y, tail_x, tail_y, colour)
  trifill(x, y, right_x, right_y, tail_x, tail_y, colour)
  font("narrow")
  outlined("wind", 9, 48, colour)
end

local function draw_cargo(icon, fullness)
  rectfill(84, 6, 125, 12, colours.ink)
  if fullness > 0 then
    rectfill(86, 8, 86 + fullness * 37, 10, colours.orange)
  end
  sprites.icon(icon, 78, 9, 1)
end

function hud.draw_score()
  if flight.mission.gauge then
    draw_cargo(flight.mission.gauge(flight))
  end
  bank(0)
  font("wide")
  sspr(192, 176, 12, 12, 5, 3)
  outlined(
    flight.rings_taken .. "/" .. #course.rings, 20, 5,
    colours.white
  )
  local score = tostring(flight.score)
  outlined(
    score, 315 - textwidth(score), 5,
    flight.skimming and colours.white or colours.gold
  )
  font("narrow")
  centred(clock(flight.frames), 4, colours.white)
end

-- Heights at a glance: the plane, the ground ahead, and
-- the next ring.
function hud.draw_height_bar()
  local function row(z)
    return 152 - flr(mid(0, z, plane.CEILING) * 3)
  end
  local top, ring = row(plane.CEILING), flight.next_ring
  rectfill(307, top - 1, 314, 154, colours.ink)
  rectfill(308, top, 313, 153, colours.deep)
  for z = 5, plane.CEILING, 5 do
    line(311, row(z), 313, row(z), colours.shoal)
  end
  local ground = row(plane.ground_ahead())
  rectfill(308, ground, 313, 153, colours.earth)
  rectfill(
    308, ground, 313, ground + 1,
    plane.in_danger() and colours.red or colours.grass
  )
  bank(0)
  if ring then
    sspr(192, 176, 12, 12, 305, row(ring.z) - 6)
  end
  sspr(208, 176, 12, 12, 297, row(plane.z) - 6)
end

-- The one thing that the pilot most needs to know, and its
-- colour.
local function advice()
  local ring = flight.next_ring
  if flight.state == "ready" then
    return "Press Z to flap", blinking()
  end
  if plane.stall > 0 then
    return "Iced up: stalling!", colours.frost
  end
  if plane.in_danger() then
    return "Too low: flap!", colours.orange
  end
  if plane.ice > 0.3 then
    return "Ice on the wings", colours.frost
  end
  local prize = flight.prize
  if prize then
    return (prize.bullseye and "Bullseye!" or prize.words)
      .. (prize.points > 0 and " +" .. prize.points or ""),
      colours.gold
  end
  if plane.straying then
    return "Turning for home", colours.white
  end
  if plane.lifted then return "Updraft!", colours.gold end
  local bearing = plane.bearing(ring.x, ring.y)
  if abs(bearing) > 1 and flight.ring_distance > 5 then
    return bearing < 0 and "← Turn left" or "Turn right →",
      colours.white
  end
  if flight.ring_distance < 14 and ring.z - plane.z > 3.5
  then
    return "Flap up to the ring", colours.white
  end
  if flight.ring_distance < 14 and plane.z - ring.z > 3.5
  then
    return "Dive to the ring", colours.white
  end
  if course.gust > 0.012 then
    return "Gust!", colours.orange
  end
  if flight.mission.advice then
    return flight.mission.advice(flight), colours.white
  end
  if flight.rings_taken == 0 then
    return "Tap Z to stay aloft", colours.white
  end
end

function hud.draw_advice(y)
  local text, colour = advice()
  font("wide")
  if text then centred(text, y, colour) end
end

function hud.draw_result(is_new_best)
  local won, best = flight.state == "won", island.land.best
  local lines = {
    {
      flight.mission.noun,
      flight.rings_taken .. " of " .. #course.rings,
    },
    won
      and {
        "Time " .. clock(flight.frames),
        "+" .. flight.time_bonus,
      }
      or { "Time", clock(flight.frames) },
    { "Score", flight.score },
    {
      is_new_best and "New best!" or "Best", best,
      is_new_best and blinking(),
    },
  }
  font("wide")
  local headline = won and "Well flown!"
    or flight.splashed and "Splash!" or "Crunch!"
  centred(
    headline, 24, won and colours.gold or colours.white, 2
  )
  panel(92, 124, 227, 194)
  font("narrow")
  centred(
    won and "Z: onwards   X: again"
      or "Z: fly again   X: chart",
    181, colours.gold
  )
  for i, entry in ipairs(lines) do
    local y = 120 + i * 11
    print(entry[1], 102, y, entry[3] or colours.ice)
    print(
      entry[2], 218 - textwidth(entry[2]), y,
      entry[3] or colours.white
    )
  end
end

local FIREWORKS = {
  colours.gold, colours.pink, colours.white, colours.red,
  colours.frost,
}

local function draw_fireworks(frames)
  for rocket = 1, #FIREWORKS do
    local burst, age = (frames + rocket * 23) // 110,
      (frames + rocket * 23) % 110
    local x, y = 20 + (burst * 71 + rocket * 113) % 280,
      22 + (burst * 37 + rocket * 53) % 70
    if age < 20 then
      line(
        x, y + (20 - age) * 4, x, y + (20 - age) * 4 + 5,
        colours.orange
      )
    elseif age < 80 then
      age -= 20
      for spark = 1, 36 do
        local angle, radius = spark * math.pi / 18,
          sqrt(age) * (spark % 2 == 0 and 4.6 or 3)
        circfill(
          x + math.cos(angle) * radius,
          y + math.sin(angle) * radius + age * age / 300,
          1.7 - age / 40, FIREWORKS[rocket]
        )
      end
    end
  end
end

function hud.draw_ending(frames, total)
  draw_fireworks(frames)
  font("wide")
  centred("The fleet is home", 14, colours.gold, 2)
  panel(20, 132, 299, 194)
  font("narrow")
  paragraph(
    "Every boat is in, every climber is thawing out, "
      .. "and the post was only a little late. Fold "
      .. "your wings, pilot. The islands thank you.",
    30, 140, 52, colours.white
  )
  print(
    "Your best flights together: " .. total, 30, 178,
    colours.ice
  )
  print("Z: chart", 250, 178, blinking())
end

return hud
