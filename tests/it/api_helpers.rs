//! The helpers, `require`, and saved data.

use std::sync::Arc;

use railcart::console::{Boot, Input, Machine};

use crate::running::{cart, failure, log, run, run_cart, run_frames, traces, with_file};
use crate::workspace::stored;

#[test]
fn number_helpers_keep_integers_whole() {
    let source = "
        trace(flr(-0.5), ceil(0.5), abs(-2), min(4, 2.5), max(4, 2.5), sqrt(9), sgn(-0.1), sgn(0))
        trace(mid(1, 2, 3), mid(3, 2, 1), mid(2, 3, 1), mid(0, -5, 9), mid(0, 50, 9), mid(0, 1.5, 9))";
    assert_eq!(traces(source), ["-1 1 2 2.5 4 3.0 -1 1", "2 2 2 0 9 1.5"]);
}

#[test]
fn rnd_covers_its_range_and_follows_the_seed() {
    let source = "
        local counts = {}
        for i = 1, 6000 do
          local die, item = flr(rnd(6)), rnd({ 'a', 'b' })
          counts[die], counts[item] = (counts[die] or 0) + 1, (counts[item] or 0) + 1
        end
        for die = 0, 5 do assert(abs(counts[die] - 1000) < 150) end
        assert(counts.a + counts.b == 6000 and abs(counts.a - 3000) < 200 and rnd({}) == nil)
        trace(rnd())
        srand(7) local first = rnd()
        srand(7.0) assert(rnd() == first)
        srand(7.5) assert(rnd() ~= first)";
    let with_seed = |seed| {
        let mut machine = Machine::new(Arc::new(cart(source)), Boot { seed, ..Boot::default() });
        run_frames(&mut machine, 1);
        log(&mut machine)
    };
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

#[test]
fn add_del_and_deli_keep_a_list_whole() {
    let source = "
        local t = {}
        trace(add(t, 'b'), add(t, 'a', 1), add(t, 'c', 99), add(t, 'b'), add(t, nil, 1), table.concat(t))
        trace(del(t, 'b'), del(t, 'z'), table.concat(t))
        trace(deli(t, 1), deli(t, 9), deli(t, 0), deli(t), deli({}), table.concat(t), del({ 1, 2 }, 2.0))";
    assert_eq!(traces(source), ["b a c b nil abcb", "b nil acb", "a nil nil b nil c 2"]);
}

#[test]
fn all_visits_each_item_once_whatever_the_loop_does_to_the_list() {
    let visited = |items: &str, body: &str| {
        let source = format!(
            "local t, seen = {{ {items} }}, '' for v in all(t) do seen = seen .. tostring(v) {body} end trace(seen)"
        );
        traces(&source).concat()
    };
    for (body, expected) in [
        ("del(t, v)", "12345"),
        ("if v % 2 == 0 then del(t, v) end", "12345"),
        ("if v == 3 then del(t, 1) end", "12345"),
        ("if v == 3 then del(t, 1) del(t, 3) end", "12345"),
        ("if v == 4 then table.remove(t, 1) table.remove(t, 1) end", "12345"),
        ("if v == 2 then del(t, 3) end", "1245"),
        ("if v == 2 then del(t, 2) del(t, 3) end", "1245"),
        ("if v == 2 then del(t, 2) add(t, 6) add(t, 7) end", "1234567"),
        ("if v == 5 then del(t, 5) add(t, 6) end", "123456"),
        ("if v == 5 then del(t, 1) add(t, 6) end", "123456"),
        ("if v == 2 then add(t, 0, 1) end", "12345"),
        ("if v == 2 then t[2] = 9 end", "12345"),
        ("for i = #t, 1, -1 do t[i] = nil end", "1"),
    ] {
        assert_eq!(visited("1, 2, 3, 4, 5", body), expected, "{body}");
    }
    assert_eq!(visited("7, 7, 7, 8", "del(t, v)"), "7778");
    assert_eq!(visited("7, 7, false, 7", ""), "77false7");
    assert_eq!(traces("local n = 0 for _ in all({ 0/0, 0/0, 1 }) do n += 1 end trace(n)"), ["3"]);
    assert_eq!(
        traces("local t = { 1, 2, 3 } foreach(t, function(v) del(t, v) end) foreach(nil, error) trace(#t)"),
        ["0"]
    );
}

#[test]
fn sub_and_split_cut_strings() {
    let source = r#"
        local function show(list) for i, v in ipairs(list) do list[i] = ("%q"):format(v) end trace(table.concat(list, " ")) end
        trace(sub("hello", 2), sub("hello", 1.5, 3.9), sub("hello", -2), sub(1234, 2, 3), sub("hello", -1e99, math.huge))
        show(split("a,1,,-2"))
        show(split("1::2.", "::", false))
        show(split("a.é", ""))
        show(split("12345", 2))"#;
    assert_eq!(traces(source), ["ello hel lo 23 hello", r#""a" 1 "" -2"#, r#""1" "2.""#, r#""a" "." "é""#, "12 34 5"]);
}

#[test]
fn require_runs_a_file_once_however_it_is_spelt() {
    let main = r#"
        local bat = require "enemies.bat"
        trace(bat.wings, require "enemies/bat" == bat, require "Enemies/Bat.lua" == bat, require "plain")"#;
    let cart = with_file(cart(main), "enemies/bat.lua", "trace('loaded') return { wings = 2 }");
    assert_eq!(log(&mut run_cart(with_file(cart, "plain.lua", ""))), ["loaded", "2 true true true"]);
}

#[test]
fn require_explains_a_missing_file_and_a_circle() {
    assert_eq!(failure(cart("\nrequire 'io'")).message, r#"main.lua:2: require: the cart has no file called "io.lua""#);
    let circle = with_file(with_file(cart("require 'a'"), "a.lua", "require 'b'"), "b.lua", "require 'a'");
    assert!(failure(circle).message.starts_with("b.lua:1: require: a.lua is still loading"));
    let failing = with_file(cart("for i = 1, 2 do trace(pcall(require, 'a')) end"), "a.lua", "error('no')");
    assert_eq!(log(&mut run_cart(failing)), ["false a.lua:1: no"; 2]);
}

const SAVE: &str = r#"
    save_data("best", 1200)
    save_data("hero", { 1.5, "two\0", false, x = -4, [true] = { math.mininteger } })
    save_data("gone", 1) save_data("gone", nil)
    save_data("nameless")"#;

fn resume(source: &str, saved_data: &[u8]) -> Machine {
    Machine::new(Arc::new(cart(source)), Boot { seed: 0, saved_data: saved_data.to_vec() })
}

#[test]
fn saved_data_comes_back_in_this_release_and_from_the_first() {
    let load = r#"
        local hero = load_data("hero")
        trace(load_data("best", 0), load_data("gone", "none"), load_data("never"), load_data())
        trace(hero[1], #hero[2], hero[3], hero.x, hero[true][1], hero ~= load_data("hero"))"#;
    for bytes in [run(SAVE).saved_data().to_vec(), stored("saved-values-1.bin")] {
        let mut machine = resume(load, &bytes);
        run_frames(&mut machine, 1);
        assert_eq!(log(&mut machine), ["1200 none nil nameless", "1.5 4 false -4 -9223372036854775808 true"]);
    }
}

#[test]
fn a_save_that_is_refused_leaves_the_old_one() {
    for (value, cause) in [
        ("('x'):rep(60671)", "the limit on saved data is 60,671 bytes"),
        ("(function() local t = {} for i = 1, 30 do t = { t, t } end return t end)()", "the limit on saved data"),
        ("{ print }", "a function cannot be saved"),
        ("(function() local t = {} t.me = t return t end)()", "a table contains itself"),
    ] {
        let lines = traces(&format!("save_data('a', 1) trace(pcall(save_data, 'a', {value})) trace(load_data('a'))"));
        assert!(lines[0].contains(cause) && lines[1] == "1", "{lines:?}");
    }
    assert!((60_600..=60_671).contains(&run("save_data('a', ('x'):rep(60650))").saved_data().len()));
}

#[test]
fn damaged_or_newer_saved_data_is_named_and_kept() {
    let good = run(SAVE).saved_data().to_vec();
    let mut newer = resume("save_data('a', 1)", &[&[2], &good[1..]].concat());
    assert!(newer.run_frame(&Input::default()).unwrap_err().message.contains("newer Railcart"));
    assert_eq!(newer.saved_data()[1..], good[1..]);
    for at in 1..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 0x85;
        for bytes in [&good[..at], &flipped] {
            let mut machine = resume("load_data('hero') load_data('best') load_data()", bytes);
            if let Err(error) = machine.run_frame(&Input::default()) {
                assert!(error.message.contains("saved data is damaged"), "{error}");
            }
            assert_eq!(machine.saved_data(), bytes);
        }
    }
}
