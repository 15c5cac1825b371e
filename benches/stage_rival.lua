-- The game of stage.rs as a good Lua programmer would write it: one pass over the objects, rules folded into that
-- pass, no garbage, and a grid of linked lists. It does not sweep for contacts in mid-move, as the stage does.

local floor = math.floor
local CELL, COLUMNS, SIDE = 8, 42, 6
local score, lost, bumps, ticks, level, lives = 0, 0, 0, 0, 0, 3

local solid = {}
for row = 0, 24 do for column = 0, 39 do solid[row * 40 + column + 1] = fget(mget(column, row), 0) end end

local balls, by_kind, heads, stamps = {}, {}, {}, {}
for kind = 0, 7 do by_kind[kind + 1] = {} end
for cell = 1, COLUMNS * 28 do heads[cell], stamps[cell] = false, -1 end
for index = 0, COUNT - 1 do
  local x, y, speed, direction = start_of(index)
  local angle, kind = direction * math.pi / 16, index % 8
  -- x and y are its top left corner, and px and py the same in whole pixels.
  local ball = {
    x = x - 3.0, y = y - 3.0, px = x - 3, py = y - 3, vx = math.cos(angle) * speed / 16, vy = -math.sin(angle) * speed / 16,
    kind = kind, health = 20, zone = 17 + kind * 36, next = false, touched = {}, id = index + 1,
  }
  for other = 1, COUNT do ball.touched[other] = -2 end
  balls[index + 1] = ball
  table.insert(by_kind[kind + 1], ball)
end

function _update()
  local now, balls, solid, heads, stamps = frame(), balls, solid, heads, stamps
  for index = 1, #balls do
    local ball = balls[index]
    local vx, vy, py = ball.vx, ball.vy, ball.py
    local x, y = ball.x + vx, ball.y + vy
    local px = floor(x)
    local column = (vx > 0 and px + 5 or px) // 8 + 1
    if solid[py // 8 * 40 + column] or solid[(py + 5) // 8 * 40 + column] then
      x, px, ball.vx, bumps = ball.x, ball.px, -vx, bumps + 1
    end
    py = floor(y)
    local row = (vy > 0 and py + 5 or py) // 8 * 40 + 1
    if solid[row + px // 8] or solid[row + (px + 5) // 8] then
      y, py, ball.vy, bumps = ball.y, ball.py, -vy, bumps + 1
    end

    local health = ball.health
    if health <= 0 then
      x, y, px, py, ball.health, lost = 147.0, 87.0, 147, 87, 20, lost + 1
    elseif health > 25 then
      ball.health = 25
    elseif py >= 57 and py < 65 and px >= ball.zone and px < ball.zone + 8 then
      ball.health = health + 1
    end
    ball.x, ball.y, ball.px, ball.py = x, y, px, py

    -- Each ball looks at those before it, in the cells that a touching ball's corner could be in.
    local left, right = (px - 5) // CELL, (px + 5) // CELL
    for start = ((py - 5) // CELL + 1) * COLUMNS + 2, ((py + 5) // CELL + 1) * COLUMNS + 2, COLUMNS do
      for cell = start + left, start + right do
        if stamps[cell] == now then
          local other = heads[cell]
          while other do
            local dx, dy = other.px - px, other.py - py
            if dx < SIDE and dx > -SIDE and dy < SIDE and dy > -SIDE and other.kind ~= ball.kind then
              local touched, id = ball.touched, other.id
              if touched[id] ~= now - 1 then
                local victim = ball.kind > other.kind and ball or other
                victim.health, score = victim.health - 1, score + 1
              end
              touched[id] = now
            end
            other = other.next
          end
        end
      end
    end
    local cell = (py // CELL + 1) * COLUMNS + 2 + px // CELL
    ball.next = stamps[cell] == now and heads[cell]
    heads[cell], stamps[cell] = ball, now
  end

  for kind = 0, 7 do
    if now > 0 and now % (30 + kind) == 0 then ticks += 1 end
    if now > 0 and now % (200 + kind * 10) == 0 then
      for _, ball in ipairs(by_kind[kind + 1]) do ball.vx, ball.vy = -ball.vx, -ball.vy end
    end
    if score > 1000000 * (kind + 1) then level += 1 end
    if lost == 10 * kind and ticks > 1000000 then lives += 1 end
    if btnp(kind, 0, false) then level += 1 end
  end
end

function _draw()
  if not DRAWS then return end
  cls()
  map(0, 0, 0, 0, 40, 25)
  for index = 1, #balls do
    local ball = balls[index]
    spr(2, ball.px, ball.py, 0.75, 0.75, ball.vx < 0)
  end
end

function report() trace(score) end
