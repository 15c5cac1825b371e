-- Kinds of ground, in the order of the columns of
-- pictures/blocks.png. Each has a twin in the next column,
-- to break up large patches.

local ground = {
  DEEP = 0, SEA = 2, SHOAL = 4, LAGOON = 6, SAND = 8,
  MEADOW = 10, GRASS = 12, WOOD = 14, ROCK = 16, SNOW = 18,
  WHEAT = 20, HEATHER = 22,
}

-- A number from 0 to 1 that looks random but is always the
-- same for x, y. Unlike rnd(), it gives every player the
-- same islands.
function ground.scatter(x, y)
  local n = (x * 7919 + y * 6733 + 1201) % 32749
  return (n * n % 32749 * 251 + x * y) % 1021 / 1021
end

return ground
