//! Numbers, lists and strings, under the short names that PICO-8 made a habit.

use super::call::Call;
use super::{Code, Function, Group, native};
use crate::console::hardware::Hardware;
use crate::limits::LUA_MEMORY_BYTES;
use crate::lua::{NativeResult, Reply, Value};

pub(super) const GROUP: Group = Group {
    name: "Helpers",
    help: "Lists start at 1, as everywhere in Lua. The list helpers go straight to the table, past any metatable.",
    functions: &[
        Function {
            signature: "flr(x)",
            help: "Rounds down.",
            example: "assert(flr(2.7) == 2 and flr(-2.7) == -3)",
            code: Code::Math("floor"),
        },
        Function {
            signature: "ceil(x)",
            help: "Rounds up.",
            example: "assert(ceil(2.1) == 3)",
            code: Code::Math("ceil"),
        },
        Function {
            signature: "abs(x)",
            help: "Gives a number without its sign.",
            example: "assert(abs(-4) == 4)",
            code: Code::Math("abs"),
        },
        Function {
            signature: "min(x, ...)",
            help: "Gives the smallest of its arguments.",
            example: "assert(min(3, 1, 2) == 1)",
            code: Code::Math("min"),
        },
        Function {
            signature: "max(x, ...)",
            help: "Gives the largest of its arguments.",
            example: "assert(max(3, 1, 2) == 3)",
            code: Code::Math("max"),
        },
        Function {
            signature: "mid(x, y, z)",
            help: "Gives the middle one of three numbers, which keeps one of them between the other two.",
            example: "assert(mid(0, 400, 319) == 319)",
            code: native!(mid, 2),
        },
        Function {
            signature: "sgn(x)",
            help: "Gives -1 for a negative number and 1 for any other, 0 included.",
            example: "assert(sgn(-8) == -1 and sgn(0) == 1)",
            code: native!(sgn, 2),
        },
        Function {
            signature: "sqrt(x)",
            help: "Gives the square root.",
            example: "assert(sqrt(3 * 3 + 4 * 4) == 5)",
            code: Code::Math("sqrt"),
        },
        Function {
            signature: "rnd([limit])",
            help: "Gives a random number from 0 up to, but not including, `limit`, which is 1 by default. Given a list, \
                   it gives one of its items.",
            example: "local die = flr(rnd(6)) + 1\nlocal colour = rnd({ RED, GREEN, BLUE })",
            code: native!(rnd, 2),
        },
        Function {
            signature: "srand(seed)",
            help: "Restarts `rnd` and `math.random`, so that the same seed gives the same numbers.",
            example: "srand(7)\nlocal first = rnd()\nsrand(7)\nassert(rnd() == first)",
            code: native!(srand, 16),
        },
        Function {
            signature: "add(list, value, [index])",
            help: "Adds a value to the end of a list, or inserts it at `index`, and gives the value.",
            example: "local stars = {}\nlocal star = add(stars, { x = 10, y = 20 })",
            code: native!(add, 2, "the items it moves"),
        },
        Function {
            signature: "del(list, value)",
            help: "Removes the first item that is `value`, closes the gap, and gives the item if there was one.",
            example: "local bag = { \"lamp\", \"rope\" }\ndel(bag, \"lamp\")\nassert(bag[1] == \"rope\")",
            code: native!(del, 4, "the items it passes and moves"),
        },
        Function {
            signature: "deli(list, [index])",
            help: "Removes the item at `index`, or the last one, closes the gap, and gives the item if there was one.",
            example: "local queue = { 10, 20, 30 }\nassert(deli(queue, 1) == 10)",
            code: native!(deli, 2, "the items it moves"),
        },
        Function {
            signature: "all(list)",
            help: "Goes through a list in a `for` loop. The loop may delete items, and it also visits those added to \
                   the end.",
            example: "local sparks = { { life = 1 }, { life = 9 } }\nfor spark in all(sparks) do\n  spark.life -= 1\n  if spark.life == 0 then del(sparks, spark) end\nend",
            code: native!(all, 8),
        },
        Function {
            signature: "foreach(list, action)",
            help: "Calls a function with each item of a list, as `all` gives them.",
            example: "foreach({ \"one\", \"two\" }, print)",
            code: Code::Lua,
        },
        Function {
            signature: "sub(text, first, [last])",
            help: "Gives part of a string, like `string.sub`, but floors its positions. They count bytes, and negative \
                   ones count from the end.",
            example: "print(sub(\"Once upon a time\", 1, time() * 10), 0, 0)",
            code: Code::Lua,
        },
        Function {
            signature: "split(text, [separator], [convert])",
            help: "Cuts a string at each `separator`, a comma by default, into a list. `\"\"` gives single characters, \
                   and a number gives pieces of that many. Pieces that are numbers become numbers, unless `convert` is \
                   false.",
            example: "local wave = split(\"bat,3,0.5\")\nassert(wave[1] == \"bat\" and wave[2] == 3)",
            code: Code::Lua,
        },
    ],
};

fn mid(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let (x, y, z) = (call.number(0)?, call.number(1)?, call.number(2)?);
    let (low, high) = if x <= y { ((0, x), (1, y)) } else { ((1, y), (0, x)) };
    let (index, number) = match z {
        _ if z < low.1 => low,
        _ if z > high.1 => high,
        _ => (2, z),
    };
    // An integer stays an integer.
    let middle = call.arg(index).as_integer().map_or(Value::from(number), Value::from);
    call.reply(middle)
}

fn sgn(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let sign: i64 = if call.number(0)? < 0.0 { -1 } else { 1 };
    call.reply(sign)
}

fn rnd(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let fraction = (call.random() >> 11) as f64 / (1u64 << 53) as f64;
    let value = match call.arg(0).as_table() {
        Some(list) => call.item(list, (fraction * call.length(list) as f64) as i64 + 1),
        None => Value::from(fraction * call.number_or(0, 1.0)?),
    };
    call.reply(value)
}

fn srand(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let seed = call.number(0)?;
    // 7 and 7.0 are one seed, and 7.5 is another.
    let whole = call.arg(0).as_integer().or((seed as i64 as f64 == seed || seed.is_nan()).then_some(seed as i64));
    call.seed_random(whole.map_or(seed.to_bits(), |whole| whole as u64));
    Ok(Reply::NONE)
}

fn add(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let (list, value) = (call.table_at(0)?, call.arg(1));
    let end = call.length(list).saturating_add(1);
    if !call.has(2) {
        call.set_item(list, end, value)?;
    } else if !value.is_nil() {
        let index = i64::from(call.whole(2)?).min(end).max(1);
        call.insert(list, index, value)?;
    }
    call.reply(value)
}

fn all(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let list = if call.has(0) { call.table_at(0)? } else { call.table()? };
    let walker = call.list_walker(list)?;
    call.reply(walker)
}

fn del(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let (list, value) = (call.table_at(0)?, call.arg(1));
    // A table with gaps can have a length far beyond what memory holds.
    for index in 1..=call.length(list).min((LUA_MEMORY_BYTES / size_of::<Value>()) as i64) {
        call.charge(1);
        let item = call.item(list, index);
        if call.raw_equal(item, value) {
            call.remove(list, index)?;
            return call.reply(item);
        }
    }
    call.reply(Value::NIL)
}

fn deli(_: &mut Hardware, call: &mut Call) -> NativeResult {
    let list = call.table_at(0)?;
    let length = call.length(list);
    let index = if call.has(1) { call.whole(1)?.into() } else { length };
    let item = if (1..=length).contains(&index) { call.remove(list, index)? } else { Value::NIL };
    call.reply(item)
}
