-- Path-finding on the tile map or on a grid of the cart's own. The searching is done by the console.

local _, bios = ...
local type, error, setmetatable, floor, unpack = type, error, setmetatable, math.floor, string.unpack

-- The console's measure of one straight step, and its numbering of the ways to go.
local STRAIGHT, UNREACHED = 70, 0xffffffff
local DX, DY = { [0] = 0, 1, 0, -1, 0, 1, -1, -1, 1 }, { [0] = 0, 0, -1, 0, 1, -1, -1, 1, 1 }

local paths = { find = bios.find_route }

local function index_of(area, name, column, row)
  if type(column) ~= "number" or type(row) ~= "number" then
    error(name .. ": the column and the row must be numbers, but they are " .. type(column) .. " and " .. type(row))
  end
  if column >= 0 and column < area.columns and row >= 0 and row < area.rows then
    return floor(row) * area.columns + floor(column)
  end
end

local Field = {}
Field.__index = Field

local function look_up(field, name, column, row)
  local index = index_of(field, name, column, row)
  if not index then return end
  local distance, way = unpack("<I4B", field.cells, index * 5 + 1)
  if distance ~= UNREACHED then return distance, way end
end

function Field:distance(column, row)
  local distance = look_up(self, "distance", column, row)
  return distance and (distance % STRAIGHT == 0 and distance // STRAIGHT or distance / STRAIGHT)
end

function Field:step(column, row)
  local _, way = look_up(self, "step", column, row)
  return DX[way or 0], DY[way or 0]
end

function Field:route(column, row)
  if not look_up(self, "route", column, row) then return nil end
  local route = {}
  column, row = floor(column), floor(row)
  while true do
    local dx, dy = self:step(column, row)
    if dx == 0 and dy == 0 then return route end
    column, row = column + dx, row + dy
    local x, y = (column + 0.5) * self.tile_width // 1, (row + 0.5) * self.tile_height // 1
    route[#route + 1] = { column = column, row = row, x = floor(x), y = floor(y) }
  end
end

function paths.field(goals, row, options)
  if type(goals) == "table" then options = row else goals = { { column = goals, row = row } } end
  return setmetatable(bios.find_distances(goals, options), Field)
end

local Grid = {}
Grid.__index = Grid

function Grid:set(column, row, cost)
  local index = index_of(self, "set", column, row)
  if cost == true then cost = 1 end
  if cost and not (type(cost) == "number" and cost >= 1 and cost <= 255) then
    error("paths: a cell costs from 1 to 255, or false if it is a wall, not " .. tostring(cost))
  end
  if index then self[index + 1] = cost and floor(cost) or false end
end

function Grid:get(column, row)
  local index = index_of(self, "get", column, row)
  return index and self[index + 1] or false
end

function paths.grid(columns, rows, cost)
  if type(columns) ~= "number" or type(rows) ~= "number" or not (columns >= 1 and rows >= 1 and columns * rows <= 65536) then
    error("paths.grid: a grid has from 1 to 65,536 cells, given as columns and rows")
  end
  local grid = setmetatable({ columns = floor(columns), rows = floor(rows) }, Grid)
  for row = 0, grid.rows - 1 do
    for column = 0, grid.columns - 1 do grid:set(column, row, cost == nil or cost(column, row)) end
  end
  return grid
end

return paths
