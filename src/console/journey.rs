//! Going into one of a cart's parts, and coming back.
//!
//! A part gets a Lua state and hardware of its own, while the outer cart's wait untouched. Only the outer cart's named
//! globals cross, with the buttons that are held.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::RunError;
use super::hardware::Hardware;
use super::log::shown;
use super::machine::new_lua;
use crate::cart::{Cart, Part, globals};
use crate::lua::{Frozen, Lua, Reserve, Value};

/// What is to happen before the next frame.
#[derive(Clone, Debug)]
pub(super) enum Crossing {
    Into(Box<Part>, Arc<Cart>),
    Out,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Journey {
    pub crossing: Option<Crossing>,
    /// Whether the part that is being played, or else the last one, has called `win`.
    pub has_part_won: bool,
    /// A part's first visit has the seed that the machine started with, and so plays as the part does alone.
    seed: u64,
    visits: BTreeMap<String, u64>,
    visit: Option<Arc<Visit>>,
}

/// Never changes, so every snapshot of a visit shares it.
struct Visit {
    part: Part,
    given: Vec<(String, Carried)>,
    outer_lua: Frozen<Hardware>,
    outer: Hardware,
}

impl std::fmt::Debug for Visit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Visit({})", self.part.name)
    }
}

/// A value that belongs to no Lua state.
#[derive(Clone, Copy)]
enum Carried {
    Flag(bool),
    Integer(i64),
    Float(f64),
}

impl Journey {
    pub fn new(seed: u64) -> Journey {
        Journey { seed, ..Journey::default() }
    }

    /// The one that is being played.
    pub fn part(&self) -> Option<&Part> {
        self.visit.as_ref().map(|visit| &visit.part)
    }

    /// The cart that waits for the part.
    pub fn outer_cart(&self) -> Option<&Arc<Cart>> {
        self.visit.as_ref().map(|visit| &visit.outer.cart)
    }

    /// About how much memory it holds that `other` does not, while `cart` is being played.
    pub fn bytes_beyond(&self, other: Option<&Journey>, cart: &Cart) -> usize {
        let old = other.and_then(|other| other.visit.as_ref());
        let visit = self.visit.as_ref().filter(|visit| old.is_none_or(|old| !Arc::ptr_eq(old, visit)));
        let waiting = visit.map(|visit| visit.outer_lua.bytes_beyond(None) + visit.outer.stage.bytes_beyond(None));
        let entered = if let Some(Crossing::Into(_, cart)) = &self.crossing { Some(&**cart) } else { None };
        let parts = visit.map(|_| cart).into_iter().chain(entered).map(|part| part.bytes_beyond(&Cart::default()));
        parts.chain(waiting).sum()
    }

    /// Parts share the cart's saved data, each under names that no other can spell: UTF-8 has no such byte.
    pub fn saved_name(&self, name: Vec<u8>) -> Vec<u8> {
        match self.part() {
            Some(part) => [&[0xff], part.name.as_bytes(), &[0xff], &name].concat(),
            None => name,
        }
    }

    /// Names the part in an error of its making.
    pub fn blame(&self, mut error: RunError) -> RunError {
        if let Some(path) = self.part().map(|part| shown(part.path().as_bytes(), usize::MAX)) {
            let place = error.place.as_mut();
            let names_file = place.as_ref().is_some_and(|place| error.message.starts_with(&place.chunk));
            place.into_iter().for_each(|place| place.chunk = format!("{path}/{}", place.chunk));
            error.message = format!("{path}{}{}", if names_file { "/" } else { ": " }, error.message);
        }
        error
    }
}

/// Call it between frames.
pub(super) fn cross(lua: &mut Lua<Hardware>, hardware: &mut Hardware) {
    match hardware.kept.journey.crossing.take() {
        Some(Crossing::Into(part, cart)) => enter(lua, hardware, *part, cart),
        Some(Crossing::Out) => leave(lua, hardware),
        None => {}
    }
}

/// Gives a part that has started, or started again, what it was entered with.
pub(super) fn equip(lua: &mut Lua<Hardware>, hardware: &Hardware) {
    hardware.kept.journey.visit.iter().for_each(|visit| set_globals(lua, hardware, &visit.given));
}

fn enter(lua: &mut Lua<Hardware>, hardware: &mut Hardware, part: Part, cart: Arc<Cart>) {
    let given = get_globals(lua, hardware, &hardware.cart);
    let mut outer = std::mem::replace(hardware, Hardware::new(cart, Default::default()));
    hand_over(&mut outer, hardware);
    let journey = &mut hardware.kept.journey;
    let visits = *journey.visits.entry(part.name.clone()).and_modify(|visits| *visits += 1).or_default();
    let outer_lua = lua.freeze(None, &mut Reserve::default());
    *lua = new_lua(journey.seed.wrapping_add(visits), hardware);
    hardware.kept.journey.has_part_won = false;
    hardware.kept.journey.visit = Some(Arc::new(Visit { part, given, outer_lua, outer }));
    equip(lua, hardware);
}

fn leave(lua: &mut Lua<Hardware>, hardware: &mut Hardware) {
    let Some(visit) = hardware.kept.journey.visit.take() else { return };
    let brought = get_globals(lua, hardware, &visit.outer.cart);
    let mut inner = std::mem::replace(hardware, visit.outer.clone());
    hand_over(&mut inner, hardware);
    *lua = visit.outer_lua.thaw(None);
    set_globals(lua, hardware, &brought);
}

/// Moves what belongs to the whole machine. Each cart keeps the counts of its own events.
fn hand_over(from: &mut Hardware, to: &mut Hardware) {
    std::mem::swap(&mut from.kept, &mut to.kept);
    std::mem::swap(&mut from.kept.fired, &mut to.kept.fired);
    to.controls.clone_from(&from.controls);
    to.bridge.was_rewound = from.bridge.was_rewound;
}

/// Those that `outer` names, and that hold a number or a flag.
fn get_globals(lua: &Lua<Hardware>, hardware: &Hardware, outer: &Cart) -> Vec<(String, Carried)> {
    let table = hardware.bridge.globals(lua);
    let flags = outer.globals.flags.iter().map(|(name, _)| &**name);
    let get = |name: &str| {
        let value = lua.field(table, name);
        let number = value.as_integer().map(Carried::Integer).or(value.as_number().map(Carried::Float));
        Some((name.to_owned(), value.as_bool().map(Carried::Flag).or(number)?))
    };
    globals::values(&outer.globals).map(|(name, _)| name).chain(flags).filter_map(get).collect()
}

fn set_globals(lua: &mut Lua<Hardware>, hardware: &Hardware, carried: &[(String, Carried)]) {
    let table = hardware.bridge.globals(lua);
    for (name, carried) in carried {
        let value = match *carried {
            Carried::Flag(is_on) => Value::from(is_on),
            Carried::Integer(integer) => integer.into(),
            Carried::Float(float) => float.into(),
        };
        // Only a cart that is out of memory can refuse, and its next frame will say so.
        lua.set_field(table, name, value).ok();
    }
}
