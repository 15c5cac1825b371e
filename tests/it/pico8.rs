//! The `pico8` module gives the answers that PICO-8's manual does.

use crate::running::{assert_draws, cart, failure, play, run, traces};

/// Each line is an expression, `=>`, and what `tostr` makes of its values.
#[track_caller]
fn assert_gives(lines: &str) {
    for (expression, expected) in lines.trim().lines().map(|line| line.split_once("=>").unwrap()) {
        let source = format!(
            "require 'pico8' local v = pack({expression}) for i = 1, v.n do v[i] = tostr(v[i]) end trace(unpack(v, 1, v.n))"
        );
        assert_eq!(traces(&source), [expected.trim()], "{expression}");
    }
}

#[test]
fn numbers_bits_texts_and_lists() {
    assert_gives(
        "sin(0.25), cos(0.5), flr(cos(0.75)), flr(sin(1)), sin(0.125)      => -1 -1 0 0 -0.7071
         atan2(0, -1), atan2(-1, 0), atan2(1, 1), atan2(0, 0), atan2(1, 1e-9) => 0.25 0.5 0.875 0.25 0
         flr(), min(3), max(-3), mid(5, 9), abs(), sgn(), sqrt(-4), ceil()  => 0 0 0 5 0 1 0 0
         band(5.75, 6.5), bor(1, 0.5), bxor(-1, 1), bnot(0), band(0xffff, 0x8000) => 4.5 1.5 -2 0 -32768
         shl(1, 15), shr(-8, 1), shr(1, 1), lshr(-1, 1), rotl(0x4000, 18), rotr(1, 17) => -32768 -4 0.5 32767.5 1 -32768
         tostr(17, true), tostr(-1.5, 1), tostr(1, 2), tostr(1, 3), tostr(1 / 3), tostr(100), tostr(nil) => 0x0011.0000 0xfffe.8000 65536 0x00010000 0.3333 100 nil
         tonum('12.5'), tonum('0x10'), tonum('-0b101.1'), tonum(true), tonum('x') => 12.5 16 -5.5 1 nil
         chr(104, 105), sub('hello', 2, true), sub(12.0, 2), ord('abc', 2, 2) => hi e 2 98 99
         count(nil), count({ 1, 2, 1 }, 1), add(nil, 1), del(nil, 1), add({}, 4) => 0 2 nil nil 4
         cartdata('game'), dget(3), dset(3, 7) or dget(3), cartdata('game'), cartdata('other') => false 0 7 true false",
    );
}

#[test]
fn it_updates_thirty_times_a_second_and_buttons_repeat_at_its_pace() {
    let source = "require 'pico8' function _update() trace(frame(), btnp(4)) end";
    assert_eq!(play(source, "1 press a\n5"), ["0 false", "2 true", "4 false"]);
    assert_eq!(play(&source.replace("_update", "_update60"), "1 press a\n2"), ["0 false", "1 true", "2 false"]);
    let source = "require 'pico8' n = 0 function _update() if btnp(4) then trace(n) end n += 1 end";
    assert_eq!(play(source, "0 hold a\n50"), ["0", "15", "19", "23"]);
}

#[test]
fn colours_and_patterns() {
    assert_gives("color(), getrgb(8) => 6 255 0 77");
    let shown = |source: &str| run(&format!("require 'pico8' {source}")).frame().palette[8];
    assert_eq!(shown("pal(8, 140, 1)"), [0x06, 0x5a, 0xb5]);
    assert_eq!(shown("pal({ [8] = -4 }, 1)"), [0x06, 0x5a, 0xb5]);
    assert_eq!(shown("pal(8, 140, 1) pal()"), [0xff, 0x00, 0x4d]);
    assert_draws("require 'pico8' fillp(0x5a5a) rectfill(0, 0, 3, 1, 0x4e) fillp() pset(4, 0, 1)", "e4e41 4e4e");
    assert_draws("require 'pico8' rectfill(0, 0, 3, 0, 2) fillp(0x5a5a.8) line(0, 0, 3, 0, 7)", "7272");
    assert_draws("require 'pico8' sset(0, 0, 1) sset(1, 0, 2) palt(0xc000) pal({ 5, 6 }) spr(0)", ".6");
}

#[test]
fn the_small_screen_is_centred_and_clipped() {
    let source = "require('pico8').screen() cls(1) camera(-8, 0) rectfill(-50, 127, 500, 500, 24) pset(-8, 0, 7)";
    let machine = run(source);
    let (image, palette) = (&machine.frame().image, &machine.frame().palette);
    let pixels = [(95, 36), (96, 36), (223, 36), (224, 36), (223, 163), (224, 163), (223, 164)];
    assert_eq!(pixels.map(|(x, y)| image.get(x, y).unwrap()), [0, 7, 1, 0, 24, 0, 0]);
    assert_eq!(palette[24], palette[8]);
    let source = "require('pico8').screen() poke(0x5f2d, 1) function _update() trace(stat(32), stat(33), stat(34)) end";
    assert_eq!(play(source, "0 mouse 100 40\n0 down right"), ["4 4 2"]);
}

#[test]
fn pasted_shorthand_runs_and_texts_are_left_alone() {
    let pasted = r#"
        x=7\2 // halved
        if (x==3) x+=1 printh(x) -- both are inside
        if (x==0) printh("no") else printh("if (a) b ? \\ \" --")
        if (x>0) and (x<9) then printh(0b101.1) end
        if (x>0)
        then printh(6^^3) end
        while (x<9) x+=2
        if(x>1)if(x>2)printh(min(x,
          99))
        if x>1then printh(❎+⬅️..[[ ?❎]]) end --[[ if (
        ]] ?100,0,0
        printh(1.5+.5+0x.8)"#;
    let log = traces(&format!("require('pico8').run [=[{pasted}]=]"));
    assert_eq!(log, ["4", r#"if (a) b ? \ " --"#, "5.5", "5", "10", "5 ?X", "2.5"]);
    let error = failure(cart("require('pico8').run [[\nx=1\nif (x) y=x+{}\n]]"));
    assert!(error.message.starts_with("pasted code:2: "), "{}", error.message);
}
