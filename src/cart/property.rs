//! Every setting that an object can have, with its range, default and help.
//!
//! Kinds, placed objects, Lua, the editors' sliders and the manual all read this table. Carts store only what was
//! set, so a name or a default here must never change.

use crate::gfx::colour;
use crate::limits::{BANK_CHARACTERS, BANKS, MAX_SPEED, SPRITE_SIDE};

/// What a property can be set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    Number(i32, i32),
    /// Off is 0 and on is 1.
    Switch,
    /// The index of one of these words.
    Choice(&'static [&'static str]),
    /// A bit for each of these words.
    Set(&'static [&'static str]),
    /// From 0, as `btn` has it. The text forms count from 1.
    Player,
    Colour,
    Direction,
    /// So many numbers, each between the other two.
    Numbers(usize, i32, i32),
    /// Four numbers for each node: x, y, speed and pause.
    Path,
    Name,
    Text,
}

/// How far from the origin an object can be, in pixels.
pub const FARTHEST: i32 = 1 << 23;

/// Directions 0, 4, 8 and so on.
pub const COMPASS: [&str; 8] = ["right", "up_right", "up", "up_left", "left", "down_left", "down", "down_right"];

/// Defines an enum whose variants are chosen by name.
macro_rules! choices {
    ($(#[$doc:meta])* $type:ident { $($(#[$mark:meta])* $variant:ident $name:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type { $($(#[$mark])* $variant,)* }

        impl $type {
            pub const ALL: &[$type] = &[$($type::$variant,)*];
            pub const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                $type::NAMES[self as usize]
            }

            /// Letter case does not matter.
            pub fn from_name(name: impl AsRef<[u8]>) -> Option<$type> {
                $type::ALL.iter().copied().find(|item| item.name().as_bytes().eq_ignore_ascii_case(name.as_ref()))
            }
        }
    };
}
pub(crate) use choices;

choices! {
    ObjectType { Active "active" Counter "counter" Score "score" Lives "lives" Text "text" Items "items" Map "map" Film "film" }
}
choices! {
    Movement {
        Static "static" Mouse "mouse" Eight "eight" Car "car" Platform "platform" Ball "ball" Straight "straight"
        Bullet "bullet" Path "path" Patrol "patrol" Grid "grid" Echo "echo" Link "link"
    }
}
choices! { Collision { Box "box" Mask "mask" None "none" } }
choices! { Obstacle { None "none" Solid "solid" Platform "platform" } }
choices! { Walls { Stop "stop" Pass "pass" Vanish "vanish" } }
choices! { Edges { Stop "stop" Sides "sides" Pass "pass" Wrap "wrap" Vanish "vanish" } }
choices! { Remember { Nothing "nothing" Gone "gone" All "all" } }
choices! { Ending { Stop "stop" Loop "loop" Reverse "reverse" } }
choices! { Style { Digits "digits" Bar "bar" Column "column" } }
choices! { Typeface { Wide "wide" Narrow "narrow" Bank "bank" } }
choices! { Align { Left "left" Centre "centre" Right "right" } }

macro_rules! properties {
    ($($variant:ident $name:literal, $range:expr, $default:expr, $help:literal;)*) => {
        choices! { Property { $($variant $name)* } }

        impl Property {
            pub fn range(self) -> Range {
                use Range::*;
                match self { $(Property::$variant => $range,)* }
            }

            pub fn usual_default(self) -> i32 {
                match self { $(Property::$variant => $default,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Property::$variant => $help,)* }
            }
        }
    };
}

const SPEED: Range = Range::Number(0, MAX_SPEED as i32);
const PERCENT: Range = Range::Number(0, 100);
const SPOT: Range = Range::Numbers(2, -256, 256);
const SPRITES: i32 = BANK_CHARACTERS as i32;

