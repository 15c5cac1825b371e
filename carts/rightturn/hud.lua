-- The strip under the room, and the lettering over it.
local hud = {}

local INK, PANEL, TRIM = 128, 157, 139
local GOLD, PALE = 155, 182
local ICONS = { block = 396, spring = 480 }

function hud.banner(text, y)
  local half = textwidth(text) // 2
  rectfill(152 - half, y - 6, 167 + half, y + 13, INK)
  rect(153 - half, y - 5, 166 + half, y + 12, TRIM)
  print(text, 160 - half, y, GOLD)
end

function hud.footprints(trail)
  for _, step in pairs(trail) do
    rectfill(
      step.x - 2,
      step.y - 2,
      step.x + 1,
      step.y + 1,
      INK
    )
    rectfill(step.x - 1, step.y - 1, step.x, step.y, WHITE)
  end
end

function hud.panel(title, advice, spare_pieces)
  rectfill(0, 180, 319, 199, PANEL)
  line(0, 179, 319, 179, TRIM)
  font("narrow")
  print(title, 4, 181, GOLD)
  local keys = globals.running and "Z hurries  X stops"
    or "Z places  X goes"
  print(keys, 240 - textwidth(keys), 181, PALE)
  print(advice, 4, 190, WHITE)
  font()
  for place, piece in ipairs(spare_pieces) do
    spr(ICONS[piece], 318 - place * 22, 178, 3, 3)
  end
end

return hud
