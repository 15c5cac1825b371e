//! The API table: every function that a cart is given, with its help, example, cost and code.
//!
//! Binding and the manual both come from [`GROUPS`]. To add a group, write a file like `input.rs` and list it there.

mod art;
mod call;
mod colour;
mod draw;
mod films;
mod helpers;
mod input;
mod parts;
mod paths;
pub(super) mod sound;
pub(super) mod stage;
mod system;
mod tiles;

use super::hardware::Hardware;
use crate::gfx;
use crate::lua::{Lua, LuaError, NativeResult, Status, Value, Vm};
use call::Call;
pub(super) use system::module_source;

pub const GROUPS: &[Group] = &[
    draw::GROUP,
    colour::GROUP,
    art::GROUP,
    tiles::GROUP,
    input::GROUP,
    sound::GROUP,
    films::GROUP,
    stage::OBJECTS,
    stage::METHODS,
    stage::SCENES,
    stage::EVENTS,
    stage::GAME,
    stage::BLOCKS,
    parts::GROUP,
    system::GROUP,
    helpers::GROUP,
];

pub struct Group {
    pub name: &'static str,
    /// What holds for the whole group.
    pub help: &'static str,
    pub functions: &'static [Function],
}

pub struct Function {
    /// Such as `pset(x, y, [colour])`. Errors take the names of arguments from it.
    pub signature: &'static str,
    pub help: &'static str,
    /// Lua that runs as it is, in a cart with a picture called `title`, a film called `intro` with a marker
    /// called `title`, and a file called `enemies.lua`.
    pub example: &'static str,
    code: Code,
}

type Native = fn(&mut Hardware, &mut Vm) -> NativeResult;

enum Code {
    /// Made by [`native!`], which charges the `cycles`. `extra` says what the function charges beyond them.
    Native { call: Native, cycles: u64, extra: Option<&'static str> },
    /// The very function that `math` has under this name, so that it keeps the VM's direct path.
    Math(&'static str),
    /// Defined in `bios/helpers.lua` or `bios/stage.lua`, because it calls back into Lua.
    Lua,
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.full_name().trim_start_matches("object:")
    }

    /// With `object:` in front of a method's.
    pub fn full_name(&self) -> &'static str {
        self.signature.split_once('(').map_or(self.signature, |(name, _)| name)
    }

    /// It is called on an object, and is not a global.
    pub fn is_method(&self) -> bool {
        self.name() != self.full_name()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        let own = self.signature[self.full_name().len()..]
            .split(['(', ')', '[', ']', ',', ' '])
            .filter(|word| !word.is_empty());
        self.is_method().then_some("object").into_iter().chain(own)
    }

    /// What a call costs, in words.
    pub fn cost(&self) -> String {
        match self.code {
            Code::Native { cycles, extra: None, .. } => format!("{cycles} cycles"),
            Code::Native { cycles, extra: Some(extra), .. } => format!("{cycles} cycles, plus {extra}"),
            Code::Math(name) => format!("as `math.{name}`"),
            Code::Lua => "that of the Lua it is written in".to_owned(),
        }
    }
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    GROUPS.iter().flat_map(|group| group.functions)
}

/// Whether every cart starts with a global of this name.
pub fn is_given(name: &str) -> bool {
    static NAMES: std::sync::LazyLock<std::collections::HashSet<Vec<u8>>> = std::sync::LazyLock::new(|| {
        let machine = super::Machine::new(Default::default(), Default::default());
        machine.vm().entries(machine.vm().globals()).map(|(name, _)| machine.vm().display(name)).collect()
    });
    NAMES.contains(name.as_bytes())
}

/// How many pixels of a row are filled or copied for one cycle.
pub(super) const ROW_PIXELS_PER_CYCLE: u64 = 8;

/// Makes the [`Code`] for a Rust function of the same name as the API's: `native!(pget, 2)`,
/// `native!(del, 4, "1 for each item")`, or `native!(line, 8, drawing)` to charge for the canvas's work too.
macro_rules! native {
    ($function:ident, $cycles:literal) => {
        native!(@code $function, $cycles, None, false)
    };
    ($function:ident, $cycles:literal, drawing) => {
        native!(@code $function, $cycles, Some("drawing"), true)
    };
    ($function:ident, $cycles:literal, $extra:literal) => {
        native!(@code $function, $cycles, Some($extra), false)
    };
    (@code $function:ident, $cycles:literal, $extra:expr, $draws:literal) => {
        $crate::console::api::Code::Native {
            call: |hardware, vm| {
                vm.charge($cycles);
                let result = $function(hardware, &mut $crate::console::api::Call::new(vm, const { $crate::console::api::unescaped(stringify!($function)) }));
                if $draws {
                    $crate::console::api::charge_for_drawing(hardware, vm);
                }
                if result.is_err() {
                    $crate::console::api::charge_for_failure(hardware, vm);
                }
                result
            },
            cycles: $cycles,
            extra: $extra,
        }
    };
}
use native;

/// A name that is a keyword of Rust's is written `r#name`.
const fn unescaped(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

/// A call that fails has not been charged for what the stage did first, and `pcall` lets a cart make it in a loop.
#[cold]
fn charge_for_failure(hardware: &mut Hardware, vm: &mut Vm) {
    vm.charge(hardware.stage.take_work());
}

#[inline]
fn charge_for_drawing(hardware: &mut Hardware, vm: &mut Vm) {
    let work = hardware.video.canvas.take_work();
    vm.charge(work.steps + work.row_pixels / ROW_PIXELS_PER_CYCLE);
}

/// Gives a fresh Lua state the whole API.
pub(super) fn install(lua: &mut Lua<Hardware>, hardware: &mut Hardware) -> Result<(), LuaError> {
    let math = lua.global("math").as_table().ok_or_else(|| LuaError::new("the math library is missing"))?;
    for function in functions().filter(|function| !function.is_method()) {
        match function.code {
            Code::Native { call, .. } => lua.register(function.name(), call)?,
            Code::Math(name) => {
                let value = lua.field(math, name);
                lua.set_global(function.name(), value)?;
            }
            Code::Lua => {}
        }
    }
    for (name, index) in gfx::colour::NAMED {
        lua.set_global(name, Value::from(i64::from(*index)))?;
    }

    let bios = lua.table()?;
    for (name, call) in system::BIOS_ONLY {
        let function = lua.native(name, *call);
        lua.set_field(bios, name, function)?;
    }
    let helpers = lua.load_builtin(include_bytes!("../../../bios/helpers.lua"), "helpers")?;
    run_bios(lua, hardware, helpers, &[bios.into()])?;
    stage::install(lua, hardware)
}

fn run_bios(
    lua: &mut Lua<Hardware>,
    hardware: &mut Hardware,
    chunk: Value,
    arguments: &[Value],
) -> Result<(), LuaError> {
    lua.start(chunk, arguments);
    match lua.run(hardware, crate::limits::CYCLES_PER_FRAME as u64) {
        Status::Failed(failure) => Err(LuaError::new(failure.message)),
        Status::Finished | Status::OutOfCycles => Ok(()),
    }
}
