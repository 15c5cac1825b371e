-- Turns PICO-8's shorthand into Lua, keeping every line where it was so that errors point at it.

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

-- Buttons and fill patterns are written as symbols.
local SYMBOLS = {
  ["⬅"] = "0", ["➡"] = "1", ["⬆"] = "2", ["⬇"] = "3", ["🅾"] = "4", ["❎"] = "5",
  ["█"] = "0", ["▒"] = "0x5a5a.8", ["░"] = "0x7d7d.8", ["▤"] = "0x0f0f.8", ["▥"] = "0x5555.8",
}
-- In texts, the buttons become characters that the fonts have, and the keys that press them here.
local IN_TEXT = { ["⬅"] = "←", ["➡"] = "→", ["⬆"] = "↑", ["⬇"] = "↓", ["🅾"] = "Z", ["❎"] = "X", ["\u{fe0f}"] = "" }
local OPERATORS = { ["\\"] = "//", ["^^"] = "~", ["\\="] = "//=" }
local CONTINUE_A_CONDITION = set_of("then do and or . : [ ( + - * / // % ^ .. == ~= != < > <= >= & | ~ << >>")
local CHARACTER = "[\xc2-\xf4][\x80-\xbf]*"

local function end_of_long_bracket(code, at)
  local level = code:match("^%[(=*)%[", at)
  return level and (select(2, code:find("]" .. level .. "]", at, true)) or #code)
end

local function end_of_quotes(code, at)
  local stops = "[\\\n" .. code:sub(at, at) .. "]"
  repeat
    at = code:find(stops, at + 1) or #code
    local escaped = code:sub(at, at) == "\\"
    if escaped then at = at + 1 end
  until not escaped or at >= #code
  return at
end

-- Gives the Lua for the token at `at`, and where that token ends. A comment becomes the line ends in it.
local function read_token(code, at)
  local last = code:find("^%-%-", at) and end_of_long_bracket(code, at + 2)
  if last then return " " .. code:sub(at, last):gsub("[^\n]+", ""), last end
  local text = code:match("^%-%-[^\n]*", at) or code:match("^//[^\n]*", at)
  if text then return " ", at + #text - 1 end

  last = end_of_long_bracket(code, at) or code:find("^[\"']", at) and end_of_quotes(code, at)
  if last then return code:sub(at, last):gsub(CHARACTER, IN_TEXT), last end

  text = code:match("^0[bB][01.]+", at)
  if text then return tostring(tonum(text) or text) .. " ", at + #text - 1 end
  -- A number may run straight into a keyword or a name: `if x>1then`.
  text = code:match("^0[xX][%x.]+", at) or code:match("^%d+%f[.]%.%d+", at) or code:match("^%.?%d+", at)
  if text then return text .. (code:find("^%.[^.]", at + #text) and "" or " "), at + #text - 1 end

  text = code:match("^" .. CHARACTER, at)
  if text then return text == "\u{fe0f}" and " " or SYMBOLS[text] or text, at + #text - 1 end
  text = code:match("^[%w_]+", at) or code:match("^%s+", at) or code:match("^%.+", at) or code:match("^[=~!<>\\]=", at)
    or code:match("^%^%^", at) or code:sub(at, at)
  return OPERATORS[text] or text, at + #text - 1
end

-- The brackets after `if` or `while` are the whole condition if a statement follows them on the same line.
local function is_shorthand(tokens, closing)
  for index = closing + 1, #tokens do
    local token = tokens[index]
    if token:find("^%s*\n") then return false end
    if token:find("%S") then return not CONTINUE_A_CONDITION[token] end
  end
  return false
end

return function(code)
  local tokens, at = {}, 1
  while at <= #code do
    local token, last = read_token(code, at)
    tokens[#tokens + 1], at = token, last + 1
  end
  tokens[#tokens + 1] = "\n"

  -- `brackets` has the word before each open bracket, and `owed` what must be closed at the end of the line.
  local brackets, owed, previous = {}, {}, ""
  for index, token in ipairs(tokens) do
    if token == "(" then
      brackets[#brackets + 1] = previous
    elseif token == ")" then
      local keyword = table.remove(brackets)
      if (keyword == "if" or keyword == "while") and is_shorthand(tokens, index) then
        tokens[index] = keyword == "if" and ") then " or ") do "
        owed[#owed + 1] = { " end", #brackets }
      end
    elseif token == "?" then
      tokens[index] = " print("
      owed[#owed + 1] = { ")", #brackets }
    elseif token:find("^%s*\n") then
      local closers = {}
      while #owed > 0 and owed[#owed][2] >= #brackets do closers[#closers + 1] = table.remove(owed)[1] end
      tokens[index] = table.concat(closers) .. token
    end
    if token:find("%S") then previous = token end
  end
  return table.concat(tokens)
end
