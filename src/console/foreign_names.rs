//! Functions that PICO-8 or TIC-80 has and we lack, with what to write instead.

pub(super) struct Foreign {
    pub console: &'static str,
    /// Separated by spaces.
    pub names: &'static str,
    pub advice: &'static str,
}

const fn pico(names: &'static str, advice: &'static str) -> Foreign {
    Foreign { console: "PICO-8", names, advice }
}

const fn tic(names: &'static str, advice: &'static str) -> Foreign {
    Foreign { console: "TIC-80", names, advice }
}

pub(super) const FOREIGN: &[Foreign] = &[
    pico("sin cos", "Use `math.sin` and `math.cos`, in radians, or `require \"pico8\"` for turns."),
    pico("atan2", "Use `math.atan(y, x)`, in radians, or `require \"pico8\"` for turns."),
    pico("t", "Use `time()`."),
    pico("printh", "Use `trace(text)`."),
    pico("tostr", "Use `tostring(value)`."),
    pico("tonum", "Use `tonumber(text)`."),
    pico("chr", "Use `string.char(code)` or `utf8.char(code)`."),
    pico("ord", "Use `string.byte(text)` or `utf8.codepoint(text)`."),
    pico("count", "Use `#list`."),
    pico("pack unpack", "Use `table.pack` and `table.unpack`."),
    pico("cocreate coresume costatus", "Use `coroutine.create`, `coroutine.resume` and `coroutine.status`."),
    pico("yield", "Use `coroutine.yield()`."),
    pico("band bor bxor bnot", "Use the operators `&`, `|` and `~`."),
    pico("shl shr lshr rotl rotr", "Use the operators `<<` and `>>`."),
    pico("cartdata dget dset", "Use `save_data(name, value)` and `load_data(name)`."),
    pico("cursor", "Use `print(text, x, y)`: the next `print(text)` goes below it."),
    pico("flip", "Return from `_draw()` to show a frame. A long loop can be a coroutine that `_update()` resumes."),
    pico("run", "Use `reset()`."),
    pico("stop", "Use `error(text)`."),
    pico("mapdraw", "Use `map`."),
    pico("reload cstore", "Use `bank(n)` to reach more art. `reset()` undoes `sset` and `mset`."),
    pico("menuitem extcmd", "Carts cannot reach the console's menus. Draw your own, and read `btnp`."),
    Foreign {
        console: "PICO-8 and TIC-80",
        names: "peek peek1 peek2 peek4 poke poke1 poke2 poke4 memcpy memset",
        advice: "There is no memory map. Use `pget`, `pset`, `sget`, `sset`, `mget`, `mset`, `setrgb` or a table.",
    },
    tic("pix", "Use `pset(x, y, colour)` and `pget(x, y)`."),
    tic("rectb", "Use `rect(x0, y0, x1, y1, colour)`, which takes corners. `rectfill` is the filled one."),
    tic("circb", "Use `circ`. `circfill` is the filled one."),
    tic("elli ellib", "Use `ovalfill` and `oval`, which take the corners of a box."),
    tic("trib", "Use `tri`. `trifill` is the filled one."),
    tic("ttri textri", "Use `tline` for each row, or `rspr` for a rotated sprite."),
    tic("pmem", "Use `save_data(name, value)` and `load_data(name)`."),
    tic("sync vbank", "Use `bank(n)`. There is one screen."),
    tic("tstamp", "Carts cannot read the clock. Use `time()` or `frame()`."),
    tic("exit", "The player leaves through the pause menu. `reset()` starts again, and `win()` marks the end."),
];

/// The hint for an error about a missing global.
pub(super) fn equivalent(name: &str) -> Option<String> {
    let foreign = FOREIGN.iter().find(|foreign| foreign.names.split(' ').any(|other| other == name))?;
    Some(format!("{name} is from {}. {}", foreign.console, foreign.advice.replace('`', "")))
}
