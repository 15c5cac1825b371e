//! Buttons, keys and the mouse.

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::console::input::{Button, Held, Key, MouseButton};
use crate::limits::PLAYERS;
use crate::lua::{NativeResult, Value};

pub(super) const GROUP: Group = Group {
    name: "Input",
    help: "Buttons 0 to 7 are `\"left\"`, `\"right\"`, `\"up\"`, `\"down\"`, `\"a\"`, `\"b\"`, `\"x\"` and `\"y\"`; use \
           the number or the name. Players are 0 to 3. Input stays the same throughout a frame.",
    functions: &[
        Function {
            signature: "btn([button], [player])",
            help: "Says whether a button is down. `btn()` gives them all as a bit field, eight bits to a player.",
            example: "local x = 100\nif btn(\"right\") then x += 1 end",
            code: native!(btn, 4),
        },
        Function {
            signature: "btnp([button], [player], [repeats])",
            help: "Says whether a button went down in this frame. A held button repeats after 30 frames and then \
                   every 8, unless `repeats` is false.",
            example: "if btnp(\"a\") then trace(\"jump\") end",
            code: native!(btnp, 4),
        },
        Function {
            signature: "key([name])",
            help: "Says whether a key is down, or any key without `name`. [Keys](input-scripts.md#key-names) are named \
                   for their place on a US keyboard, whatever the player's layout. A cart that asks about `\"enter\"` or \
                   `\"backspace\"` gets that key instead of the console, for as long as it asks in every frame.",
            example: "local speed = key(\"shift\") and 4 or 1",
            code: native!(key, 32),
        },
        Function {
            signature: "keyp([name], [repeats])",
            help: "Says whether a key went down in this frame. It repeats like `btnp`.",
            example: "if keyp(\"v\", false) then trace(\"change the view\") end",
            code: native!(keyp, 32),
        },
        Function {
            signature: "typed()",
            help: "Gives the text typed since the last frame, in the player's own layout. It is usually empty.",
            example: "name = (name or \"\") .. typed()",
            code: native!(typed, 32),
        },
        Function {
            signature: "mouse()",
            help: "Gives the pointer's x and y, whether the left, right and middle buttons are down, and how many \
                   notches the wheel turned away from the player.",
            example: "local x, y, left = mouse()\nif left then circfill(x, y, 2) end",
            code: native!(mouse, 4),
        },
    ],
};

#[inline]
fn button(call: &mut Call) -> Result<Button> {
    let named = call.arg(0).as_string().and_then(|name| Button::from_name(call.bytes(name)));
    match named {
        Some(button) => Ok(button),
        None if call.arg(0).as_string().is_some() && call.number(0).is_err() => {
            let name = call.name(0)?;
            Err(call.error(format_args!("the buttons are left, right, up, down, a, b, x and y, not {name:?}")))
        }
        None => Ok(Button::ALL[call.one_of(0, Button::ALL.len(), "button", "the pad")?]),
    }
}

#[inline]
fn ask_buttons(hardware: &Hardware, call: &mut Call, test: impl Fn(Held) -> bool) -> NativeResult {
    let controls = &hardware.controls;
    if call.arg_count() == 0 {
        let all =
            (0..PLAYERS).flat_map(|player| Button::ALL.iter().map(move |button| controls.button(*button, player)));
        return call.reply(all.rev().fold(0, |bits, held| bits << 1 | i64::from(test(held))));
    }
    let button = button(call)?;
    let player = if call.has(1) { call.one_of(1, PLAYERS, "player", "the players")? } else { 0 };
    call.reply(test(controls.button(button, player)))
}

/// The test for a press, given where the `repeats` argument is.
fn pressed(call: &Call, index: usize) -> fn(Held) -> bool {
    if call.arg(index).as_bool() == Some(false) { Held::is_new } else { Held::repeats }
}

fn btn(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    ask_buttons(hardware, call, Held::is_down)
}

fn btnp(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    ask_buttons(hardware, call, pressed(call, 2))
}

fn ask_keys(hardware: &mut Hardware, call: &mut Call, test: fn(Held) -> bool) -> NativeResult {
    if call.arg_count() == 0 {
        return call.reply(Key::ALL.iter().any(|key| test(hardware.controls.key(*key))));
    }
    let key = Key::find(&call.name(0)?).map_err(|cause| call.error(cause))?;
    hardware.keys_read.set(key, true);
    call.reply(test(hardware.controls.key(key)))
}

fn key(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    ask_keys(hardware, call, Held::is_down)
}

fn keyp(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    ask_keys(hardware, call, pressed(call, 1))
}

fn typed(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply_text(&hardware.controls.input().typed)
}

fn mouse(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let mouse = hardware.controls.input().mouse;
    let [x, y, wheel] = [mouse.x, mouse.y, mouse.wheel].map(|number| Value::from(i64::from(number)));
    let [left, right, middle] =
        [MouseButton::Left, MouseButton::Right, MouseButton::Middle].map(|button| mouse.button(button).into());
    call.reply_all(&[x, y, left, right, middle, wheel])
}
