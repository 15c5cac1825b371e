-- The train that a chainwreck's cars are joined to. It
-- shuffles them, hides the goals, and credits each car on
-- entry. The cars are this cart's parts, and `globals` is
-- all that goes in and out of them.

local view = require "view"

local GOALS = 5
-- A press that ended one screen must not skip the next.
local DEAF_FRAMES = 20
local CREDIT_FRAMES = 240
local FADE_FRAMES = 12

local cars, place = list_parts(), 1
local screen, age, leaving = nil, 0, nil
local title, credit, inside, ending = {}, {}, {}, {}

local function shuffled(list)
  local copy = table.move(list, 1, #list, 1, {})
  for last = #copy, 2, -1 do
    local other = math.random(last)
    copy[last], copy[other] = copy[other], copy[last]
  end
  return copy
end

local function show(next_screen)
  screen, age, leaving = next_screen, 0, nil
  music("journey", { restart = false, fade = 0.5 })
end

local function fade_then(action)
  leaving = { frames = FADE_FRAMES, action = action }
end

local function pressed()
  local _, _, is_down = mouse()
  if age <= DEAF_FRAMES then return false end
  return btnp("a", 0, false) or btnp("b", 0, false)
    or is_down
end

function _init()
  cars = shuffled(cars)
  globals.goals_left = min(GOALS, #cars)
  for index, car in ipairs(shuffled(cars)) do
    car.has_goal = index <= GOALS
  end
  show(title)
end

function title.update()
  if pressed() and #cars > 0 then
    sfx("blip")
    fade_then(function() show(credit) end)
  end
end

function title.draw()
  view.passing_train(cars, age)
  local name = paragraphs("title")[1]
  view.headline(name, 22)
  local task = #cars
    .. (#cars == 1 and " car. " or " cars. ")
    .. "Find the golden tickets, then the exit."
  view.caption(task, 58, WHITE)
  if age % 60 < 44 then
    view.caption("Press Z to board", 186, YELLOW)
  end
end

function credit.update()
  if pressed() or age == CREDIT_FRAMES then
    music(-1, { fade = FADE_FRAMES / 60 })
    fade_then(function()
      globals.goal_here = cars[place].has_goal
      screen = inside
      enter_part(cars[place].name)
    end)
  end
end

function credit.draw()
  local car = cars[place]
  view.arriving_car(cars, place, age)
  local news = "No ticket here. Find the door."
  if globals.goals_left == 0 then
    news = "The exit is open!"
  elseif car.has_goal then
    news = "A ticket is in this car!"
  end
  local where = "Car " .. place .. " of " .. #cars
  view.caption(where .. ". " .. news, 4, YELLOW)
  view.credit(car)
end

-- This cart stands still while a car is played, so this
-- runs as the player comes out.
function inside.update()
  local car = cars[place]
  car.has_goal = car.has_goal and globals.goal_here
  globals.goals_left = 0
  for _, other in ipairs(cars) do
    if other.has_goal then globals.goals_left += 1 end
  end
  ending.is_won = part_won() and globals.goals_left == 0
  if ending.is_won then win() end
  if ending.is_won or globals.lives <= 0 then
    local score = was_rewound() and 0 or globals.score
    ending.best = max(load_data("best", 0), score)
    save_data("best", ending.best)
    show(ending)
  else
    place = place % #cars + 1
    show(credit)
  end
end

function inside.draw() end

function ending.update()
  if age > 3 * DEAF_FRAMES and pressed() then
    fade_then(reset)
  end
end

function ending.draw()
  view.passing_train(cars, age + 200)
  view.headline(
    ending.is_won and "You made it!" or "Derailed", 12
  )
  local scores = "Score " .. flr(globals.score)
    .. "    Best " .. flr(ending.best)
  view.caption(scores, 44, WHITE)
  local car = cars[age // 120 % #cars + 1]
  local thanks = view.title_of(car)
  if car.author ~= "" then
    thanks = thanks .. ", by " .. car.author
  end
  view.caption(thanks, 58, YELLOW)
  if age > 3 * DEAF_FRAMES and age % 60 < 44 then
    view.caption("Press Z to ride again", 186, YELLOW)
  end
end

function _update()
  age += 1
  if not leaving then return screen.update() end
  leaving.frames -= 1
  if leaving.frames == 0 then
    local action = leaving.action
    leaving, age = nil, 0
    action()
  end
end

function _draw()
  screen.draw()
  local frames = leaving and leaving.frames or age
  fade(1 - frames / FADE_FRAMES)
end
