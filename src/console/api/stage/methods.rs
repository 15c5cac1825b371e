//! What an object can be told to do.

use super::definition;
use super::handles::{handle, kind_at, number, one_kind_at, place_at, point_at, reply_object, target_at, this};
use super::picking::tile_test;
use super::settle;
use crate::cart::property::Property;
use crate::console::api::call::{Call, Result};
use crate::console::api::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::limits::{MAX_SPEED, described};
use crate::lua::{NativeResult, Reply};
use crate::stage::space::{Direction, Fixed, SPEED_UNIT, real};
use crate::stage::{Aim, Slot};

macro_rules! method {
    ($function:ident, $cycles:literal, $parameters:literal, $help:literal, $example:literal) => {
        Function {
            signature: concat!("object:", $parameters),
            help: $help,
            example: concat!(
                "kind(\"dot\") local dot, other = spawn(\"dot\", 10, 10), spawn(\"dot\", 40, 10)\n",
                $example
            ),
            code: native!($function, $cycles),
        }
    };
}

#[rustfmt::skip]
pub const GROUP: Group = Group {
    name: "Methods",
    help: "These are called on an object, with a colon. On one that has gone, or with no target left, they do nothing.",
    functions: &[
        method!(destroy, 6, "destroy()", "It is no longer picked or counted, and is removed at the end of the frame. Its position and values can still be read.", "dot:destroy()"),
        method!(place, 6, "place(x, y)", "Puts it at a point or a target at once, whatever is between.", "dot:place(other)"),
        method!(r#move, 10, "move(dx, dy)", "Moves it as far as walls allow, and gives how far that was.", "local dx, dy = dot:move(2, 0)"),
        method!(swap, 8, "swap(target)", "The two change places.", "dot:swap(other)"),
        method!(look_at, 16, "look_at(target)", "Turns it to face a target, or a point given as two numbers.", "dot:look_at(other)"),
        method!(turn_towards, 16, "turn_towards(target, [steps])", "Turns it by up to `steps` of the 32, or by 1, the shorter way round. The target may be `{x = ..., y = ...}`.", "dot:turn_towards(\"dot\", 2)"),
        method!(stop, 4, "stop()", "It stands still until it is started.", "dot:stop()"),
        method!(start, 4, "start()", "It goes on as before it was stopped.", "dot:start()"),
        method!(reverse, 8, "reverse()", "Sends it back the way it came.", "dot:reverse()"),
        method!(bounce, 16, "bounce(target)", "It rebounds from the side of the target that it came at.", "dot:bounce(other)"),
        method!(shove, 24, "shove(target)", "The two trade momentum, by their `mass`. Two that are already parting are left alone.", "dot:shove(other)"),
        method!(push, 12, "push(direction, speed)", "Adds to its motion. A grid walker takes one step.", "dot:push(8, 40)"),
        method!(jump, 12, "jump([speed])", "Sends it upwards, even in mid-air, at its `jump_strength` if no speed is given.", "dot:jump()"),
        method!(shoot, 16, "shoot(kind, [speed], [aim])", "Makes an object at its action point and gives it, or nil. `aim` is a direction or a target; without it the shot goes the way the shooter faces. A static kind flies as a bullet.", "dot:shoot(\"dot\", 60, other)"),
        method!(play, 10, "play([animation])", "Shows an animation instead of what its movement calls for, or without one goes back to that.", "dot:play(\"idle\")"),
        method!(add_node, 16, "add_node(x, y, [speed], [pause])", "Adds a point of the scene to its path. If it had another movement, it now follows a path and stops at the end.", "dot:add_node(100, 50)"),
        method!(link, 16, "link(target, [length])", "Holds it within a length of the target, or as far away as it is now.", "dot:link(other, 30)"),
        method!(unlink, 16, "unlink()", "Gives it its kind's movement again, and keeps its momentum.", "dot:unlink()"),
        method!(record, 30, "record(name)", "Starts recording its motion under a name.", "dot:record(\"run\")"),
        method!(echo, 30, "echo(source, [delay])", "Has it play the recording with that name, or follow the motion of an object.", "dot:echo(other, 20)"),
        method!(overlaps, 6, "overlaps(target)", "Gives the object, or the first of the kind, that it is in contact with now, or nil.", "if dot:overlaps(\"dot\") then trace(\"ouch\") end"),
        method!(touches, 10, "touches(tile)", "Says whether it is over, or was stopped by, a tile with that number or with the flag of that name.", "if dot:touches(\"hazard\") then dot:destroy() end"),
    ],
};

/// Does something to the object, unless it has gone.
#[inline(always)]
fn act(
    hardware: &mut Hardware,
    call: &mut Call,
    action: impl FnOnce(&mut Hardware, &mut Call, Slot) -> Result<()>,
) -> NativeResult {
    if let Some(slot) = this(call)? {
        action(hardware, call, slot)?;
    }
    settle(hardware, call).map(|()| Reply::NONE)
}

/// Does something with the object and its target, unless either is missing.
#[inline(always)]
fn act_with(hardware: &mut Hardware, call: &mut Call, action: impl FnOnce(&mut Hardware, Slot, Slot)) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        if let Some(other) = target_at(hardware, call, 1, Some(slot))?.filter(|other| *other != slot) {
            action(hardware, slot, other);
        }
        Ok(())
    })
}

fn speed_at(call: &mut Call, index: usize) -> Result<Option<Fixed>> {
    let most = MAX_SPEED as f64;
    call.has(index)
        .then(|| call.number(index).map(|speed| (speed.clamp(-most, most) * SPEED_UNIT as f64) as Fixed))
        .transpose()
}

