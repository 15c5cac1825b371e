-- Exercises floating point: bodies under gravity, a Fourier transform with sin and cos, and a matrix product.
local STEPS = 12000
local sqrt, sin, cos, pi = math.sqrt, math.sin, math.cos, math.pi

local bodies = { { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0, mass = 1000 } }
for i = 1, 11 do
  local radius, angle = 10 + i * 6, i * 2.4
  local speed = sqrt(1000 / radius)
  bodies[#bodies + 1] = {
    x = radius * cos(angle), y = radius * sin(angle), z = i % 3 - 1,
    vx = -speed * sin(angle), vy = speed * cos(angle), vz = 0, mass = 0.01 * i,
  }
end

local function advance(dt)
  for i = 1, #bodies do
    local a = bodies[i]
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      local distance = sqrt(dx ^ 2 + dy ^ 2 + dz ^ 2)
      local pull = dt / (distance * distance * distance)
      a.vx, a.vy, a.vz = a.vx - dx * b.mass * pull, a.vy - dy * b.mass * pull, a.vz - dz * b.mass * pull
      b.vx, b.vy, b.vz = b.vx + dx * a.mass * pull, b.vy + dy * a.mass * pull, b.vz + dz * a.mass * pull
    end
  end
  for _, body in ipairs(bodies) do
    body.x, body.y, body.z = body.x + dt * body.vx, body.y + dt * body.vy, body.z + dt * body.vz
  end
end

local function strongest_frequency(samples)
  local best, best_power = 0, 0
  for k = 1, 150 do
    local real, imaginary = 0, 0
    for n, sample in ipairs(samples) do
      local angle = 2 * pi * k * n / #samples
      real, imaginary = real + sample * cos(angle), imaginary - sample * sin(angle)
    end
    local power = math.log(real * real + imaginary * imaginary)
    if power > best_power then best, best_power = k, power end
  end
  return best
end

local function multiply(a, b)
  local product = {}
  for i = 1, #a do
    product[i] = {}
    for j = 1, #b[1] do
      local sum = 0
      for k = 1, #b do sum = sum + a[i][k] * b[k][j] end
      product[i][j] = sum
    end
  end
  return product
end

local c, s = cos(0.001), sin(0.001)
local turn = { { c, -s, 0, 0 }, { s, c, 0, 0 }, { 0, 0, 1, 0.5 }, { 0, 0, 0, 1 } }
local camera, track = turn, {}
for step = 1, STEPS do
  advance(0.02)
  camera = multiply(camera, turn)
  track[step] = bodies[2].x
end
print(string.format("orbits %.3f %.3f %d", bodies[5].x, camera[1][1], strongest_frequency(track)))
