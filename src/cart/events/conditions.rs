//! Every condition. Add new ones at the end.

use super::vocabulary::Code::{Call, Compare, Exists, Flag, Latch, Pair, Pick, Test};
use super::vocabulary::{Phrase, phrase};

#[rustfmt::skip]
pub static CONDITIONS: &[Phrase] = &[
    phrase("Time", "the scene starts", Test("scene_frame() == 0"), "True in a scene's first frame."),
    phrase("Time", "every {frames} frames", Test("every($1)"), "Counted from the start of the scene."),
    phrase("Time", "every {seconds} seconds", Test("every($1 * 60)"), "Counted from the start of the scene."),
    phrase("Time", "the timer reaches {seconds} seconds", Test("scene_frame() == flr($1 * 60 + 0.5)"), "True for one frame. The timer starts with the scene, and stops while play is held."),
    phrase("Time", "only once", Latch("once($#)"), "Lets the event run once each time the scene is entered."),
    phrase("Time", "only once in the game", Latch("once_ever($#)"), "Lets the event run once. Saved games remember that it has."),
    phrase("Time", "only when this becomes true", Latch("newly($#)"), "Stops the event running again until its other conditions have been false."),
    phrase("Time", "chance is 1 in {number}", Test("rnd($1) < 1"), "True at random."),

    phrase("Input", "{button} is pressed", Test("btnp($1, 0, false)"), "True in the frame in which player 1's button goes down."),
    phrase("Input", "{button} is held", Test("btn($1)"), "True for as long as player 1's button is down."),
    phrase("Input", "player {player} presses {button}", Test("btnp($2, $1, false)"), "True in the frame in which the button goes down."),
    phrase("Input", "player {player} holds {button}", Test("btn($2, $1)"), "True for as long as the button is down."),
    phrase("Input", "key {key} is pressed", Test("keyp($1, false)"), "True in the frame in which the key goes down."),
    phrase("Input", "key {key} is held", Test("key($1)"), "True for as long as the key is down."),
    phrase("Input", "the mouse is clicked", Test("clicked()"), "True in the frame in which the left button goes down."),
    phrase("Input", "{object} is clicked", Pick("clicked", ""), "Picks those under the pointer as the left button goes down."),
    phrase("Input", "{object} is under the mouse", Pick("hovered", ""), "Picks those under the pointer."),

    phrase("Collisions", "{object} collides with {other}", Pair("collides", "$2"), "True on the first frame of contact."),
    phrase("Collisions", "{object} overlaps {other}", Pair("overlaps", "$2"), "True on every frame of contact, which includes standing on or pushing against an obstacle."),
    phrase("Collisions", "{object} lands on {other}", Pair("lands", "$2"), "A collision from above, for jumping on enemies."),
    phrase("Collisions", "{object} is within {distance} of {other}", Pair("within", "$2, $3"), "Measured in pixels between their positions."),
    phrase("Collisions", "{object} hits a wall", Pick("hits", ""), "A solid tile or object stopped it in this frame."),
    phrase("Collisions", "{object} hits a wall on its {side}", Pick("hits", "$2"), "The same, on one side."),
    phrase("Collisions", "{object} touches a {flag} tile", Pick("touches", "$2"), "It is over such a tile, or was stopped by one."),
    phrase("Collisions", "{object} touches tile {tile}", Pick("touches", "$2"), "The same, for a tile with this number."),
    phrase("Collisions", "{object} reaches an edge", Pick("reaches", ""), "Its box is at or past an edge of the scene."),
    phrase("Collisions", "{object} reaches the {side} edge", Pick("reaches", "$2"), "The same, for one edge."),
    phrase("Collisions", "{object} is outside the scene", Pick("outside", ""), "All of its box has left the scene."),
    phrase("Collisions", "{object} is in view", Pick("in_view", ""), "Some of it is inside a view."),
    phrase("Collisions", "{object} is in zone {x} {y} {width} {height}", Pick("inside", "$2, $3, $4, $5"), "Its position is inside the rectangle."),

    phrase("Movement", "{object} is on the ground", Pick("grounded", ""), "It stands on something."),
    phrase("Movement", "{object} is moving", Pick("moving", ""), "It moved by itself in this frame."),
    phrase("Movement", "{object} is falling", Pick("falling", ""), "It is on its way down."),
    phrase("Movement", "{object} is facing {direction}", Pick("direction", "\"==\", $2"), "It faces exactly that way."),
    phrase("Movement", "{object} finishes its path", Pick("path_ended", ""), "True for one frame at the end of a path, a patrol's leg, a step on the grid or a recording."),
    phrase("Animation", "{object} is playing {animation}", Pick("animation", "\"==\", $2"), "It shows that animation."),
    phrase("Animation", "{object} finishes animation {animation}", Pick("animation_ended", "\"==\", $2"), "True for one frame when the last picture has been shown."),

    phrase("Values", "{value} {comparison} {value}", Compare, "Compares two values. Naming an object's field picks by it, and naming two kinds keeps the pairs."),
    phrase("Values", "{variable} is on", Flag(true), "Tests a global flag, or picks by an object's."),
    phrase("Values", "{variable} is off", Flag(false), "Tests a global flag, or picks by an object's."),
    phrase("Values", "count of {kind} {comparison} {number}", Test("count_of($1) $2 $3"), "Counts all of them, sleeping ones too, and picks none."),
    phrase("Values", "count of {kind} with {field} at {value} {comparison} {number}", Test("count_of($1, $2, $3) $4 $5"), "Counts those whose field has that value, and picks none."),

    phrase("Picking", "{object} exists", Exists, "Picks them all, so that the actions run once for each."),
    phrase("Picking", "pick {object} at random", Pick("random", ""), "Keeps one of those picked."),
    phrase("Picking", "pick {object} nearest to {other}", Pick("nearest", "$2"), "Keeps the one nearest to any of the others."),
    phrase("Picking", "pick {object} with the highest {field}", Pick("highest", "$2"), "Keeps one. Among equals, the oldest."),
    phrase("Picking", "pick {object} with the lowest {field}", Pick("lowest", "$2"), "Keeps one. Among equals, the oldest."),

    phrase("Adventure", "has {item}", Test("has($1)"), "At least one is held."),
    phrase("Adventure", "has {number} of {item}", Test("has($2, $1)"), "At least so many are held."),
    phrase("Adventure", "answer is {text}", Test("answer_is($1)"), "True for one frame after a question. Give the answer's text, or its number from 1."),
    phrase("Adventure", "answer to {text} is {text}", Test("answer_is($2, $1)"), "The same, for one question only."),
    phrase("Game", "a save exists", Test("save_exists()"), "There is a saved game to load."),
    phrase("Game", "was rewound", Test("was_rewound()"), "The player has gone back in time since the game started."),
    phrase("Scenes", "scene is {scene}", Test("scene() == $1"), "For the cart's events, which run in every scene."),
    phrase("Scenes", "scene {scene} was visited", Test("visited($1)"), "It has been entered in this game."),
    phrase("Lua", "{function} returns true", Call, "Asks a global Lua function."),

    phrase("Sound", "sound {sound} is heard", Test("sfx_playing($1)"), "True until it has ended or been stopped."),
    phrase("Sound", "song {song} is heard", Test("music_playing($1)"), "It is the music now."),
    phrase("Sound", "any music is heard", Test("music_playing()"), "Negated, it is true once a song has ended."),
    phrase("Sound", "the music beats", Test("music_beat()"), "True for one frame at each of the song's beats."),
    phrase("Sound", "the music is at place {number}", Test("music_position() == $1"), "Places in a song's order count from 0."),
];
