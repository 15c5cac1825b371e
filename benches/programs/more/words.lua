-- Exercises dictionaries with string keys: word counts, sets, a Markov chain and cells keyed by "x,y".
local ROUNDS = 64
local SYLLABLES = { "ka", "ri", "to", "mun", "sel", "o", "bra", "ne", "dil", "up", "gor", "ha", "vi", "zen" }

local seed = 17
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local text = {}
for i = 1, 15000 do
  local word = ""
  for _ = 1, random(4) do word = word .. SYLLABLES[random(#SYLLABLES)] end
  text[i] = word
end

local function count_words(first, last)
  local counts = {}
  for i = first, last do counts[text[i]] = (counts[text[i]] or 0) + 1 end
  return counts
end

local function shared(a, b)
  local both, size = {}, 0
  for word in pairs(a) do
    if b[word] then both[word], size = true, size + 1 end
  end
  return both, size
end

local function babble(length)
  local followers = {}
  for i = 1, 6000 do
    local key = text[i] .. " " .. text[i + 1]
    local list = followers[key]
    if not list then
      list = {}
      followers[key] = list
    end
    list[#list + 1] = text[i + 2]
  end
  local a, b, letters = text[1], text[2], 0
  for _ = 1, length do
    local list = followers[a .. " " .. b] or { text[2] }
    a, b = b, list[random(#list)]
    letters = letters + #b
  end
  return letters
end

local function wander(steps)
  local visited, x, y, revisits = {}, 0, 0, 0
  for _ = 1, steps do
    x, y = x + random(3) - 2, y + random(3) - 2
    local key = x .. "," .. y
    if visited[key] then visited[key], revisits = nil, revisits + 1 else visited[key] = true end
  end
  return revisits
end

local checksum = 0
for round = 1, ROUNDS do
  local early, late = count_words(round, 7500), count_words(7501, #text)
  local both, size = shared(early, late)
  for word in pairs(both) do early[word] = nil end
  for word, count in pairs(early) do checksum = checksum + #word * count end
  checksum = checksum + size + babble(3000) + wander(6000)
end
print(string.format("words %d", checksum))
