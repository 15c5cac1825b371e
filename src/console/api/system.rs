//! Time, meters, the log, saved data and modules.

use include_dir::{Dir, include_dir};

use super::call::{Call, Result};
use super::{Code, Function, Group, Native, native};
use crate::cart::text::{cycles_to_fold, quoted};
use crate::console::hardware::Hardware;
use crate::limits::{CYCLES_PER_FRAME, FRAMES_PER_SECOND};
use crate::lua::{NativeResult, Reply};

pub(super) const GROUP: Group = Group {
    name: "System",
    help: "Time is counted in frames, never by a clock, so a cart computes the same on every computer.",
    functions: &[
        Function {
            signature: "time()",
            help: "Gives the seconds since the cart started: `frame() / 60`.",
            example: "circfill(160, 100 + math.sin(time() * 3) * 20, 5)",
            code: native!(time, 2),
        },
        Function {
            signature: "frame()",
            help: "Gives the number of this frame. The first, in which `_init` runs too, is 0.",
            example: "if frame() % 60 < 30 then print(\"Press Z\", 132, 150) end",
            code: native!(frame, 2),
        },
        Function {
            signature: "stat(what)",
            help: "Gives a meter's reading for the frame before: `\"cycles\"`, `\"cpu\"` (1 is the whole budget), \
                   `\"sprites\"` or `\"memory\"` in bytes. As in PICO-8, 0 is memory in KiB, 1 is `\"cpu\"` and 7 is the \
                   frame rate.",
            example: "print(flr(stat(\"cpu\") * 100) .. \"%\", 0, 0)",
            code: native!(stat, 16),
        },
        Function {
            signature: "trace(...)",
            help: "Writes its arguments to the log, which is standard output, as one line with tabs between them.",
            example: "trace(\"frame\", frame())",
            code: Code::Lua,
        },
        Function {
            signature: "save_data([name], value)",
            help: "Keeps a number, string, boolean, or table of those for the next time the cart is played. Saving nil \
                   removes it. A cart that keeps only one value needs no name. Passing the limit on saved data is an \
                   error, and leaves what was saved as it was.",
            example: "save_data(\"best\", 1200)\nsave_data(\"hero\", { x = 40, items = { \"lamp\", \"rope\" } })",
            code: native!(save_data, 100, "2 for each byte kept and about 4 for each byte of the value"),
        },
        Function {
            signature: "load_data([name], [default])",
            help: "Gives a copy of what was saved under a name, or `default` if nothing was.",
            example: "local best = load_data(\"best\", 0)",
            code: native!(load_data, 100, "2 for each byte kept and 4 for each byte of the value"),
        },
        Function {
            signature: "win()",
            help: "Marks the cart as completed on the shelf. The cart goes on running.",
            example: "local gems_left = 0\nif gems_left == 0 then win() end",
            code: native!(win, 2),
        },
        Function {
            signature: "reset()",
            help: "Starts the cart again when this frame ends. Only saved data and `win` are kept. (PICO-8's `reset` \
                   is `pal() camera() clip() fillp()` here.)",
            example: "if keyp(\"r\") then reset() end",
            code: native!(reset, 2),
        },
        Function {
            signature: "require(name)",
            help: "Runs one of the cart's files, the first time it is asked for, and gives what that returned. \
                   `\"enemies.bat\"` and `\"enemies/bat\"` both mean `enemies/bat.lua`. If the cart has no such file, \
                   the name may be one of the [console's modules](writing-carts.md#modules).",
            example: "local enemies = require \"enemies\"",
            code: Code::Lua,
        },
    ],
};

/// What the Lua in `bios/` is given, and carts are not.
pub(super) const BIOS_ONLY: &[(&str, Native)] = &[
    ("log", |hardware, vm| log(hardware, &mut Call::new(vm, "trace"))),
    ("find_module", |hardware, vm| find_module(hardware, &mut Call::new(vm, "require"))),
    ("halve_rate", |hardware, _| {
        hardware.half_rate = true;
        Ok(Reply::NONE)
    }),
    ("set_cursor", |hardware, vm| {
        hardware.video.cursor = Call::new(vm, "cursor").point_or_origin(0)?;
        Ok(Reply::NONE)
    }),
    ("clear_clip", |hardware, vm| {
        hardware.video.canvas.clear_clip(Call::new(vm, "cls").colour(0)?);
        super::charge_for_drawing(hardware, vm);
        Ok(Reply::NONE)
    }),
    ("find_route", |hardware, vm| super::paths::find_route(hardware, &mut Call::new(vm, "paths.find"))),
    ("find_distances", |hardware, vm| super::paths::find_distances(hardware, &mut Call::new(vm, "paths.field"))),
];

