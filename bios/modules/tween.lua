-- Tweens: fields that glide to new values, in sequences with waits and calls. Time is counted in calls of `update`.

local ipairs, pairs, type, error, tostring = ipairs, pairs, type, error, tostring
local floor, sin, cos, sqrt, pi = math.floor, math.sin, math.cos, math.sqrt, math.pi

local function bounce(t)
  -- One fall and three rebounds, each half as long as the one before.
  local x = t * 2.75
  if x < 1 then return x * x end
  local middle, half = 1.5, 0.5
  while x > middle + half and half > 0.125 do middle, half = middle + half * 1.5, half / 2 end
  return 1 - half * half + (x - middle) ^ 2
end

local SLOW_STARTS = {
  quad = function(t) return t * t end,
  cubic = function(t) return t * t * t end,
  quart = function(t) return t * t * t * t end,
  sine = function(t) return 1 - cos(t * pi / 2) end,
  expo = function(t) return (2 ^ (10 * t) - 1) / 1023 end,
  circ = function(t) return 1 - sqrt(1 - t * t) end,
  back = function(t) return t * t * (2.7 * t - 1.7) end,
  elastic = function(t) return (2 ^ (10 * t) - 1) / 1023 * sin(t * pi * 6.5) end,
  bounce = function(t) return 1 - bounce(1 - t) end,
}

local ease = { linear = function(t) return t end }
for name, curve in pairs(SLOW_STARTS) do
  ease["in_" .. name] = curve
  ease["out_" .. name] = function(t) return 1 - curve(1 - t) end
  ease["in_out_" .. name] = function(t) return t < 0.5 and curve(t * 2) / 2 or 1 - curve(2 - t * 2) / 2 end
end

local tween = { ease = ease }
local Sequence = {}
Sequence.__index = Sequence

local running = {}
-- For each target, the sequence that last took each field. Only that one writes to it.
local owners = setmetatable({}, { __mode = "k" })

local function refuse(name, what, wanted, value)
  local found = (value == nil or type(value) == "number") and tostring(value) or "a " .. type(value)
  error("tween." .. name .. ": " .. what .. " must be " .. wanted .. ", but it is " .. found)
end

local function whole_frames(name, frames)
  if type(frames) ~= "number" or not (frames >= 0) then refuse(name, "frames", "a number from 0 up", frames) end
  return floor(frames + 0.5)
end

