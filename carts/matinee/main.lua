-- Matinee: a branching film. All of it is one film,
-- "runaway", with a marker at the start of each shot. Open
-- the Film editor to see them. The story below only says
-- which shot leads to which.

local audience = require "audience"

-- A shot goes on to its `next`, or stops on its last frame
-- to offer `choices` or to name an `ending`.
local STORY = {
  station = { next = "points" },
  points = {
    choices = {
      { "To the gorge", "gorge" },
      { "To the meadow", "meadow" },
    },
  },
  gorge = {
    choices = {
      { "Brake!", "splash" },
      { "Full steam!", "leap" },
    },
  },
  meadow = {
    choices = {
      { "Whistle!", "moon" },
      { "Brake!", "cow" },
    },
  },
  leap = { next = "pier" },
  moon = { next = "pier" },
  pier = {
    choices = {
      { "Full steam!", "sea" },
      { "Brake!", "home" },
    },
  },
  splash = { ending = "An early bath" },
  cow = { ending = "No standing passengers" },
  sea = { ending = "A life on the ocean wave" },
  home = {
    ending = "The catch of the day",
    is_happy = true,
  },
}
local ENDINGS = { "splash", "cow", "sea", "home" }
local SCREEN_TOP = 14

local shot          -- its name, or nil on the title
local last_question -- where to go back to after an ending
local choices       -- what is being asked, if anything
local chosen = 1

-- A shot lasts until the next marker, or else to the end
-- of the film.
local function end_of(name)
  local info = film_info("runaway")
  local last = info.frames
  for _, frame in pairs(info.markers) do
    if frame > info.markers[name] then
      last = min(last, frame)
    end
  end
  return last
end

local function show_title()
  shot, choices = nil, nil
  film("runaway", {
    from = "title", to = end_of("title"), loop = true,
  })
  music("chase", { restart = false })
  music_set({ volume = 1, tempo = 1 })
end

local function play(name)
  shot, choices = name, nil
  film("runaway", {
    from = name, to = end_of(name), stay = true,
  })
  -- The pianist plays softly under the film's own sound.
  music("chase", { restart = false })
  music_set({ volume = 0.5, tempo = 1.15 })
end

local function finish_shot()
  local story = STORY[shot]
  chosen = 1
  if story.next then
    play(story.next)
  elseif story.choices then
    choices, last_question = story.choices, shot
    music("suspense")
  else
    save_data(shot, true)
    choices = {
      { "Wind it back", last_question },
      { "Leave" },
    }
    music(story.is_happy and "bravo" or "alas")
    if story.is_happy then
      chosen = 2
      audience.cheer()
      win()
    end
  end
end

function _init()
  show_title()
end

function _update()
  audience.update()
  if not shot then
    if btnp("a", 0, false) then play("station") end
  elseif not choices then
    if btnp("b", 0, false) then
      film_seek(end_of(shot) - 1)
    end
    if film_ended() then finish_shot() end
  elseif btnp("a", 0, false) then
    sfx("clap")
    local next_shot = choices[chosen][2]
    if next_shot then play(next_shot) else show_title() end
  elseif btnp("left") and chosen > 1 then
    chosen -= 1
    sfx("rim")
  elseif btnp("right") and chosen < #choices then
    chosen += 1
    sfx("rim")
  end
end

local function centred(text, y, colour, scale)
  local x = 160 - textwidth(text, scale) // 2
  print(text, x + 1, y + 1, BLACK, scale)
  print(text, x, y, colour, scale)
end

-- A star for each ending, lit once it has been seen.
local function draw_stars(y)
  for index, name in ipairs(ENDINGS) do
    local star = load_data(name) and 128 or 129
    spr(star, 126 + index * 12, y)
  end
end

-- It has a card behind it, to be read against any sky.
local function draw_ending(name)
  local half = textwidth(name) // 2 + 8
  rectfill(160 - half, 18, 159 + half, 43, BLACK)
  rect(161 - half, 19, 158 + half, 42, BROWN)
  centred(name, 22, YELLOW)
  draw_stars(32)
end

function _draw()
  cls(BLACK)
  -- Drawing the film here, instead of leaving it to the
  -- console, lets the cinema go over it.
  film_draw(0, SCREEN_TOP)
  picture("cinema")
  font("wide")
  if not shot then
    centred("RUNAWAY!", 26, YELLOW, 3)
    centred("A picture in which you decide", 54, WHITE)
    draw_stars(127)
  elseif choices and STORY[shot].ending then
    draw_ending(STORY[shot].ending)
  end
  audience.draw(choices, chosen)
  font("narrow")
  if not shot then
    local keys = "Z starts the picture      "
      .. "Left and right choose      X skips"
    centred(keys, 190, WHITE)
  elseif choices then
    centred("Left and right choose, Z decides", 190, WHITE)
  end
end
