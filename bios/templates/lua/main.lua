-- A small game to change into your own: roll along the rails and catch the gems.
-- Save this file, then press Ctrl+R in the game to see what you did.

local RAIL = 168 -- the screen is 320 by 200
local GEMS_TO_WIN = 10
local CART_SPRITE, GEM_SPRITE, TRACK_SPRITE = 1, 3, 4 -- 8x8 squares of banks/0.png, counted from the left

local cart, gem, score

local function place_gem()
  gem = { x = 16 + rnd(280), y = RAIL - 16 - rnd(48) }
end

-- Runs once, at the start.
function _init()
  cart = { x = 152, y = RAIL - 16, dx = 0, dy = 0 }
  score = 0
  place_gem()
end

-- Runs 60 times a second, to move things.
function _update()
  if btn(0) then cart.dx -= 0.2 end -- left
  if btn(1) then cart.dx += 0.2 end -- right
  if btnp(4) and cart.y == RAIL - 16 then cart.dy = -5 end -- button A, which is the Z key

  cart.dx *= 0.94
  cart.dy += 0.22
  cart.x = mid(0, cart.x + cart.dx, 304)
  cart.y = min(cart.y + cart.dy, RAIL - 16)

  if abs(cart.x + 4 - gem.x) < 12 and abs(cart.y + 4 - gem.y) < 12 then
    score += 1
    place_gem()
    if score == GEMS_TO_WIN then win() end
  end
end

-- Runs after each update, to show them.
function _draw()
  cls(LIGHT_BLUE)
  circfill(268, 44, 16, YELLOW)
  ovalfill(-60, 120, 170, 260, LIGHT_GREEN)
  ovalfill(120, 136, 380, 260, GREEN)
  rectfill(0, RAIL, 319, 199, BROWN)
  for x = 0, 312, 8 do
    spr(TRACK_SPRITE, x, RAIL)
  end

  spr(GEM_SPRITE, gem.x, gem.y + math.sin(time() * 4) * 2)
  spr(CART_SPRITE, cart.x, cart.y, 2, 2)

  print("Gems: " .. score .. " of " .. GEMS_TO_WIN, 8, 8, DARK_BLUE)
  if score >= GEMS_TO_WIN then print("You win!", 128, 72, DARK_BLUE) end
  print("Arrows roll, Z jumps", 80, 186, PEACH)
end
