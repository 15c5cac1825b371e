-- Exercises a language inside Lua: an expression tree is walked, then compiled for a stack machine that runs two ways.
local TURNS = 64000
local PUSH, LOAD, STORE, ADD, MULTIPLY, REMAINDER, LESS, JUMP_IF, HALT = 1, 2, 3, 4, 5, 6, 7, 8, 9
local OPCODES = { ["+"] = ADD, ["*"] = MULTIPLY, ["%"] = REMAINDER, ["<"] = LESS }

local function node(value)
  if type(value) == "number" then return { tag = "number", value = value } end
  if type(value) == "string" then return { tag = "name", name = value } end
  if value[1] == "=" then return { tag = "assign", name = value[2], value = node(value[3]) } end
  return { tag = "binary", operator = value[1], left = node(value[2]), right = node(value[3]) }
end

local body = {
  node { "=", "a", { "%", { "+", { "*", "a", 31 }, "i" }, 65521 } },
  node { "=", "b", { "%", { "+", "b", { "*", "a", "a" } }, 9973 } },
  node { "=", "i", { "+", "i", 1 } },
}
local condition = node { "<", "i", TURNS }

local function evaluate(tree, names)
  local tag = tree.tag
  if tag == "number" then return tree.value end
  if tag == "name" then return names[tree.name] end
  if tag == "assign" then
    names[tree.name] = evaluate(tree.value, names)
    return
  end
  local left, right, operator = evaluate(tree.left, names), evaluate(tree.right, names), tree.operator
  if operator == "+" then return left + right
  elseif operator == "*" then return left * right
  elseif operator == "%" then return left % right
  else return left < right end
end

local code = {}
local function emit(opcode, operand) code[#code + 1] = { opcode, operand } end
local compilers = {}
local function compile(tree) compilers[tree.tag](tree) end
function compilers.number(tree) emit(PUSH, tree.value) end
function compilers.name(tree) emit(LOAD, tree.name) end
function compilers.assign(tree) compile(tree.value) emit(STORE, tree.name) end
function compilers.binary(tree) compile(tree.left) compile(tree.right) emit(OPCODES[tree.operator]) end

for _, statement in ipairs(body) do compile(statement) end
compile(condition)
emit(JUMP_IF, 1)
emit(HALT)

local function run_with_branches(names)
  local stack, top, pc = {}, 0, 1
  while true do
    local opcode, operand = code[pc][1], code[pc][2]
    pc = pc + 1
    if opcode == PUSH then top = top + 1; stack[top] = operand
    elseif opcode == LOAD then top = top + 1; stack[top] = names[operand]
    elseif opcode == STORE then names[operand] = stack[top]; top = top - 1
    elseif opcode == ADD then top = top - 1; stack[top] = stack[top] + stack[top + 1]
    elseif opcode == MULTIPLY then top = top - 1; stack[top] = stack[top] * stack[top + 1]
    elseif opcode == REMAINDER then top = top - 1; stack[top] = stack[top] % stack[top + 1]
    elseif opcode == LESS then top = top - 1; stack[top] = stack[top] < stack[top + 1]
    elseif opcode == JUMP_IF then
      if stack[top] then pc = operand end
      top = top - 1
    else return end
  end
end

local function push(machine, value) table.insert(machine.stack, value) end
local function pop(machine) return table.remove(machine.stack) end
local handlers = {
  [PUSH] = push,
  [LOAD] = function(m, name) push(m, m.names[name]) end,
  [STORE] = function(m, name) m.names[name] = pop(m) end,
  [ADD] = function(m) push(m, pop(m) + pop(m)) end,
  [MULTIPLY] = function(m) push(m, pop(m) * pop(m)) end,
  [REMAINDER] = function(m) local by = pop(m); push(m, pop(m) % by) end,
  [LESS] = function(m) local right = pop(m); push(m, pop(m) < right) end,
  [JUMP_IF] = function(m, target) if pop(m) then m.pc = target end end,
  [HALT] = function(m) m.halted = true end,
}

local function run_with_handlers(names)
  local machine = { stack = {}, pc = 1, names = names }
  while not machine.halted do
    local instruction = code[machine.pc]
    machine.pc = machine.pc + 1
    handlers[instruction[1]](machine, instruction[2])
  end
end

local function walk(names)
  repeat
    for _, statement in ipairs(body) do evaluate(statement, names) end
  until not evaluate(condition, names)
end

local results = {}
for i, run in ipairs { walk, run_with_branches, run_with_handlers } do
  local names = { a = i, b = 0, i = 0 }
  run(names)
  results[i] = string.format("%d", names.b)
end
print("interpreter " .. table.concat(results, " "))
