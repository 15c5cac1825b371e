-- The car is drawn twice: by moonlight, and then in its
-- own colours wherever a flame reaches.

local NIGHT, LANTERN, CANDLE = "night", 46, 22

local function light(x, y, radius)
  radius += math.sin(frame() / 5 + x) * 1.2
  for row = -radius // 2 * 2, radius, 2 do
    local half = sqrt(max(0, radius * radius - row * row))
    local left, top = x - half, y + row
    picture("lit", left, top, left, top, 2 * half, 2)
  end
end

function _draw()
  picture(NIGHT, 0, 0)
  for candle in all(all_of("candle")) do
    light(candle.x // 1, candle.y // 1, CANDLE)
  end
  local player = first_of("player")
  light(player.x // 1, player.y // 1, LANTERN)
  draw_scene()
end