properties! {
    Type "type", Choice(ObjectType::NAMES), 0, "What sort of object it is.";
    Movement "movement", Choice(Movement::NAMES), 0, "How it moves by itself.";
    Bank "bank", Number(0, BANKS as i32 - 1), 0, "The bank that its art comes from.";
    Sprite "sprite", Number(-1, SPRITES - 1), -1, "A still picture, numbered as for `spr`. With -1 it shows its animations, or a plain box.";
    Offset "offset", Numbers(2, 0, 7), 0, "Where its art starts within that sprite, in pixels.";
    Size "size", Numbers(2, 1, SPRITE_SIDE as i32), 0, "The width and height of its art. 8,8 unless given.";
    Hold "hold", Number(1, 3600), 8, "For how many frames each picture of an animation is shown.";
    Hotspot "hotspot", SPOT, 0, "The pixel of its art that its position means. The middle unless given.";
    ActionPoint "action_point", SPOT, 0, "The pixel of its art that shots come from. The hot spot unless given.";
    Mirror "mirror", Switch, 1, "Whether its art is mirrored for directions that have none of their own.";
    Colour "colour", Colour, colour::WHITE as i32, "The colour of its text, its bar or its plain box.";
    Visible "visible", Switch, 1, "An invisible object still collides.";
    Depth "depth", Number(-100, 100), 0, "Higher is drawn in front. Among equals, newer is in front.";
    Fixed "fixed", Switch, 0, "Its position is on the screen, whatever the camera does. It touches only other fixed objects.";
    Collision "collision", Choice(Collision::NAMES), 0, "Whether objects touch its box or its pixels. Walls always stop its box.";
    Box "box", Numbers(4, -1024, 1024), 0, "x, y, width and height from the corner of its art. Unless given, it fits its first picture.";
    Obstacle "obstacle", Choice(Obstacle::NAMES), 0, "A solid object is a wall to others. A platform holds them up only. Both carry what stands on them.";
    Walls "walls", Choice(Walls::NAMES), 0, "What happens when it meets a solid tile or object.";
    Edges "edges", Choice(Edges::NAMES), 0, "What happens at the scene's edges. `sides` stops it at the left and right only.";
    Mass "mass", Number(1, 1000), 10, "How much it counts for in a shove.";
    Travels "travels", Switch, 0, "It comes along to every new scene.";
    Remember "remember", Choice(Remember::NAMES), 0, "What is kept when its scene is left: that it is `gone` once destroyed, or `all` of its place, values and flags too.";
    Sleeps "sleeps", Switch, 1, "A placed object stops while it is far from view.";
    Player "player", Player, 0, "Who steers it, or whose score or lives it shows.";
    Locked "locked", Switch, 0, "It ignores input, but still falls and can be pushed.";
    Speed "speed", SPEED, 24, "In sixteenths of a pixel a frame. For a steered object, its top speed.";
    Direction "direction", Direction, 0, "The way it faces: 0 is right, 8 up, 16 left and 24 down.";
    Acceleration "acceleration", PERCENT, 25, "Hundredths of a pixel a frame gained each frame. 100 is at once.";
    Deceleration "deceleration", PERCENT, 25, "The same for slowing down, also after a push.";
    Directions "directions", Set(&COMPASS), 255, "The ways it may go.";
    Turning "turning", PERCENT, 40, "Hundredths of a direction turned each frame.";
    ReverseSpeed "reverse_speed", SPEED, 16, "Its top speed backwards.";
    Gravity "gravity", PERCENT, 0, "Hundredths of a pixel a frame gained downwards each frame.";
    JumpStrength "jump_strength", SPEED, 84, "Its upward speed as it jumps. The defaults clear 52 pixels.";
    ShortHops "short_hops", Switch, 1, "Letting go of the button cuts a jump short.";
    Coyote "coyote", Number(0, 30), 6, "For how many frames it can still jump after leaving a ledge.";
    JumpBuffer "jump_buffer", Number(0, 30), 6, "How many frames before landing a press still counts.";
    Ladders "ladders", Switch, 1, "Whether it climbs ladders.";
    Randomness "randomness", PERCENT, 0, "The percentage of bounces that go up to two directions astray.";
    Path "path", Path, 0, "Nodes as x,y from where it starts, each with a speed on the way there and a pause in frames if wanted.";
    Ending "ending", Choice(Ending::NAMES), 1, "What it does at the end of its path, recording or film. A film cannot `reverse`, and loops instead.";
    Length "length", Number(0, 10_000), 48, "How far a patrol goes or a link reaches, in pixels. A patrol of 0 turns at walls, and with gravity at ledges.";
    Steps "steps", Number(1, 120), 10, "Frames from one tile to the next.";
    Automatic "automatic", Switch, 0, "It walks by itself and turns right at walls.";
    Target "target", Name, 0, "The kind that it echoes or is linked to. The nearest one is taken.";
    Chain "chain", Switch, 0, "It holds on to the one of its kind made before it. Only the first holds the target.";
    Recording "recording", Name, 0, "The recording that it plays, instead of following a target.";
    Delay "delay", Number(0, 3600), 30, "How many frames behind it is.";
    Rate "rate", Number(1, 800), 100, "How fast it plays a recording, as a percentage.";
    Backwards "backwards", Switch, 0, "It plays a recording from the end.";
    Area "area", Numbers(4, -FARTHEST, FARTHEST), 0, "x, y, width and height that it stays inside.";
    Shows "shows", Name, 0, "The global value that it shows, instead of its own `value`.";
    Style "style", Choice(Style::NAMES), 0, "A bar fills from the left and a column from the bottom.";
    Minimum "minimum", Number(-999_999_999, 999_999_999), 0, "Its lowest value.";
    Maximum "maximum", Number(-999_999_999, 999_999_999), 999_999_999, "Its highest value, at which a bar is full. For a bar, 100 unless given.";
    Digits "digits", Number(1, 12), 1, "Zeroes are put in front to make this many digits.";
    Text "text", Text, 0, "What it says, instead of a paragraph. In front of a number, it is a label.";
    Paragraph "paragraph", Number(1, 256), 1, "Which of its kind's paragraphs it shows.";
    Width "width", Number(0, 320), 0, "The length of a bar, or where text and items start a new line. With 0, a bar is 48 long and lines are not broken.";
    Font "font", Choice(Typeface::NAMES), 0, "With `bank`, the letters are its bank's 8x8 sprites, in ASCII order from a space at `sprite`.";
    Align "align", Choice(Align::NAMES), 0, "Which part of the text its position means.";
    Scale "scale", Number(1, 8), 1, "How many times larger its text or film is.";
    Background "background", Colour, 0, "The colour behind its text or bar. 0 is none.";
    Outline "outline", Colour, 0, "The colour around its letters, to read them over scenery. 0 is none.";
    Miniature "miniature", Switch, 0, "A map shows each room's tiles that have flags, and frames the present room in its `colour`.";
    FilmName "film_name", Name, 0, "The film that it shows.";
}

