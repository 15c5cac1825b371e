-- A small game to change into your own: roll along the
-- rails and catch the gems. Change a number, then press
-- Ctrl+R to see what you did.

-- The screen is 320 by 200, with y counting down.
local RAIL = 168
local GEMS_TO_WIN = 10
-- These count 8x8 squares of bank 0, from the left.
local CART_SPRITE, GEM_SPRITE = 0, 6

local cart, gem, sparks, gems, seconds, best

local function place_gem()
  gem = { x = 24 + rnd(272), y = RAIL - 16 - rnd(56) }
end

local function catch_gem()
  for _ = 1, 12 do
    add(sparks, {
      x = gem.x, y = gem.y,
      dx = rnd(3) - 1.5, dy = -rnd(3),
    })
  end
  -- Each gem rings a little higher.
  sfx("pickup", { transpose = gems - 5 })
  gems += 1
  place_gem()
  if gems == GEMS_TO_WIN then
    best = min(seconds, best or seconds)
    save_data("best", best) -- kept for the next time
    music(-1)
    sfx("win")
    win()
  end
end

-- Runs once, at the start.
function _init()
  -- Its x and y are between its wheels.
  cart = { x = 160, y = RAIL, dx = 0, dy = 0 }
  sparks, gems, seconds = {}, 0, 0
  best = load_data("best")
  music("theme") -- from sound/songs.txt
  place_gem()
end

-- Runs 60 times a second, to move things.
function _update()
  if btn("left") then cart.dx -= 0.2 end
  if btn("right") then cart.dx += 0.2 end
  -- Button A is the Z key.
  if btnp("a") and cart.y == RAIL then
    cart.dy = -5
    sfx("jump")
  end

  cart.dx *= 0.94 -- friction
  cart.dy += 0.22 -- gravity
  cart.x = mid(12, cart.x + cart.dx, 308)
  cart.y = min(cart.y + cart.dy, RAIL)

  if gems < GEMS_TO_WIN then
    seconds += 1 / 60
    if abs(cart.x - gem.x) < 16
      and abs(cart.y - 10 - gem.y) < 16
    then
      catch_gem()
    end
  elseif btnp("b") then
    _init()
  end

  for spark in all(sparks) do
    spark.dy += 0.1
    spark.x += spark.dx
    spark.y += spark.dy
    if spark.y > RAIL then del(sparks, spark) end
  end
end

local function print_centred(text, y, colour, scale)
  local x = 160 - textwidth(text, scale) / 2
  print(text, x + 1, y + 1, BLACK, scale)
  print(text, x, y, colour, scale)
end

-- Runs after each update, to show them.
function _draw()
  picture("canyon", 0, 0) -- pictures/canyon.png

  -- The cart's two pictures are 3 sprites wide, and the
  -- gem's four are 2 wide.
  local wheels = flr(cart.x / 6) % 2
  spr(
    CART_SPRITE + wheels * 3, cart.x - 12, cart.y - 24,
    3, 3, cart.dx < 0
  )
  for spark in all(sparks) do
    circfill(spark.x, spark.y, 1, LIME)
  end

  if gems < GEMS_TO_WIN then
    local glint = frame() // 8 % 4
    spr(
      GEM_SPRITE + glint * 2, gem.x - 8,
      gem.y - 8 + math.sin(time() * 4) * 2, 2, 2
    )
    print_centred("Arrows roll, Z jumps", 186, PEACH)
  else
    print_centred("You win!", 56, YELLOW, 3)
    print_centred(
      string.format("Best time %.1f", best), 88, WHITE
    )
    print_centred("X plays again", 186, PEACH)
  end
  local score = string.format(
    "Gems %d of %d   Time %.1f", gems, GEMS_TO_WIN, seconds
  )
  print_centred(score, 8, WHITE)
end
