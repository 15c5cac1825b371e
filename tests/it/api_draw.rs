//! Shapes, text and colour, against pixels worked out by hand or by a plainer method.

use proptest::prelude::*;

use crate::running::{assert_draws, run, traces};
use crate::seeded::seeded;

#[test]
fn pixels_are_floored_and_the_pen_remembers_its_colour() {
    assert_draws("pset(0, 0) pset(1.9, 0.9, 2) pset(2, 1) pset(-0.5, 1, 3) color(4) pset('3', 1)", "#2.. ..24");
    assert_draws("cls(3) cls() pset(0, 0, 256 + 5) pset(1, 0, -255)", "51");
    assert_eq!(
        traces("cls(9) pset(5, 6, 7) trace(pget(5, 6), pget(0, 0), pget(320, 0), color(), color())"),
        ["7 9 0 7 113"]
    );
}

#[test]
fn lines_include_both_ends_and_can_go_on() {
    assert_draws("line(0, 0, 6, 2)", "##..... ..###.. .....##");
    assert_draws("line(2, 0, 0, 6)", "..# ..# .#. .#. .#. #.. #..");
    assert_draws("line(1, 1, 1, 1, 3)", ".. .3");
    assert_draws("line(0, 0) line(2, 0) line(2, 2, 5) line() line(0, 2) line(0, 3)", "##5 ..5 5.5 5..");
}

#[test]
fn rectangles_take_their_corners_in_any_order() {
    assert_draws("rect(3, 2, 0, 0)", "#### #..# ####");
    assert_draws("rectfill(2, 2, 1, 1, 7) rect(0, 0, 0, 0)", "7.. .77 .77");
    assert_draws("rectfill(-math.huge, 0, 1, 0) rect(-5, -5, 3, 2, 1)", "##.1 ...1 1111");
}

#[test]
fn small_circles_are_round() {
    assert_draws("circ(0, 0, 0) circfill(2, 0, 0) circ(5, 5, -1) circfill(5, 5, -0.5)", "#.#");
    assert_draws("circ(1, 1, 1) circfill(5, 1, 1)", ".#...#. #.#.### .#...#.");
    assert_draws("circ(2, 2, 2)", ".###. #...# #...# #...# .###.");
    assert_draws("circfill(3, 3, 3)", "..###.. .#####. ####### ####### ####### .#####. ..###..");
    assert_eq!(run("circ(9, 9)").frame(), run("oval(5, 5, 13, 13)").frame());
}

#[test]
fn ovals_touch_every_side_of_their_box() {
    assert_draws("oval(0, 0, 3, 3)", ".##. #..# #..# .##.");
    assert_draws("ovalfill(0, 0, 5, 0) ovalfill(0, 2, 1, 3) oval(3, 2, 3, 4)", "###### . ##.# ##.# ...#");
    assert_draws("ovalfill(8, 4, 0, 0)", "...###... .#######. ######### .#######. ...###...");
}

#[test]
fn triangles_include_their_edges() {
    assert_draws("tri(0, 0, 4, 0, 0, 4)", "##### #..#. #.#.. ##... #....");
    assert_draws("trifill(2, 0, 0, 2, 4, 2, 6)", "..6.. .666. 66666");
    assert_draws("trifill(0, 0, 4, 0, 2, 0) trifill(1, 1, 1, 1, 1, 1)", "##### .#");
}

#[test]
fn fill_patterns_are_fixed_to_the_screen() {
    assert_draws("fillp(0x8421) rectfill(1, 0, 6, 2)", ".###.## ..###.# .#.###.");
    assert_draws("fillp(0x5a5a, 2) camera(1, 0) line(1, 0, 6, 0, 1) pset(1, 1) line(2, 1, 3, 2)", "121212 21 ..1");
    assert_draws("fillp(0xffff) circfill(5, 5) fillp() pset(0, 0)", "#");
}

#[test]
fn the_camera_moves_drawing_but_not_the_clip() {
    assert_draws("camera(10, 20) clip(1, 0, 2, 2) rectfill(10, 20, 40, 40)", ".## .##");
    assert_draws("clip(0, 0, 3, 1) clip(1, 0, 9, 9, true) rectfill(0, 0, 9, 9) clip() pset(0, 1)", ".## #");
    assert_draws("clip(5, 5, -1, 9) rectfill(0, 0, 99, 99) print('x', 5, 5) cls() pset(0, 0)", "#");
    let source = "camera(3, 4) pset(3, 4, 9) trace(pget(3, 4), camera()) clip(-1, 2, 5, 999) trace(clip())";
    assert_eq!(traces(source), ["9 3 4", "0 2 4 198"]);
}

#[test]
fn text_is_drawn_in_either_font_and_at_any_scale() {
    assert_draws("print('L', 1, 0, 1)", ".11 .11 .11 .11 .11 .11 .1111111");
    assert_draws("font('narrow') print('-\\n -', 0, -4)", "### . . . . . . . . .....###");
    assert_draws("font('narrow') print('-', -2, -8, 2, 2)", "2222 2222");
    assert_draws("clip(1, 5, 3, 9) print('L', 0, 0)", ". . . . . .# .###");
    assert_eq!(run("print('caf\\xe9')").frame(), run("print('café')").frame());
    let named = "print(setmetatable({}, { __tostring = function() return 'hero' end }), 5, 5, RED)";
    assert_eq!(run(named).frame(), run("print('hero', 5, 5, RED)").frame());
    assert_eq!(run("print('猫')").frame(), run("print('□')").frame());
    assert_eq!(run("print(12) print(nil) print(true)").frame(), run("print('12\\nnil\\ntrue')").frame());
}

