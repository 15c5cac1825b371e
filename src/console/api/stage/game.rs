//! Items, dialogue, saved games and recordings.

use std::sync::Arc;

use super::handles::one_kind_at;
use super::methods::name_at;
use super::{definition, settle};
use crate::console::api::call::{Call, Result};
use crate::console::api::{Code, Function, Group, native};
use crate::console::hardware::Hardware;
use crate::limits::described;
use crate::lua::{NativeResult, Reply, Value};

pub const GROUP: Group = Group {
    name: "Adventure",
    help: "The table `globals` holds the cart's named values and flags, with `score` and `lives`, and `score2`, `lives2` and \
           so on for the other players. Saved games keep whatever is in it.",
    functions: &[
        Function {
            signature: "give(item, [count])",
            help: "Adds to the items held. An item is any name.",
            example: "give(\"key\")",
            code: native!(give, 30),
        },
        Function {
            signature: "take(item, [count])",
            help: "Takes items away, down to none.",
            example: "take(\"arrow\", 3)",
            code: native!(take, 30),
        },
        Function {
            signature: "has(item, [count])",
            help: "Says whether an item is held, or at least so many.",
            example: "if has(\"key\") then trace(\"the door opens\") end",
            code: native!(has, 12),
        },
        Function {
            signature: "item_count(item)",
            help: "Gives how many of an item are held.",
            example: "print(item_count(\"arrow\"), 0, 0)",
            code: native!(item_count, 12),
        },
        Function {
            signature: "say(text, ...)",
            help: "Shows each text in turn, from the end of this frame. Until they have been read nothing moves, and neither \
                   events nor `_update` run. It uses up this frame's button presses.",
            example: "say(\"The door is locked.\", \"Perhaps there is a key.\")",
            code: native!(say, 10, "100 for each text and 4 for each byte"),
        },
        Function {
            signature: "ask(question, answer, ...)",
            help: "Like `say`, with up to six answers to choose from.",
            example: "ask(\"Rest here?\", \"Yes\", \"No\")",
            code: native!(ask, 10, "the same"),
        },
        Function {
            signature: "answer_is(answer, [question])",
            help: "Says whether an answer, given by its text or its number from 1, was just chosen. It holds for one frame of play.",
            example: "if answer_is(\"Yes\", \"Rest here?\") then save_game() end",
            code: native!(answer_is, 4),
        },
        Function {
            signature: "paragraphs(kind)",
            help: "Gives a kind's paragraphs as a list.",
            example: "kind(\"sign\", { type = \"text\", paragraphs = { \"Keep out.\" } })\nsay(paragraphs(\"sign\")[1])",
            code: native!(paragraphs, 20),
        },
        Function {
            signature: "save_game([slot])",
            help: "Keeps the scene, its objects and tiles, `globals`, the items and all that rooms remember, in the cart's saved data.",
            example: "save_game()",
            code: Code::Lua,
        },
        Function {
            signature: "load_game([slot])",
            help: "Goes back to a saved game when this frame has ended, and says whether there is one.",
            example: "if not load_game() then trace(\"a new game\") end",
            code: Code::Lua,
        },
        Function {
            signature: "save_exists([slot])",
            help: "Says whether there is a saved game.",
            example: "if save_exists() then print(\"B to continue\", 0, 0) end",
            code: Code::Lua,
        },
        Function {
            signature: "erase_game([slot])",
            help: "Forgets a saved game.",
            example: "erase_game()",
            code: Code::Lua,
        },
        Function {
            signature: "restart_game()",
            help: "The same as `reset`, under a name that the `pico8` module leaves alone.",
            example: "if globals.lives == 0 then restart_game() end",
            code: native!(restart_game, 2),
        },
        Function {
            signature: "was_rewound()",
            help: "Says whether the player has gone back in time since the cart started.",
            example: "if not was_rewound() then save_data(\"best\", globals.score) end",
            code: native!(was_rewound, 2),
        },
        Function {
            signature: "stop_recording(name)",
            help: "Ends a recording that `object:record` began.",
            example: "stop_recording(\"run\")",
            code: native!(stop_recording, 20),
        },
        Function {
            signature: "copy_recording(name, to)",
            help: "Keeps a recording under another name too.",
            example: "copy_recording(\"run\", \"best\")",
            code: native!(copy_recording, 600),
        },
        Function {
            signature: "save_recording(name)",
            help: "Keeps a recording, to the pixel, in the cart's saved data. It takes about 3 bytes a frame.",
            example: "save_recording(\"best\")",
            code: Code::Lua,
        },
        Function {
            signature: "load_recording(name)",
            help: "Brings back a saved recording, and says whether there is one.",
            example: "local has_ghost = load_recording(\"best\")",
            code: Code::Lua,
        },
    ],
};