fn whole_at(call: &mut Call, index: usize) -> Result<Option<i32>> {
    call.has(index).then(|| call.whole(index)).transpose()
}

pub fn name_at(call: &mut Call, index: usize) -> Result<String> {
    let name = call.string_at(index)?;
    definition::text(call, name.into(), described::NAME_BYTES).map_err(|cause| call.error(cause))
}

fn destroy(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if let Some(slot) = this(call)? {
        hardware.stage.destroy(slot);
    }
    Ok(Reply::NONE)
}

fn place(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        place_at(hardware, call, 1, Some(slot))
            .map(|point| point.into_iter().for_each(|point| hardware.stage.put(slot, point)))
    })
}

fn r#move(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (slot, distance) = (this(call)?, point_at(call, 1)?);
    let moved = slot.map(|slot| hardware.stage.slide(slot, distance, &hardware.banks)).unwrap_or_default();
    settle(hardware, call)?;
    call.reply_all(&[number(real(moved.x)), number(real(moved.y))])
}

fn swap(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act_with(hardware, call, |hardware, slot, other| hardware.stage.swap(slot, other))
}

fn turn(hardware: &mut Hardware, call: &mut Call, steps: i32) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        if let Some(point) = place_at(hardware, call, 1, Some(slot))? {
            hardware.stage.object_mut(slot).turn_towards(point, steps);
        }
        Ok(())
    })
}

fn look_at(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    turn(hardware, call, i32::MAX)
}

fn turn_towards(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let steps = call.whole_or(if call.arg(1).as_number().is_some() { 3 } else { 2 }, 1)?;
    turn(hardware, call, steps.clamp(-16, 16))
}

fn set_stopped(hardware: &mut Hardware, call: &mut Call, is_stopped: bool) -> NativeResult {
    if let Some(slot) = this(call)? {
        hardware.stage.object_mut(slot).set_stopped(is_stopped);
    }
    Ok(Reply::NONE)
}

fn stop(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    set_stopped(hardware, call, true)
}

fn start(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    set_stopped(hardware, call, false)
}

fn reverse(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if let Some(slot) = this(call)? {
        hardware.stage.object_mut(slot).reverse();
    }
    Ok(Reply::NONE)
}

fn bounce(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act_with(hardware, call, |hardware, slot, other| hardware.stage.bounce(slot, other))
}

fn shove(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act_with(hardware, call, |hardware, slot, other| hardware.stage.shove(slot, other))
}

fn push(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        let direction = Direction::new(call.whole(1)?);
        call.number(2)?;
        speed_at(call, 2).map(|speed| hardware.stage.object_mut(slot).push(direction, speed.unwrap_or(0)))
    })
}

fn jump(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        let object = hardware.stage.object_mut(slot);
        speed_at(call, 1).map(|speed| object.jump(speed.unwrap_or(object.config.speed(Property::JumpStrength))))
    })
}

fn shoot(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (slot, kind, speed) = (this(call)?, one_kind_at(hardware, call, 1)?, speed_at(call, 2)?);
    let aim = match call.arg(3).as_number() {
        Some(_) => Some(Aim::Direction(Direction::new(call.whole(3)?))),
        None => place_at(hardware, call, 3, slot)?.map(Aim::Point),
    };
    let shot =
        slot.and_then(|slot| hardware.stage.shoot(slot, kind, speed.map(|speed| speed.max(0)), aim, &hardware.banks));
    reply_object(hardware, call, shot)
}

fn play(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        let name = call.has(1).then(|| call.name(1)).transpose()?;
        hardware.stage.play(slot, name.as_deref()).map_err(|cause| call.error(cause))
    })
}

fn add_node(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        let (point, timing) = (point_at(call, 1)?, [call.whole_or(3, 0)?, call.whole_or(4, 0)?]);
        hardware.stage.add_node(slot, point, timing, &hardware.banks).map_err(|cause| call.error(cause))
    })
}

fn link(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let length = whole_at(call, 2)?;
    act_with(hardware, call, |hardware, slot, other| hardware.stage.link(slot, other, length, &hardware.banks))
}

fn unlink(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if let Some(slot) = this(call)? {
        hardware.stage.unlink(slot, &hardware.banks);
    }
    settle(hardware, call).map(|()| Reply::NONE)
}

fn record(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    act(hardware, call, |hardware, call, slot| {
        hardware.stage.record(slot, &name_at(call, 1)?).map_err(|cause| call.error(cause))
    })
}

fn echo(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let delay = whole_at(call, 2)?;
    if call.arg(1).as_string().is_none() {
        return act_with(hardware, call, |hardware, slot, other| {
            hardware.stage.echo_object(slot, other, delay, &hardware.banks)
        });
    }
    act(hardware, call, |hardware, call, slot| {
        name_at(call, 1).map(|name| hardware.stage.echo(slot, &name, delay, &hardware.banks))
    })
}

fn overlaps(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let others: Vec<Slot> = match call.arg(1).as_string() {
        Some(_) => kind_at(hardware, call, 1).map(|kind| hardware.stage.awake(kind).collect())?,
        None => this(call).and_then(|slot| target_at(hardware, call, 1, slot))?.into_iter().collect(),
    };
    let found = this(call)?.and_then(|slot| others.into_iter().find(|other| hardware.stage.overlap(slot, *other)));
    let found = found.map(|slot| handle(hardware, call, slot)).transpose()?;
    settle(hardware, call)?;
    call.reply(found)
}

fn touches(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (slot, test) = (this(call)?, tile_test(hardware, call, 1)?);
    let touches = slot.is_some_and(|slot| hardware.stage.touches(slot, test, &hardware.banks));
    settle(hardware, call)?;
    call.reply(touches)
}
