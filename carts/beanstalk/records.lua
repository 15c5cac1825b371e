-- What the player has done in each level. It is saved
-- under the scene's name, so levels can be added and
-- moved.
local levels = require "levels"
local records = {}
local saved = load_data("records", {})

-- Gives `best`, in frames, and the prizes `beans`, `egg`
-- and `watch`. It is empty until the level is cleared.
function records.of(level)
  return saved[level.scene] or {}
end

function records.is_open(number)
  return number == 1
    or records.of(levels[number - 1]).best ~= nil
end

-- Says whether this run was the best so far.
function records.add(level, frames, has_beans, has_egg)
  local record = records.of(level)
  local is_best = not record.best or frames < record.best
  if is_best then record.best = frames end
  record.beans = record.beans or has_beans
  record.egg = record.egg or has_egg
  record.watch = record.best <= level.par * 60
  saved[level.scene] = record
  save_data("records", saved)
  return is_best
end

-- The sum of the best times, how many prizes have been
-- won, and how many there are.
function records.totals()
  local frames, prizes = 0, 0
  for level in all(levels) do
    local record = records.of(level)
    frames += record.best or 0
    for prize in all({ "beans", "egg", "watch" }) do
      if record[prize] then
        prizes += 1
      end
    end
  end
  return frames, prizes, 3 * #levels
end

return records
