//! Playing the carts inside a cart. The machine makes the crossing between two frames.

use std::sync::Arc;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::cart::Part;
use crate::cart::text::quoted;
use crate::console::hardware::Hardware;
use crate::console::journey::Crossing;
use crate::gfx::{Flip, Rect};
use crate::lua::{NativeResult, Reply};

pub(super) const GROUP: Group = Group {
    name: "Part",
    help: "A cart can hold other carts as its parts, as a [chainwreck](chainwrecks.md) holds its cars. A part runs as it \
           would alone, with its own art, colours, sound, Lua state and limits.",
    functions: &[
        Function {
            signature: "list_parts()",
            help: "Gives a list of the cart's parts in the order of their names. Each is a table with `name`, `title`, \
                   `author` and `controls`.",
            example: "for _, part in ipairs(list_parts()) do print(part.title .. \" by \" .. part.author) end",
            code: native!(list_parts, 10, "1 for each byte"),
        },
        Function {
            signature: "enter_part(name)",
            help: "Starts a part afresh when this frame ends. This cart waits as it is until the part is left. Its \
                   named `globals`, with score and lives, go into the part and come back.",
            example: "local first = list_parts()[1]\nif first and btnp(\"a\") then enter_part(first.name) end",
            code: native!(enter_part, 100_000, "1 for each byte of the part, unpacked"),
        },
        Function {
            signature: "leave_part()",
            help: "Goes back to the cart that entered this part, when this frame ends. A cart that is played alone \
                   starts again.",
            example: "if btnp(\"b\") then leave_part() end",
            code: native!(leave_part, 2),
        },
        Function {
            signature: "part_won()",
            help: "Says whether the part that was last played called `win`, which does not mark the whole cart as won.",
            example: "if part_won() then win() end",
            code: native!(part_won, 2),
        },
        Function {
            signature: "part_label(name, x, y, width, height)",
            help: "Draws a part's label, stretched to a size, and says whether it has one.",
            example: "for index, part in ipairs(list_parts()) do part_label(part.name, index * 90, 8, 80, 50) end",
            code: native!(part_label, 100, drawing),
        },
    ],
};

fn list_parts(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let list = call.table()?;
    for (index, Part { name, header, .. }) in (1..).zip(hardware.cart.parts.iter()) {
        let (entry, about) = (call.table()?, &header.about);
        call.set_item(list, index, entry.into())?;
        let fields =
            [("name", name), ("title", &about.title), ("author", &about.author), ("controls", &about.controls)];
        for (field, text) in fields {
            call.charge(20 + text.len() as u64);
            let text = call.new_text(text)?;
            call.set_field(entry, field, text)?;
        }
    }
    call.reply(list)
}

fn named<'a>(parts: &'a [Part], call: &mut Call) -> Result<&'a Part> {
    let given = call.string_at(0)?;
    match parts.iter().find(|part| part.name.as_bytes() == call.bytes(given)) {
        Some(part) => Ok(part),
        None => {
            let name = call.name(0)?;
            Err(call.error(format_args!("the cart has no part called {}", quoted(&name))))
        }
    }
}

fn enter_part(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let part = named(&hardware.cart.parts, call)?;
    // Unpacking takes time that no budget of cycles would bound, so a frame may do it once.
    if hardware.kept.journey.crossing.is_some() {
        return Err(call.error("a part has been entered in this frame already"));
    }
    // A part may prove to be damaged only at its very end.
    call.charge(part.unpacked_bytes());
    let cart = part.open().map_err(|error| call.error(error))?;
    hardware.kept.journey.crossing = Some(Crossing::Into(part.clone().into(), Arc::new(cart)));
    Ok(Reply::NONE)
}

fn leave_part(hardware: &mut Hardware, _: &mut Call) -> NativeResult {
    match hardware.kept.journey.part() {
        Some(_) => hardware.kept.journey.crossing = Some(Crossing::Out),
        None => hardware.restart_wanted = true,
    }
    Ok(Reply::NONE)
}

fn part_won(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let journey = &hardware.kept.journey;
    call.reply(journey.has_part_won && journey.part().is_none())
}

fn part_label(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (part, (x, y), (width, height)) = (named(&hardware.cart.parts, call)?, call.point(1)?, call.point(3)?);
    if let Some(label) = &part.header.label {
        hardware.video.canvas.blit_scaled(label, label.bounds(), Rect::new(x, y, width, height), Flip::NONE);
    }
    call.reply(part.header.label.is_some())
}