impl Property {
    /// What every object has, whatever its type and movement.
    pub const COMMON: &[Property] = {
        use Property::*;
        &[Type, Movement, Visible, Depth, Fixed, Direction, Locked, Walls, Edges, Mass, Travels, Remember, Sleeps]
    };

    /// What an animation or one of its pictures can set for itself.
    pub const OF_PICTURES: &[Property] =
        &[Property::Bank, Property::Offset, Property::Size, Property::Hold, Property::Hotspot, Property::ActionPoint];

    /// For a property that is one number. Some movements have defaults of their own.
    pub fn default(self, movement: Movement) -> i32 {
        let own = movement.defaults().iter().find(|(property, _)| *property == self);
        own.map_or(self.usual_default(), |(_, default)| *default)
    }
}

impl Movement {
    pub fn help(self) -> &'static str {
        match self {
            Movement::Static => "Stays where it is unless it is pushed or has gravity.",
            Movement::Mouse => "Follows the pointer.",
            Movement::Eight => "Steered in eight directions. It slips round corners that it only just catches.",
            Movement::Car => "Up speeds it up, down brakes and reverses, left and right turn it.",
            Movement::Platform => "Runs, jumps with A, and climbs ladders. Down and A drop through a one-way platform.",
            Movement::Ball => "Goes straight on, and bounces off walls and edges.",
            Movement::Straight => "Goes the way it faces, sliding along walls. Events steer it.",
            Movement::Bullet => "Goes the way it faces, and vanishes at a wall or outside the scene.",
            Movement::Path => "Goes from node to node.",
            Movement::Patrol => "Goes out the way it first faces, then back, for ever.",
            Movement::Grid => "Walks from tile to tile. Walled in on four sides, it stands still.",
            Movement::Echo => "Repeats the motion of another object, or plays a recording.",
            Movement::Link => "Is held within a distance of another object, for chains and swings.",
        }
    }

    /// The settings that matter to it.
    pub fn properties(self) -> &'static [Property] {
        use Property::*;
        match self {
            Self::Static => &[Deceleration, Gravity],
            Self::Mouse => &[Area],
            Self::Eight => &[Player, Speed, Acceleration, Deceleration, Directions],
            Self::Car => &[Player, Speed, Acceleration, Deceleration, Turning, ReverseSpeed],
            Self::Platform => &[
                Player,
                Speed,
                Acceleration,
                Deceleration,
                Gravity,
                JumpStrength,
                ShortHops,
                Coyote,
                JumpBuffer,
                Ladders,
            ],
            Self::Ball => &[Speed, Deceleration, Gravity, Randomness],
            Self::Straight | Self::Bullet => &[Speed, Deceleration, Gravity],
            Self::Path => &[Speed, Path, Ending],
            Self::Patrol => &[Speed, Length, Gravity],
            Self::Grid => &[Player, Steps, Automatic],
            Self::Echo => &[Target, Recording, Delay, Rate, Backwards, Ending],
            Self::Link => &[Target, Chain, Length, Gravity, Deceleration],
        }
    }

    /// Where it departs from the usual defaults.
    pub fn defaults(self) -> &'static [(Property, i32)] {
        use Property::{Acceleration, Deceleration, Direction, Gravity, Length, Speed};
        const OUTSIDE: (Property, i32) = (Property::Edges, Edges::Pass as i32);
        const THROUGH: (Property, i32) = (Property::Walls, Walls::Pass as i32);
        match self {
            Movement::Static => &[(Deceleration, 10)],
            Movement::Mouse => &[THROUGH, OUTSIDE],
            Movement::Eight | Movement::Grid => &[],
            Movement::Car => &[(Speed, 48), (Acceleration, 6), (Deceleration, 4)],
            Movement::Platform => {
                &[(Speed, 28), (Acceleration, 20), (Gravity, 25), (Property::Edges, Edges::Sides as i32)]
            }
            Movement::Ball => &[(Speed, 32), (Direction, 4), (Deceleration, 0)],
            Movement::Straight => &[(Speed, 16), (Deceleration, 0)],
            Movement::Bullet => &[
                (Speed, 64),
                (Deceleration, 0),
                (Property::Walls, Walls::Vanish as i32),
                (Property::Edges, Edges::Vanish as i32),
            ],
            Movement::Path => &[(Speed, 16), OUTSIDE],
            Movement::Patrol => &[(Speed, 10)],
            Movement::Echo => &[(Property::Ending, Ending::Stop as i32), OUTSIDE],
            Movement::Link => &[(Length, 12), (Gravity, 20), (Deceleration, 1), OUTSIDE],
        }
    }
}