local function start(sequence)
  sequence.done, sequence.held = false, false
  if not sequence.listed then running[#running + 1] = sequence end
  sequence.listed = true
end

local function append(name, sequence, step)
  if getmetatable(sequence) ~= Sequence then error("tween: write :" .. name .. "() with a colon, not a dot") end
  sequence[#sequence + 1] = step
  sequence.frames = sequence.frames + step.frames
  if sequence.done and sequence.index == #sequence then start(sequence) end
  return sequence
end

function Sequence:to(target, frames, fields, easing)
  if type(target) ~= "table" then refuse("to", "the target", "a table", target) end
  frames = whole_frames("to", frames)
  if type(fields) ~= "table" then refuse("to", "fields", "a table such as { x = 100 }", fields) end
  local curve = type(easing) == "function" and easing or ease[easing or "out_quad"]
  if not curve then error("tween.to: there is no easing called \"" .. tostring(easing) .. "\". Try \"out_quad\"") end
  local keys, goals = {}, {}
  for key, goal in pairs(fields) do
    if type(goal) ~= "number" then refuse("to", "the goal for " .. tostring(key), "a number", goal) end
    if type(target[key]) ~= "number" then refuse("to", "the target's " .. tostring(key), "a number", target[key]) end
    keys[#keys + 1], goals[#goals + 1] = key, goal
  end
  return append("to", self, { frames = frames, target = target, keys = keys, goals = goals, curve = curve })
end

function Sequence:back()
  for index = #self, 1, -1 do
    local out = self[index]
    if out.target then
      return append("back", self, { frames = out.frames, target = out.target, keys = out.keys, curve = out.curve, undoes = out })
    end
  end
  error("tween.back: there is no `to` before it to go back on")
end

function Sequence:wait(frames)
  return append("wait", self, { frames = whole_frames("wait", frames) })
end

function Sequence:call(action)
  if type(action) ~= "function" then refuse("call", "the action", "a function", action) end
  return append("call", self, { frames = 0, action = action })
end

function Sequence:loop(times)
  if times ~= nil and type(times) ~= "number" then refuse("loop", "times", "a number", times) end
  if self.frames == 0 then error("tween.loop: a loop must take at least one frame") end
  self.passes = times or math.huge
  return self
end

function Sequence:stop() self.done = true end

function Sequence:pause() self.held = true end

function Sequence:resume() self.held = false end

local function claim(sequence, step)
  local target, keys = step.target, step.keys
  -- Start values are read once, so that every pass of a loop is the same.
  if step.undoes then
    step.starts, step.goals = step.undoes.goals, step.undoes.starts
  elseif not step.starts then
    step.starts = {}
    for index, key in ipairs(keys) do step.starts[index] = target[key] end
  end
  local owner = owners[target] or {}
  owners[target] = owner
  for _, key in ipairs(keys) do owner[key] = sequence end
end

local function move(sequence, step, elapsed)
  local target, keys, starts, goals = step.target, step.keys, step.starts, step.goals
  local owner = owners[target]
  local amount = elapsed < step.frames and step.curve(elapsed / step.frames)
  for index = 1, #keys do
    local key, goal = keys[index], goals[index]
    if owner[key] == sequence then target[key] = amount and starts[index] + (goal - starts[index]) * amount or goal end
  end
end

-- Spends `frames` on a sequence. Steps that take no time run as soon as they are reached.
local function advance(sequence, frames)
  while not sequence.done do
    local step = sequence[sequence.index]
    if not step then
      sequence.passes = sequence.passes - 1
      sequence.done = sequence.passes < 1
      if not sequence.done then sequence.index = 1 end
    else
      local elapsed = sequence.elapsed
      local spent = step.frames - elapsed
      if spent > 0 and frames == 0 then return end
      if spent > frames then spent = frames end
      if step.target then
        if elapsed == 0 then claim(sequence, step) end
        move(sequence, step, elapsed + spent)
      end
      frames, sequence.elapsed = frames - spent, elapsed + spent
      if sequence.elapsed < step.frames then return end
      sequence.index, sequence.elapsed = sequence.index + 1, 0
      if step.action then step.action(sequence) end
    end
  end
end

function Sequence:finish()
  self.passes = 1
  advance(self, self.frames)
end

local function new()
  return setmetatable({ index = 1, elapsed = 0, frames = 0, passes = 1, done = true }, Sequence)
end

function tween.to(target, frames, fields, easing) return new():to(target, frames, fields, easing) end

function tween.wait(frames) return new():wait(frames) end

function tween.after(frames, action) return new():wait(frames):call(action) end

function tween.every(frames, action) return new():wait(frames):call(action):loop() end

local function concerns(sequence, target)
  if sequence.done or target == nil then return not sequence.done end
  for _, step in ipairs(sequence) do
    if step.target == target then return true end
  end
  return false
end

function tween.stop(target)
  for _, sequence in ipairs(running) do
    if concerns(sequence, target) then sequence.done = true end
  end
end

function tween.busy(target)
  for _, sequence in ipairs(running) do
    if concerns(sequence, target) then return true end
  end
  return false
end

function tween.update()
  -- Those that a call starts are added past this count, and begin in the next frame.
  for index = 1, #running do
    local sequence = running[index]
    if sequence and not sequence.held then advance(sequence, 1) end
  end
  local kept = 0
  for index = 1, #running do
    local sequence = running[index]
    running[index], sequence.listed = nil, not sequence.done
    if sequence.listed then
      kept = kept + 1
      running[kept] = sequence
    end
  end
end

return tween