static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bios/modules");

/// The text of one of the console's own modules, by its file's name.
pub(in crate::console) fn module_source(file: &str) -> Option<&'static [u8]> {
    MODULES.get_file(file).map(|file| file.contents())
}

fn time(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.frame as f64 / FRAMES_PER_SECOND as f64)
}

fn frame(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.frame as i64)
}

fn stat(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (meters, budget) = (hardware.meters, CYCLES_PER_FRAME as u64);
    let mut cycles = || *hardware.cues.cycles.insert(hardware.recorded_cycles.unwrap_or(meters.cycles));
    match call.name(0)?.as_str() {
        "cycles" => call.reply(cycles() as i64),
        "cpu" | "1" => call.reply(cycles() as f64 / budget as f64),
        "sprites" => call.reply(meters.sprites as i64),
        "memory" => call.reply(meters.memory as i64),
        "0" => call.reply(meters.memory as f64 / 1024.0),
        "7" => call.reply(FRAMES_PER_SECOND as i64 / cycles().div_ceil(budget).max(1) as i64),
        "30" | "31" => Err(call.error("for the keyboard, use key, keyp and typed")),
        "32" | "33" | "34" | "36" => Err(call.error("for the mouse, use mouse()")),
        other => Err(call.error(format_args!("the meters are cycles, cpu, sprites and memory, not {}", quoted(other)))),
    }
}

fn log(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let text = call.string_at(0)?;
    hardware.kept.log.trace(call.bytes(text));
    // Dear enough that one step's lines always fit in the log, even if every byte has to be spelt out.
    let cycles = 500 + 32 * call.bytes(text).len().min(1 << 16) as u64;
    call.charge(cycles);
    Ok(Reply::NONE)
}

/// The name that comes first if `named`, having paid for going through what is saved.
fn saved_name(hardware: &Hardware, call: &mut Call, named: bool) -> Result<Vec<u8>> {
    let name = named.then(|| call.string_at(0)).transpose()?.map_or(Vec::new(), |name| call.bytes(name).to_vec());
    call.charge(2 * (name.len() + hardware.kept.saved_data.bytes().len()) as u64);
    Ok(hardware.kept.journey.saved_name(name))
}

fn save_data(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let named = call.arg_count() != 1;
    let (name, value) = (saved_name(hardware, call, named)?, call.arg(usize::from(named)));
    hardware.kept.saved_data.save(call, &name, value).map_err(|cause| call.error(cause))?;
    Ok(Reply::NONE)
}

fn load_data(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = saved_name(hardware, call, call.has(0))?;
    let value = hardware.kept.saved_data.load(call, &name).map_err(|cause| call.error(cause))?;
    let default = call.arg(1);
    call.reply(value.unwrap_or(default))
}

fn win(hardware: &mut Hardware, _: &mut Call) -> NativeResult {
    let kept = &mut hardware.kept;
    *if kept.journey.part().is_some() { &mut kept.journey.has_part_won } else { &mut kept.won } = true;
    Ok(Reply::NONE)
}

fn reset(hardware: &mut Hardware, _: &mut Call) -> NativeResult {
    hardware.restart_wanted = true;
    Ok(Reply::NONE)
}

/// Gives the name of a module's file and its source. The console's own come compiled, so that their errors blame the cart's line.
fn find_module(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = call.name(0)?;
    let stem = name.strip_prefix("./").unwrap_or(&name);
    let stem = stem.strip_suffix(".lua").unwrap_or(stem);
    let path = stem.replace('.', "/");
    let candidates = [format!("{path}.lua"), format!("{stem}.lua"), format!("{path}/init.lua")];
    // A name that is not found as it is spelt is compared with every file's.
    call.charge(1000 * hardware.cart.code.len() as u64 + 3 * cycles_to_fold(hardware.cart.code.keys()));
    let own = candidates.iter().find_map(|file| hardware.cart.code_file(file));
    let built_in = || MODULES.get_file(&candidates[0])?.contents_utf8().map(|source| (candidates[0].as_str(), source));
    let Some((file, source)) = own.or_else(built_in) else {
        return Err(call.error(format_args!("the cart has no file called {}", quoted(&candidates[0]))));
    };
    call.charge(source.len() as u64 / 16);
    let code = match own {
        Some(_) => call.new_text(source)?,
        None => call.load_builtin(source.as_bytes(), file).map_err(|error| call.error(error))?,
    };
    let found = [call.new_text(file)?, code];
    call.reply_all(&found)
}