fn add_items(hardware: &mut Hardware, call: &mut Call, sign: i32) -> NativeResult {
    let (name, count) = (name_at(call, 0)?, call.whole_or(1, 1)?);
    Arc::make_mut(&mut hardware.stage.story)
        .give(&name, count.saturating_mul(sign))
        .map_err(|cause| call.error(cause))?;
    Ok(Reply::NONE)
}

fn give(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    add_items(hardware, call, 1)
}

fn take(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    add_items(hardware, call, -1)
}

fn held(hardware: &Hardware, call: &mut Call) -> Result<i64> {
    let name = call.string_at(0)?;
    Ok(hardware.stage.story.item_count(call.bytes(name)).into())
}

fn has(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let is_enough = held(hardware, call)? >= call.whole_or(1, 1)?.into();
    call.reply(is_enough)
}

fn item_count(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let count = held(hardware, call)?;
    call.reply(count)
}

fn texts(call: &mut Call) -> Result<Vec<String>> {
    let count = call.arg_count().clamp(1, described::DIALOGUE_PAGES.max + 1);
    let text = |index| {
        let string = call.string_at(index)?;
        definition::text(call, string.into(), described::TEXT_BYTES).map_err(|cause| call.error(cause))
    };
    (0..count).map(text).collect()
}

fn hold_play(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.controls.use_up_presses();
    (hardware.stage.is_clicked, hardware.bridge.is_in_use) = (false, true);
    settle(hardware, call).map(|()| Reply::NONE)
}

fn say(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.bridge.is_in_use = true;
    texts(call)?.iter().try_for_each(|text| hardware.stage.ask(text, &[])).map_err(|cause| call.error(cause))?;
    hold_play(hardware, call)
}

fn ask(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let texts = texts(call)?;
    hardware.stage.ask(&texts[0], &texts[1..]).map_err(|cause| call.error(cause))?;
    hold_play(hardware, call)
}

fn answer_is(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let says = |value: Value, text: &str| value.as_string().is_some_and(|string| call.bytes(string) == text.as_bytes());
    let (wanted, question) = (call.arg(0), call.arg(1));
    let is_given = hardware.stage.dialogue.answers().iter().any(|answer| {
        (says(wanted, &answer.text) || wanted.as_number() == Some(answer.number as f64))
            && (question.is_nil() || says(question, &answer.question))
    });
    call.reply(is_given)
}

fn paragraphs(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (kind, list) = (one_kind_at(hardware, call, 0)?, call.table()?);
    for (index, paragraph) in (1..).zip(&hardware.stage.kinds()[usize::from(kind)].kind.paragraphs) {
        let text = call.new_text(paragraph)?;
        call.set_item(list, index, text)?;
        call.charge(10 + paragraph.len() as u64 / 16);
    }
    call.reply(list)
}

pub fn save(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let bytes = call.string(&hardware.stage.save_game())?;
    settle(hardware, call)?;
    call.reply(bytes)
}

pub fn load(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let bytes = call.string_at(0)?;
    let outcome = hardware.stage.load_game(call.bytes(bytes));
    call.charge(hardware.stage.take_work());
    outcome.map_err(|cause| call.error(cause))?;
    hardware.bridge.is_in_use = true;
    settle(hardware, call).map(|()| Reply::NONE)
}

fn restart_game(hardware: &mut Hardware, _: &mut Call) -> NativeResult {
    hardware.restart_wanted = true;
    Ok(Reply::NONE)
}

fn was_rewound(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.bridge.was_rewound)
}

fn stop_recording(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.recordings.stop(&name_at(call, 0)?);
    Ok(Reply::NONE)
}

fn copy_recording(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.recordings.copy(&name_at(call, 0)?, &name_at(call, 1)?).map_err(|cause| call.error(cause))?;
    Ok(Reply::NONE)
}

pub fn save_recording(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let Some(bytes) = hardware.stage.recordings.save(&name_at(call, 0)?) else { return Ok(Reply::NONE) };
    call.charge(4 * bytes.len() as u64);
    let bytes = call.string(&bytes)?;
    call.reply(bytes)
}

pub fn load_recording(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, bytes) = (name_at(call, 0)?, call.string_at(1)?);
    let length = call.bytes(bytes).len();
    call.charge(4 * length as u64);
    hardware.stage.recordings.load(&name, call.bytes(bytes)).map_err(|cause| call.error(cause))?;
    Ok(Reply::NONE)
}
