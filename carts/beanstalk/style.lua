-- The cart's colours and the sprites that Lua draws, by
-- name, and ways to letter with them.
local style = {
  INK = 128,
  DIM = 143,
  PALE = 182,
  NIGHT = 157,
  GOLD = 155,
  DANGER = 150,
  LEAF = 133,
  STEM = 131,
  BLOSSOM = 171,
  WOOD = 140,
  BEAN = 302,
  EGG = 310,
  WATCH = 30,
  KEY = 94,
}
-- The large figures: where they are, and their lightest
-- colour.
local DIGIT_BANK, ZERO, SNOW = 4, 256, 184

function style.text(text, x, y, colour)
  for dy = -1, 1 do
    for dx = -1, 1 do
      print(text, x + dx, y + dy, style.INK)
    end
  end
  print(text, x, y, colour or WHITE)
end

function style.centred(text, y, colour)
  style.text(text, 160 - textwidth(text) // 2, y, colour)
end

function style.card(left, top, right, bottom)
  rectfill(left, top + 1, right, bottom - 1, style.INK)
  rectfill(left + 1, top, right - 1, bottom, style.INK)
  rectfill(
    left + 2,
    top + 2,
    right - 2,
    bottom - 2,
    style.NIGHT
  )
  rect(
    left + 1, top + 1, right - 1, bottom - 1, style.LEAF
  )
end

-- A prize that has not been won is drawn as its shadow.
function style.prize(sprite, x, y, is_won)
  if not is_won then
    for colour = style.INK + 1, 255 do
      pal(colour, style.INK)
    end
  end
  spr(sprite, x, y, 2, 2)
  pal()
end

function style.seconds(frames)
  return string.format("%.2f", frames / 60)
end

-- Large figures, centred on x.
function style.figures(text, x, y, colour)
  x -= (#text * 11 - 2) // 2
  bank(DIGIT_BANK)
  if colour then
    pal({ [SNOW] = colour, [SNOW - 1] = colour })
  end
  for figure in text:gmatch(".") do
    if figure == "." then
      rectfill(x + 1, y + 12, x + 5, y + 17, style.INK)
      local dot = colour or WHITE
      rectfill(x + 2, y + 13, x + 4, y + 15, dot)
      x += 5
    else
      spr(ZERO + tonumber(figure) * 2, x, y, 2, 3)
      x += 11
    end
  end
  pal()
  bank()
end

return style