#[test]
fn text_can_be_measured() {
    let source = r#"
        trace(textwidth("été"), textwidth("a\nlong\nb"), textwidth(125, 2), textwidth("\tx"), print("ab\nc", 10, 0))
        trace(font("narrow"), textwidth("été"), font())"#;
    assert_eq!(traces(source), ["24 32 48 40 18", "wide 15 narrow"]);
}

#[test]
fn text_without_a_position_goes_down_the_screen_and_scrolls_it() {
    assert_eq!(run("print('a', 8, 3) print('b', RED)").frame(), run("print('a', 8, 3) print('b', 8, 11, RED)").frame());
    let scrolled = run("for i = 1, 30 do print(i) end");
    assert_eq!(scrolled.frame(), run("for i = 6, 30 do print(i, 0, (i - 6) * 8) end").frame());
}

#[test]
fn pal_changes_what_is_drawn_from_then_on() {
    assert_draws("pset(0, 0, 1) pal(1, 2) pset(1, 0, 1) rectfill(2, 0, 2, 0) pal() pset(3, 0)", "1221");
    assert_draws("pal({ 3, 4, [9] = 5 }) pset(0, 0, 1) pset(1, 0, 2) pset(2, 0, 9) pal(0) pset(3, 0)", "3459");
}

#[test]
fn the_palette_changes_what_is_shown_and_not_the_pixels() {
    let shown = |source: &str| {
        let machine = run(&format!("pset(0, 0, 0x32) {source}"));
        assert_eq!(machine.frame().image.pixels[0], 0x32);
        machine.frame().palette[0x32]
    };
    assert_eq!(shown(""), [0x8a, 0x3d, 0x3e]);
    assert_eq!(shown("pal(0x32, 0x46, 1)"), [0x6d, 0x6e, 0xda]);
    assert_eq!(shown("pal({ [0x32] = 0x46 }, 1) pal(1)"), [0x8a, 0x3d, 0x3e]);
    assert_eq!(shown("setrgb(0x32, 300, 20.5, -4)"), [255, 20, 0]);
    assert_eq!(shown("setrgb(0x32, 1, 2, 3) setrgb(0x32)"), [0x8a, 0x3d, 0x3e]);
    assert_eq!(shown("setrgb(0x32, 1, 2, 3) setrgb()"), [0x8a, 0x3d, 0x3e]);
    assert_eq!(shown("setrgb(0x32, 108, 8, 208) fade(0.5)"), [58, 8, 108]);
    assert_eq!(shown("fade(7, WHITE)"), [0xf4; 3]);
    assert_eq!(shown("fade(1) fade(0/0)"), [0x8a, 0x3d, 0x3e]);
    assert_eq!(traces("fade(1) trace(getrgb(YELLOW))"), ["255 255 148"]);
}

fn pixels(source: &str) -> Vec<u8> {
    run(source).frame().image.pixels.clone()
}

proptest! {
    #![proptest_config(seeded(150, 1))]

    #[test]
    fn a_line_is_the_nearest_pixels_to_the_true_line([x0, y0, x1, y1] in proptest::array::uniform4(-200..500)) {
        let by_hand = format!("
            local x0, y0, x1, y1 = {x0}, {y0}, {x1}, {y1}
            if y0 > y1 then x0, y0, x1, y1 = x1, y1, x0, y0 end
            local steps = max(abs(x1 - x0), y1 - y0, 1)
            for i = 0, steps do
              pset(x0 + sgn(x1 - x0) * flr(abs(x1 - x0) * i / steps + 0.5), y0 + flr((y1 - y0) * i / steps + 0.5))
            end");
        let expected = pixels(&by_hand);
        prop_assert!(pixels(&format!("line({x0}, {y0}, {x1}, {y1})")) == expected, "forwards");
        prop_assert!(pixels(&format!("line({x1}, {y1}, {x0}, {y0})")) == expected, "backwards");
    }

    #[test]
    fn a_filled_shape_is_its_outline_with_each_row_joined_up(
        numbers in proptest::array::uniform6(0..200i32),
        shape in 0..2usize,
        shrink in 1..30i32,
    ) {
        let (name, count) = [("tri", 6), ("oval", 4)][shape];
        let arguments = numbers.map(|number| (number / shrink).to_string())[..count].join(", ");
        let mut expected = pixels(&format!("{name}({arguments})"));
        for row in expected.chunks_mut(320) {
            if let Some((first, last)) = row.iter().position(|c| *c != 0).zip(row.iter().rposition(|c| *c != 0)) {
                row[first..=last].fill(0x71);
            }
        }
        prop_assert!(pixels(&format!("{name}fill({arguments})")) == expected, "{}", arguments);
    }

    #[test]
    fn clipping_only_hides_pixels(
        numbers in proptest::array::uniform6(-100..400i32),
        [left, top, width, height] in proptest::array::uniform4(0..200usize),
        shape in 0..8usize,
    ) {
        let shapes = [("tri", 6), ("trifill", 6), ("oval", 4), ("ovalfill", 4), ("rect", 4), ("rectfill", 4), ("circ", 3), ("line", 4)];
        let (name, count) = shapes[shape];
        let call = format!("fillp(0x1248, 3) {name}({})", numbers.map(|number| number.to_string())[..count].join(", "));
        let mut expected = pixels(&call);
        for (index, pixel) in expected.iter_mut().enumerate() {
            if !(left..left + width).contains(&(index % 320)) || !(top..top + height).contains(&(index / 320)) {
                *pixel = 0;
            }
        }
        prop_assert!(pixels(&format!("clip({left}, {top}, {width}, {height}) {call}")) == expected, "{}", call);
    }
}
