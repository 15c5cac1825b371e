-- The levels, in the order of the storyboard. A run as
-- quick as `par`, in seconds, wins the watch. To add one,
-- make its scene with a jack, a goal, an egg and some
-- beans, and give it a line here.
return {
  {
    scene = "garden",
    name = "Cabbage Patch",
    par = 5.5,
    hint = "Reach the flower. Hold Z to jump higher.",
  },
  {
    scene = "stalk",
    name = "Up and Away",
    par = 5.0,
    hint = "Up climbs a ladder. Toadstools bounce.",
  },
  {
    scene = "branch",
    name = "Out on a Limb",
    par = 6.5,
    hint = "Land on a bee and it cannot sting.",
  },
  {
    scene = "clouds",
    name = "Cloud Nine",
    par = 5.5,
    hint = "The smiling ones give rides.",
  },
  {
    scene = "storm",
    name = "Thunderhead",
    par = 6.0,
    hint = "Pink clouds melt. Never land on a spark.",
  },
  {
    scene = "ramparts",
    name = "Over the Wall",
    par = 6.5,
    hint = "Nobody answers the door.",
  },
  {
    scene = "kitchen",
    name = "Soup of the Day",
    par = 6.0,
    hint = "Try not to be an ingredient.",
  },
  {
    scene = "hoard",
    name = "The Golden Goose",
    par = 6.5,
    hint = "First the key, then the goose.",
  },
  {
    scene = "escape",
    name = "Fee Fi Fo Fum",
    par = 6.0,
    hint = "He is awake. Run left!",
  },
  {
    scene = "timber",
    name = "Going Down",
    par = 6.5,
    hint = "Get to the axe before he gets to you.",
  },
}
