//! However large or wicked its input, a built-in function pays for its work and hands control back.

use railcart::lua::{Lua, Options, Status, Value};

use super::dice::Dice;

const MEMORY: usize = 2 << 20;
const SIZE: u64 = 100_000;
const SLICE: u64 = 20_000;
/// A call that cannot pause may overrun its slice, but by no more than a pass or two over all of memory.
const MOST_OVERRUN: u64 = 2 * MEMORY as u64;

const HUGE_VALUES: &str = "
    size, most = ..., math.maxinteger
    text, twin, digits, spaces = ('a'):rep(size), ('a'):rep(size), ('1'):rep(size), (' '):rep(size)
    list, emptied = {}, {}
    for i = 1, size // 10 do list[i], emptied[-i] = -i, true end
    for key in pairs(emptied) do emptied[key] = nil end
    bottomless = setmetatable({}, { __index = rawlen, __newindex = rawlen, __len = function() return most - 1 end })
    return text, digits, spaces, ('a*'):rep(20) .. 'b', ('%s'):rep(1000), ('('):rep(size), '%99.99f', 'c2000000000', '', '.-b',
      list, emptied, bottomless, { text, twin, text }, 0, 1, -1, size, 1 << 31, most, ~most, 1e308, function() return text end";

fn prepared() -> Lua<()> {
    let mut lua = Lua::new(Options { memory_limit: Some(MEMORY), ..Options::default() });
    let setup = lua.load(HUGE_VALUES.as_bytes(), "setup").unwrap();
    lua.start(setup, &[(SIZE as i64).into()]);
    assert_eq!(lua.run(&mut (), u64::MAX), Status::Finished);
    lua
}

/// How the started call stands after one slice, and the cycles it took.
#[track_caller]
fn slice(lua: &mut Lua<()>, cycles: u64, what: &str) -> (Status, u64) {
    let before = lua.cycles_used();
    let status = lua.run(&mut (), cycles);
    let used = lua.cycles_used() - before;
    assert!(used <= cycles + MOST_OVERRUN, "{what} took {used} cycles");
    assert!(lua.memory_used() <= 2 * MEMORY, "{what} holds {} bytes", lua.memory_used());
    (status, used)
}

#[track_caller]
fn run(source: &str, cycles: u64) -> (Status, u64) {
    let mut lua = prepared();
    let main = lua.load(source.as_bytes(), "main").unwrap();
    lua.start(main, &[]);
    slice(&mut lua, cycles, source)
}

#[test]
fn every_library_function_hands_back_control_whatever_it_is_given() {
    let mut start = prepared();
    let values = start.results();
    values.iter().for_each(|&value| _ = start.root(value));
    let (mut lua, mut dice, mut tried) = (start.clone(), Dice::new(0), 0);
    for library in ["_G", "coroutine", "debug", "math", "string", "table", "utf8"] {
        let (table, mut key) = (start.global(library).as_table().unwrap(), Value::NIL);
        while let Some((name, function)) = start.next(table, key).unwrap() {
            key = name;
            let rounds = if matches!(library, "string" | "table") { 150 } else { 30 };
            for _ in (0..rounds).filter(|_| function.is_function()) {
                let picks: Vec<usize> = (0..=dice.below(4)).map(|_| dice.below(values.len())).collect();
                lua.clone_from(&start);
                lua.start(function, &picks.iter().map(|&pick| values[pick]).collect::<Vec<_>>());
                let name = String::from_utf8(start.display(name)).unwrap();
                slice(&mut lua, SLICE, &format!("{library}.{name} of values {picks:?}"));
                tried += 1;
            }
        }
    }
    assert!(tried > 5000);
}

