-- goto and labels.
local check = require "check"
local expect = check.expect
local error_of = check.error_of
local write, read = check.diary()

for i = 1, 4 do
  if i % 2 == 0 then goto continue end
  local odd = i
  write(odd)
  ::continue:: ;
end
expect(read())("1 3")

for x = 1, 3 do
  for y = 1, 3 do
    if x * y == 4 then goto found end
    write(x .. y)
  end
end
::found::
expect(read())("11 12 13 21")

do
  local getters = {}
  ::again::
  local own
  expect(own)(nil)
  own = #getters + 1
  getters[own] = function() return own end
  if own < 3 then goto again end
  expect(getters[1](), getters[2](), getters[3]())(1, 2, 3)
end

do
  goto third
  ::first:: write(1) goto out
  ::second:: write(2) goto first
  ::third:: write(3) goto second
  ::out::
end
expect(read())("3 2 1")

expect(error_of "goto nowhere")("s:1: no visible label 'nowhere' for <goto> at line 1")
expect(error_of "do ::inside:: end goto inside")("s:1: no visible label 'inside' for <goto> at line 1")
expect(error_of "::top:: local function f() goto top end")("s:1: no visible label 'top' for <goto> at line 1")
expect(error_of "::twice:: do ::twice:: end")("s:1: label 'twice' already defined on line 1")
expect(error_of "goto past local x ::past:: print(x)")("s:1: <goto past> at line 1 jumps into the scope of local 'x'")
expect(error_of "repeat goto past local x ::past:: until x")("s:1: <goto past> at line 1 jumps into the scope of local 'x'")
expect(error_of "break")("s:1: break outside loop at line 1")

-- A local that only the next turn of a loop reads, because its scope ends with the loop.
local function chain_length(link)
  local count = 0
  do
    local node = link
    repeat
      count = count + 1
      node = node.next
    until not node or count > 9
  end
  do
    local node = link
    repeat
      count = count + 1
      if count > 19 then break end
      node = node.next
    until not node
  end
  return count
end
for _ = 1, 3 do assert(chain_length { next = { next = {} } } == 6) end
