-- The train, the country that it runs through, and the
-- words over them.

local view = {}

local LIVERIES = { 0x2, 0xd, 0xc, 0xb, 0x9, 0x6, 0xf }
local IRON, STEEL, BRASS = 0x01, 0x51, 0x59
local ENGINE_LENGTH, COUPLING = 128, 8

local function fitted(text, columns)
  text = text:gsub("%c", " ")
  local cut = utf8.offset(text, columns + 1)
  if not cut or cut > #text then return text end
  return text:sub(1, utf8.offset(text, columns) - 1) .. "…"
end

local function outlined(text, y, colour, scale, edge)
  local x = 160 - textwidth(text, scale) // 2
  edge = edge or BLACK
  for down = -1, 2 do
    for across = -1, 1 do
      print(text, x + across, y + down, edge, scale)
    end
  end
  print(text, x, y, colour, scale)
end

function view.headline(text, y)
  font("wide")
  local length = max(1, utf8.len(text) or #text)
  local scale = mid(1, 39 // length, 3)
  local top = y + 12 - 4 * scale
  outlined(fitted(text, 39), top, YELLOW, scale, 0x02)
end

function view.caption(text, y, colour)
  font("narrow")
  outlined(fitted(text, 62), y, colour, 1)
end

function view.title_of(car)
  return car.title ~= "" and car.title or car.name
end

-- A picture that goes by, again and again.
local function scenery(name, y, travelled)
  local x = -(travelled % 320)
  picture(name, x, y)
  picture(name, x + 320, y)
end

local function country(rail)
  local travelled = frame() * 3
  picture("sky", 0, 0)
  scenery("far", rail - 76, travelled // 12)
  scenery("near", rail - 62, travelled // 3)
  rectfill(0, rail, 319, 199, BLACK)
  rectfill(0, rail, 319, rail + 6, IRON)
  line(0, rail, 319, rail, STEEL)
  for x = -(travelled % 16), 319, 16 do
    rectfill(x, rail + 3, x + 9, rail + 4, 0x29)
  end
end

local function wheel(x, rail, radius)
  local y = rail - radius - 1
  circfill(x, y, radius, BLACK)
  circ(x, y, radius, STEEL)
  for spoke = 0, 2 do
    local angle = frame() * 1.5 / radius
      + spoke * math.pi / 3
    local across = (radius - 2) * math.cos(angle)
    local down = (radius - 2) * math.sin(angle)
    line(
      x + 0.5 - across, y + 0.5 - down,
      x + 0.5 + across, y + 0.5 + down, 0x32
    )
  end
  circfill(x, y, radius // 5, BRASS)
end

local function engine(x, rail)
  for puff = 0, 7 do
    local age = frame() % 10 + puff * 10
    local px = x + 98 - age * 1.6
    local py = rail - 72 - sqrt(age) * 2.4
    local radius = 3 + min(age, 80 - age) / 6
    circfill(px, py + 1, radius, 0x5e)
    circfill(px, py - 1, radius - 1, 0x7b)
  end
  picture("engine", x, rail - 71 + frame() // 10 % 2)
  for offset = 22, 74, 26 do
    wheel(x + offset, rail, 11)
  end
  wheel(x + 98, rail, 6)
  local angle = frame() * 1.5 / 11
  local rod_x = x + 22 + 6 * math.cos(angle)
  local rod_y = rail - 12 + 6 * math.sin(angle)
  rectfill(rod_x - 1, rod_y, rod_x + 54, rod_y + 1, 0x61)
end

local function wagon_length(scale)
  return 80 * scale + 16
end

-- The car's label, 80 by 50 pixels times the scale, in a
-- frame. A car that has none shows its number.
local function poster(car, number, x, y, scale, ink)
  local width, height = 80 * scale, 50 * scale
  rect(x - 2, y - 2, x + width + 1, y + height + 1, BRASS)
  rectfill(x - 1, y - 1, x + width, y + height, BLACK)
  if not part_label(car.name, x, y, width, height) then
    font("wide")
    local size = 3 * scale
    local left = x + (width - textwidth(number, size)) // 2
    print(number, left, y + 1 + 13 * scale, ink, size)
  end
end

local function wagon(car, number, x, rail, scale)
  local hue = LIVERIES[(number - 1) % #LIVERIES + 1]
  local length = wagon_length(scale)
  local right, floor = x + length - 1, rail - 13
  local jolt = (frame() // 7 + number * 3) % 9 // 8
  local top = floor - 50 * scale - 10 + jolt
  rectfill(
    x - COUPLING, floor - 1,
    right + 1 + COUPLING, floor, STEEL
  )
  rectfill(x, top, right, floor, 0x20 + hue)
  for y = top + 5, floor, 6 do
    line(x, y, right, y, 0x10 + hue)
  end
  rect(x, top, right, floor, BLACK)
  rectfill(x - 2, top - 3, right + 2, top, 0x11)
  line(x, top - 4, right, top - 4, STEEL)
  rectfill(x - 1, floor - 1, right + 1, floor + 2, IRON)
  poster(car, number, x + 8, top + 5, scale, 0x50 + hue)
  for axle in all { 12, 27, length - 28, length - 13 } do
    wheel(x + axle, rail, 6)
  end
end

function view.passing_train(cars, age)
  local rail, pitch = 172, wagon_length(1) + COUPLING
  country(rail)
  local length = ENGINE_LENGTH + #cars * pitch + COUPLING
  local front = (age * 0.75 + 300) % (320 + length) // 1
  for number, car in ipairs(cars) do
    local x = front - ENGINE_LENGTH - number * pitch
    if x > -pitch and x < 320 + COUPLING then
      wagon(car, number, x, rail, 1)
    end
  end
  engine(front - ENGINE_LENGTH, rail)
end

-- The view slides along the train from the car before.
function view.arriving_car(cars, place, age)
  local rail, pitch = 150, wagon_length(2) + COUPLING
  country(rail)
  local slide = (1 - min(1, age / 45)) ^ 3 * pitch // 1
  for offset = -2, 1 do
    local number = (place + offset - 1) % #cars + 1
    local x = 160 - wagon_length(2) // 2 + offset * pitch
    wagon(cars[number], number, x + slide, rail, 2)
  end
end

function view.credit(car)
  font("wide")
  outlined(fitted(view.title_of(car), 39), 162, WHITE, 1)
  if car.author ~= "" then
    view.caption("by " .. car.author, 173, 0x6e)
  end
  view.caption(car.controls, 187, 0x5e)
end

return view