#[test]
fn work_that_grows_with_its_input_is_charged_for() {
    for source in [
        "local _ = text .. twin",
        "local _ = text == twin",
        "local _ = text < twin",
        "local _ = ({ [text] = 1 })[twin]",
        "local _ = digits + 1",
        "rawequal(text, twin)",
        "math.max(text, twin)",
        "tonumber(spaces)",
        "tonumber(digits, 2)",
        "pcall(function() error(text) end)",
        "load(spaces)",
        "next(emptied)",
        "for _ in pairs(emptied) do end",
        "collectgarbage()",
        "debug.traceback(text)",
        "text:byte(1, 10000)",
        "text:find('b', 1, true)",
        "text:find('%d')",
        "text:match('.*')",
        "text:gmatch('b')()",
        "text:gsub('b', '')",
        "('a'):gsub('a', text)",
        "text:format()",
        "('%q'):format(text)",
        "('%s'):format(text)",
        "text:upper()",
        "text:reverse()",
        "text:sub(2)",
        "('a'):rep(size)",
        "spaces:pack()",
        "spaces:packsize()",
        "spaces:unpack('')",
        "('z'):pack(text)",
        "pcall(string.unpack, 'z', text)",
        "table.concat(list)",
        "table.concat({ text })",
        "pcall(table.concat, { text, {} })",
        "table.insert(list, 1, 0)",
        "table.remove(list, 1)",
        "table.move(list, 1, #list, 2)",
        "table.sort(list)",
        "table.unpack(list)",
        "utf8.len(text)",
        "utf8.offset(text, size)",
        "utf8.codepoint(text, 1, 10000)",
    ] {
        let (status, used) = run(source, 100 * SIZE);
        assert_eq!(status, Status::Finished, "{source}");
        assert!(used >= SIZE / 100, "{source} took only {used} cycles");
    }
}

#[test]
fn endless_work_is_paused() {
    for source in [
        "text:find(('a*'):rep(20) .. 'b')",
        "text:match('.-.-.-b')",
        "text:gmatch('(a*)%1b')()",
        "text:gsub('.-b', '')",
        "('('):rep(size):find('%b()')",
        "table.move({}, 1, most - 1, 2)",
        "table.insert(bottomless, 1, 0)",
        "table.remove(bottomless, 1)",
        "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }), function() end)",
        "for _ in ipairs(bottomless) do end",
        "local function again() setmetatable({}, { __gc = function() while true do end end }) end again() collectgarbage()",
    ] {
        let (status, used) = run(source, 10 * SLICE);
        assert!(status == Status::OutOfCycles && used < 12 * SLICE, "{source}: {status:?} after {used} cycles");
    }
}

#[test]
fn a_short_text_cannot_make_the_compiler_write_without_limit() {
    let names = (0..190).map(|number| format!("v{number}")).collect::<Vec<_>>().join(",");
    let nest = format!("{}return {names} {}", "local function f() ".repeat(90), "end ".repeat(90));
    for source in [
        format!("while true do {} {} end", "local a <close> ".repeat(190), "break ".repeat(6000)),
        format!("local {names} {}", format!("do {nest} end ").repeat(62)),
    ] {
        let error = railcart::lua::check_syntax(source.as_bytes(), "main").unwrap_err();
        assert!(error.message.starts_with("too many upvalues and closings"), "{error}");
    }
}

#[test]
fn a_result_too_large_for_memory_is_an_error() {
    for source in [
        "text:rep(1000)",
        "(''):rep(1 << 30, 'a')",
        "text:gsub('.', text)",
        "text:gsub('.', { a = text })",
        "text:gsub('.+', ('%0'):rep(1000))",
        "('c2000000000'):pack('')",
        "table.concat(list, text)",
        "table.concat(bottomless, text, 1, 100)",
        "table.concat(bottomless)",
        "table.move(bottomless, 1, most, 1, {})",
        "table.unpack({}, 1, 900000)",
        "assert(load(function() return text end))",
        "local copies = {} for i = 1, 100 do copies[i] = text end local _ = ('%s'):rep(100):format(table.unpack(copies))",
        "local function grow(...) return grow(table.unpack(list, 1, select('#', ...) * 2)) end grow(1)",
        "local function deep() return 1 + deep() end deep()",
        "local kept = {} for i = 1, 300 do kept[i] = assert(load('local ' .. text, 'name')) end",
    ] {
        let (status, _) = run(source, 1 << 32);
        let is_refusal = |message: &str| ["memory", "too many", "overflow"].iter().any(|word| message.contains(word));
        assert!(matches!(&status, Status::Failed(failure) if is_refusal(&failure.message)), "{source}: {status:?}");
    }
}
