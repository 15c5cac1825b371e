-- The player slides until a crate or a patch of snow stops
-- it.

local SPEED, TILE, SNOW = 4, 16, 4
local WAYS = {
  left = { -1, 0, 16 },
  right = { 1, 0, 0 },
  up = { 0, -1 },
  down = { 0, 1 },
}
local sliding

local function is_blocked(player, way)
  return solid_at(
    player.x + way[1] * TILE, player.y + way[2] * TILE
  )
end

-- It can stop only in the middle of a tile.
local function must_stop(player)
  local x, y = player.x, player.y
  if x % TILE ~= TILE / 2 or y % TILE ~= TILE / 2 then
    return false
  end
  return is_blocked(player, sliding)
    or mget(x // TILE, y // TILE) == SNOW
end

function _update()
  local player = first_of("player")
  if player.leaving then return end
  if not sliding then
    for name, way in pairs(WAYS) do
      if btn(name) and not is_blocked(player, way) then
        sliding = way
      end
    end
    if not sliding then return end
    player.direction = sliding[3] or player.direction
    player:play("jump")
    sfx("step", { transpose = 12 })
  end
  player:place(
    player.x + sliding[1] * SPEED,
    player.y + sliding[2] * SPEED
  )
  if must_stop(player) then
    sliding = nil
    player:play("idle")
    sfx("bounce", { transpose = -7 })
  end
end
