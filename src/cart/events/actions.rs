//! Every action. Add new ones at the end.

use super::vocabulary::Code::{Between, Call, Do, Spread, Talk, Wait};
use super::vocabulary::{Phrase, phrase};

#[rustfmt::skip]
pub static ACTIONS: &[Phrase] = &[
    phrase("Objects", "create {new} at {x} {y}", Do("spawn($1, $2, $3)"), "The actions after this one act on the new object."),
    phrase("Objects", "create {new} at {object}", Do("spawn($1, $2.x, $2.y)"), "The same, at each picked object."),
    phrase("Objects", "destroy {object}", Do("$1:destroy()"), "Later events no longer pick it. It plays its `vanish` animation if it has one."),
    phrase("Objects", "show {object}", Do("$1.visible = true"), "Makes it visible."),
    phrase("Objects", "hide {object}", Do("$1.visible = false"), "It still moves and collides."),
    phrase("Objects", "flash {object} for {frames} frames", Do("$1.flashing = $2"), "It blinks. `hero.flashing = 0` tells when it has stopped."),
    phrase("Objects", "{object} shoots {new} at speed {speed}", Do("$1:shoot($2, $3)"), "Creates it at the action point, going the way the object faces. A static kind flies as a bullet."),
    phrase("Objects", "{object} shoots {new} towards {other} at speed {speed}", Do("$1:shoot($2, $4, $3)"), "The same, aimed at the nearest."),
    phrase("Objects", "{object} shoots {new} in direction {direction} at speed {speed}", Do("$1:shoot($2, $4, $3)"), "The same, in a set direction."),

    phrase("Position", "put {object} at {x} {y}", Do("$1:place($2, $3)"), "Puts it there at once, whatever is between."),
    phrase("Position", "put {object} at {other}", Do("$1:place($2)"), "Puts it where the nearest is."),
    phrase("Position", "move {object} by {dx} {dy}", Do("$1:move($2, $3)"), "Walls stop it."),
    phrase("Position", "swap {object} with {other}", Between("$1:swap($2)"), "They change places."),
    phrase("Position", "{object} faces {direction}", Do("$1.direction = $2"), "Turns it at once."),
    phrase("Position", "{object} turns by {steps}", Do("$1.direction += $2"), "Anticlockwise, with 32 steps to a full turn."),
    phrase("Position", "{object} looks at {other}", Do("$1:look_at($2)"), "Each faces its own nearest."),
    phrase("Position", "{object} turns towards {other} by {steps}", Do("$1:turn_towards($2, $3)"), "Each turns the shorter way round towards its own nearest."),

    phrase("Movement", "stop {object}", Do("$1:stop()"), "It stands still until it is started."),
    phrase("Movement", "start {object}", Do("$1:start()"), "It goes on as before it was stopped."),
    phrase("Movement", "reverse {object}", Do("$1:reverse()"), "It goes back the way it came."),
    phrase("Movement", "bounce {object} off {other}", Do("$1:bounce($2)"), "It rebounds from the side that it hit."),
    phrase("Movement", "{object} shoves {other}", Between("$1:shove($2)"), "They trade momentum, as two balls do."),
    phrase("Movement", "push {object} {direction} at speed {speed}", Do("$1:push($2, $3)"), "Adds to its motion. A grid walker takes one step."),
    phrase("Movement", "{object} jumps at speed {speed}", Do("$1:jump($2)"), "Sends it upwards, even in mid-air."),
    phrase("Movement", "lock {object}", Do("$1.locked = true"), "It ignores input, but still falls and can be pushed."),
    phrase("Movement", "unlock {object}", Do("$1.locked = false"), "It can be steered again."),
    phrase("Movement", "give {object} the {movement} movement", Do("$1.movement = $2"), "Change its settings with `set`."),
    phrase("Movement", "add {x} {y} to the path of {object}", Do("$3:add_node($1, $2)"), "Adds a node at a place in the scene."),
    phrase("Movement", "clear the path of {object}", Do("$1.path = {}"), "It stays where it is until a node is added."),
    phrase("Movement", "link {object} to {other} within {distance}", Do("$1:link($2, $3)"), "It hangs and swings from the nearest."),
    phrase("Movement", "unlink {object}", Do("$1:unlink()"), "It has its kind's movement again, and keeps its momentum."),

    phrase("Echoes", "record {object} as {recording}", Do("$1:record($2)"), "Starts again under that name, and goes on until the object is gone."),
    phrase("Echoes", "stop recording {recording}", Do("stop_recording($1)"), "What was recorded is kept."),
    phrase("Echoes", "copy recording {recording} to {recording}", Do("copy_recording($1, $2)"), "Keeps a run while the next is recorded."),
    phrase("Echoes", "save recording {recording}", Do("save_recording($1)"), "Keeps it for the next time the cart is played."),
    phrase("Echoes", "load recording {recording}", Do("load_recording($1)"), "Does nothing if none was saved."),
    phrase("Echoes", "{object} echoes {recording} after {frames} frames", Do("$1:echo($2, $3)"), "Plays the recording as it is now."),

    phrase("Animation", "{object} plays {animation}", Do("$1:play($2)"), "It shows this instead of what its movement calls for. One marked `once` gives way at its end."),
    phrase("Animation", "{object} stops playing", Do("$1:play()"), "Its movement chooses its animation again."),

    phrase("Values", "set {variable} to {value}", Do("$1 = $2"), "A global, a score, or any field or setting of an object."),
    phrase("Values", "add {number} to {variable}", Do("$2 += $1"), "Such as `add 10 to score`."),
    phrase("Values", "subtract {number} from {variable}", Do("$2 -= $1"), "Such as `subtract 1 from lives`."),
    phrase("Values", "turn {variable} {switch}", Do("$1 = $2"), "Sets a flag."),
    phrase("Values", "toggle {variable}", Do("$1 = not $1"), "Turns a flag the other way."),
    phrase("Values", "spread {number} over {variable}", Spread, "The picked objects get that number, the next, and so on."),

    phrase("Tiles", "set tile {column} {row} of layer {layer} to {tile}", Do("mset($1, $2, $4, $3)"), "Changes one cell."),
    phrase("Tiles", "replace tile {tile} with {tile}", Do("replace_tiles($1, $2)"), "Changes it throughout the scene."),
    phrase("Tiles", "replace tile {tile} with {tile} where {object} touches it", Do("replace_tiles($1, $2, $3)"), "For doors, and for things to collect that are tiles."),

    phrase("Camera", "follow {other}", Do("follow($1)"), "The camera keeps it in view."),
    phrase("Camera", "view {view} follows {other}", Do("follow($2, $1)"), "The same, for one view of a split screen."),
    phrase("Camera", "centre the camera on {x} {y}", Do("look($1, $2)"), "It stops following."),
    phrase("Camera", "shake the camera by {number} for {frames} frames", Do("shake($1, $2)"), "By so many pixels at first, dying away."),
    phrase("Camera", "split the screen into {views}", Do("split_screen($1)"), "Each view follows its own player."),
    phrase("Camera", "fade to {percent} percent black", Do("fade($1 / 100)"), "0 brings the picture back."),

    phrase("Scenes", "go to the next scene", Do("next_scene()"), "In storyboard order. After the last comes the first."),
    phrase("Scenes", "go to the previous scene", Do("next_scene(-1)"), "In storyboard order."),
    phrase("Scenes", "go to {scene}", Do("scene($1)"), "Scenes change when the frame has ended."),
    phrase("Scenes", "go to {scene} at {x} {y}", Do("scene($1, $2, $3)"), "The players' objects come along, and arrive there."),
    phrase("Scenes", "restart the scene", Do("restart_scene()"), "What came from another scene is put back where it came in."),
    phrase("Scenes", "open {scene}", Do("open_scene($1)"), "Shows it over this scene, which waits. Only its own events run."),
    phrase("Scenes", "close the scene", Do("close_scene()"), "Returns to the scene underneath."),

    phrase("Adventure", "give {item}", Do("give($1)"), "Adds one to the items held."),
    phrase("Adventure", "give {number} of {item}", Do("give($2, $1)"), "Adds several."),
    phrase("Adventure", "take {item}", Do("take($1)"), "Takes one away."),
    phrase("Adventure", "take {number} of {item}", Do("take($2, $1)"), "Takes several away."),
    phrase("Adventure", "say {text}", Talk("say($1)"), "Holds play until the player has read it. The actions after it wait."),
    phrase("Adventure", "ask {text} with {answers}", Talk("ask($1, $2)"), "Holds play until the player has chosen one of up to six answers."),
    phrase("Adventure", "say the text of {kind}", Talk("say(table.unpack(paragraphs($1)))"), "Says a text kind's paragraphs, one after another."),
    phrase("Adventure", "ask the question of {kind}", Talk("ask(table.unpack(paragraphs($1)))"), "A text kind's first paragraph is the question, and the rest are the answers."),

    phrase("Time", "wait {frames} frames", Wait("$1"), "The actions after it happen later, unless the scene is left first."),
    phrase("Time", "wait {seconds} seconds", Wait("$1 * 60"), "The same, in seconds."),

    phrase("Game", "save the game", Do("save_game()"), "Keeps the scene, its objects, globals, items and all that rooms remember."),
    phrase("Game", "load the game", Do("load_game()"), "Does nothing if no save exists."),
    phrase("Game", "erase the save", Do("erase_game()"), "Forgets the saved game."),
    phrase("Game", "store {variable} as {text}", Do("save_data($2, $1)"), "Keeps one value, such as a best score, for the next time the cart is played."),
    phrase("Game", "restore {variable} from {text}", Do("$1 = load_data($2, $1)"), "Leaves it as it is if nothing was stored."),
    phrase("Game", "restart the game", Do("restart_game()"), "Starts again from the first scene."),
    phrase("Game", "win", Do("win()"), "Marks the cart as completed on the shelf."),
    phrase("Game", "switch group {group} {switch}", Do("switch_group($1, $2)"), "Until the scene is left."),

    phrase("Lua", "call {function}", Call, "Calls a global Lua function with the event's object, or its pair."),
    phrase("Lua", "trace {value}", Do("trace($1)"), "Writes to the log."),

    phrase("Tiles", "build a map from {scene} of size {tiles} with {percent} percent loops", Do("build_map($1, $2, $3)"), "Fills this scene with a new [block map](block-maps.md)."),
    phrase("Tiles", "build a map from {scene} of size {tiles} with {percent} percent loops and seed {number}", Do("build_map($1, $2, $3, $4)"), "The same seed gives the same map."),
    phrase("Position", "put {object} on a free tile", Do("$1:place(free_spot())"), "One that is neither solid nor a hazard, chosen at random."),
    phrase("Position", "put {object} on the tile farthest from {other}", Do("$1:place(free_spot($2))"), "The free tile that is the longest walk away."),
];
