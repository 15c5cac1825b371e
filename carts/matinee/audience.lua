-- The people in the stalls, who hold up the choices on
-- placards.

local audience = {}
local cheering = 0

function audience.cheer()
  cheering = 150
end

function audience.update()
  cheering = max(cheering - 1, 0)
  if cheering > 0 and rnd(3) < 1 then
    sfx("clap", {
      volume = cheering / 200,
      pan = rnd(2) - 1,
      transpose = rnd(6) - 3,
    })
  end
end

local function draw_placard(text, x, is_chosen)
  local half = textwidth(text) // 2 + 5
  local y = is_chosen and 146 + frame() // 20 % 2 or 151
  local paper = is_chosen and YELLOW or LIGHT_GREY
  rectfill(x - 1, y, x, 186, BROWN)
  rectfill(x - half, y, x + half, y + 14, paper)
  rect(x - half, y, x + half, y + 14, BLACK)
  print(text, x - half + 6, y + 4, BLACK)
end

-- There are five sorts of head along the top of the bank,
-- each three sprites across and four down.
local function draw_row(y, first_x, pitch, seed)
  for seat = 0, 320 // pitch do
    local head = (seat * 3 + seed) % 5 * 3
    local x = first_x + seat * pitch
    -- Now and then, each of them fidgets.
    if (frame() + seat * 83 + seed * 40) % 400 < 30 then
      x += 1
    end
    local leap = 0
    if cheering > 0 then
      leap = abs(math.sin(frame() / 6 + seat * 2)) * 6
    end
    spr(head, x, y - leap + seat % 3, 3, 4, seat % 2 == 1)
  end
end

function audience.draw(choices, chosen)
  draw_row(152, -6, 27, 0)
  for index, choice in ipairs(choices or {}) do
    local x = index * 140 - 50
    draw_placard(choice[1], x, index == chosen)
  end
  draw_row(167, -16, 34, 2)
  rectfill(0, 188, 319, 199, BLACK)
end

return audience