impl ObjectType {
    pub fn help(self) -> &'static str {
        match self {
            ObjectType::Active => "A sprite with animations.",
            ObjectType::Counter => "A number, as digits or a bar.",
            ObjectType::Score => "A player's score.",
            ObjectType::Lives => "A player's lives: its sprite once for each, or digits if it has none.",
            ObjectType::Text => "Paragraphs. As a question, the first is asked and the rest are the answers.",
            ObjectType::Items => "The items held. Each is shown as the kind of the same name, or else as its name.",
            ObjectType::Film => "A film, which starts when the object is made. Its position is its top left corner.",
            ObjectType::Map => {
                "The rooms of the world that have been visited, each as a box of its `size`. The world is centred on its position."
            }
        }
    }

    /// The settings that matter to it.
    pub fn properties(self) -> &'static [Property] {
        use Property::*;
        match self {
            Self::Active => {
                &[Bank, Sprite, Offset, Size, Hold, Hotspot, ActionPoint, Mirror, Colour, Collision, Box, Obstacle]
            }
            Self::Counter => &[
                Shows, Style, Minimum, Maximum, Digits, Width, Size, Text, Font, Align, Scale, Outline, Colour,
                Background,
            ],
            Self::Score => &[Player, Digits, Text, Font, Align, Scale, Outline, Colour, Background],
            Self::Lives => &[Player, Bank, Sprite, Size, Text, Font, Align, Scale, Outline, Colour],
            Self::Text => &[Text, Paragraph, Width, Font, Align, Scale, Outline, Colour, Background],
            Self::Items => &[Width, Font, Colour],
            Self::Film => &[FilmName, Ending, Scale],
            Self::Map => &[Size, Miniature, Colour, Background],
        }
    }
}
