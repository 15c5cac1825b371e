-- Each puzzle's scene, and the pieces that the player is
-- given for it. To add one, make its scene and give it a
-- line.
return {
  {
    scene = "puzzle1",
    name = "First Steps",
    block = 1,
    spring = 0,
    hint = "The mouse turns right at anything in its way.",
  },
  {
    scene = "puzzle2",
    name = "Three Rights",
    block = 2,
    spring = 0,
    hint = "To go left, go right three times.",
  },
  {
    scene = "puzzle3",
    name = "Mind the Traps",
    block = 2,
    spring = 0,
    hint = "Eat all the cheese, and the hole opens.",
  },
  {
    scene = "puzzle4",
    name = "Crackers",
    block = 2,
    spring = 0,
    hint = "A cracker turns the mouse once, "
      .. "then crumbles.",
  },
  {
    scene = "puzzle5",
    name = "Spring Time",
    block = 1,
    spring = 1,
    hint = "A spring clears one square. "
      .. "Z changes a piece.",
  },
  {
    scene = "puzzle6",
    name = "Plumbing",
    block = 2,
    spring = 0,
    hint = "In at one pipe, and out at the other.",
  },
  {
    scene = "puzzle7",
    name = "Tin Tom",
    block = 2,
    spring = 0,
    hint = "The cat is clockwork too, "
      .. "and turns right too.",
  },
  {
    scene = "puzzle8",
    name = "Four Corners",
    block = 1,
    spring = 2,
    hint = "A spring needs somewhere to land.",
  },
  {
    scene = "puzzle9",
    name = "Night Shift",
    block = 3,
    spring = 0,
    hint = "Work backwards from the last cheese.",
  },
  {
    scene = "puzzle10",
    name = "The Big Cheese",
    block = 2,
    spring = 1,
    hint = "Everything that you know, all at once.",
  },
}
