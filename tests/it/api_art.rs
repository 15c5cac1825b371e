//! Sprites, pictures and maps.

use std::sync::Arc;

use railcart::cart::{Cart, Scene, Tile, TileLayer};
use railcart::gfx::Image;

use crate::running::{assert_screen, boot, cart, failure, log, run, run_cart, run_frames, with_picture};

/// A cart whose sprite 1 has `123` above `4.6` in its corner, and whose sprite 2 starts with a `9`.
fn with_art(source: &str) -> Cart {
    let mut cart = cart(source);
    for (x, y, colour) in [(8, 0, 1), (9, 0, 2), (10, 0, 3), (8, 1, 4), (10, 1, 6), (16, 0, 9)] {
        Arc::make_mut(&mut cart.banks[0]).image.set(x, y, colour);
    }
    with_picture(cart, "title", Image { width: 3, height: 2, pixels: vec![1, 0, 3, 4, 5, 6] })
}

#[track_caller]
fn assert_draws(source: &str, sketch: &str) {
    assert_screen(&run_cart(with_art(source)), sketch);
}

#[test]
fn sprites_flip_and_take_in_their_neighbours() {
    assert_draws("spr(1)", "123 4.6");
    assert_draws("spr(1, -1, 1, 2, 1)", ". 23.....9 .6");
    assert_draws("spr(1, 0, 0, 1, 1, true)", ".....321 .....6.4");
    assert_draws("spr(1, 0, -6, 1, 1, false, true)", "4.6 123");
    assert_draws("spr(1, 0, 0, 0.25, 0.125, true, true)", "21");
    assert_draws("bank(7) sset(248, 248, 5) spr(1023, 0, 0, 2, 2) bank() spr(1, 1, 0)", "5123 .4.6");
}

#[test]
fn sprites_obey_transparency_and_the_colour_map() {
    let background = "rectfill(0, 0, 2, 1, 15) clip(0, 0, 3, 2)";
    assert_draws(&format!("{background} spr(1)"), "123 4f6");
    assert_draws(&format!("{background} palt(0, false) spr(1)"), "123 4.6");
    assert_draws(&format!("{background} palt(0, false) palt(2, true) spr(1)"), "1f3 4.6");
    assert_draws(&format!("{background} palt(2) pal(1, 0) pal(3, 2) spr(1)"), ".f2 4f6");
    assert_draws(&format!("{background} palt(2, true) pal(1, 7) palt() spr(1)"), "723 4f6");
}

#[test]
fn scaled_sprites_pick_the_nearest_pixel() {
    assert_draws("sspr(8, 0, 3, 2, 1, 0)", ".123 .4.6");
    assert_draws("sspr(8, 0, 3, 2, 0, 0, 6, 4)", "112233 112233 44..66 44..66");
    assert_draws("sspr(8, 0, 3, 1, 0, 0, 2, 1) sspr(8, 0, 3, 1, 0, 1, 4, 1, true)", "13 3221");
    assert_draws("sspr(8, 0, 3, 2, 3, 2, -3, -2)", "6.4 321");
}

#[test]
fn rotated_sprites_turn_clockwise_about_their_middle() {
    assert_draws("rspr(1, 4, 4, 0)", "123 4.6");
    assert_draws("rspr(1, 4, 4, math.pi / 2)", "......41 .......2 ......63");
    assert_draws("rspr(1, 4, -2, math.pi)", ".....6.4 .....321");
    assert_draws("rspr(1, 8, 8, 0, 1, 1, 2)", "112233 112233 44..66 44..66");
    assert_draws("rspr(1, 4, 4, 0, 1, 1, 1, true)", ".....321 .....6.4");
}

/// Draws random sprites twice, with the API and a pixel at a time in Lua, and compares the two.
#[test]
fn every_way_of_blitting_agrees_with_a_pixel_at_a_time() {
    run(r#"
        for y = 0, 255 do for x = 0, 255 do sset(x, y, rnd({ 0, 1, 2, 3, 128, 255 })) end end
        local function int(low, high) return math.random(low, high) end
        for round = 1, 500 do
          local sx, sy, sw, sh, x, y = int(-20, 250), int(-20, 250), int(1, 64), int(1, 20), int(-30, 60), int(-15, 25)
          local flip_x, flip_y, style, kind = rnd() < 0.5, rnd() < 0.5, round % 4, round % 3
          local w, h, angle, scale = sw, sh, rnd(7), 0.3 + rnd(2)
          if kind == 1 then w, h = int(1, 300), int(1, 40) end
          cls(9) pal() clip(3, 2, 200, 26)
          if style == 1 then palt(0, false) elseif style == 2 then palt(3, true) elseif style == 3 then pal(1, 7) end
          if kind == 2 then
            local n = int(0, 1023)
            sx, sy = n % 32 * 8, n // 32 * 8
            rspr(n, x, y, angle, sw / 8, sh / 8, scale, flip_x, flip_y)
          else
            sspr(sx, sy, sw, sh, x, y, w, h, flip_x, flip_y)
          end
          local cos, sin = math.cos(angle) / scale, math.sin(angle) / scale
          for py = 0, 29 do for px = 0, 204 do
            local dx, dy = px - x + 0.5, py - y + 0.5
            local u, v = flr(dx * sw / w), flr(dy * sh / h)
            if kind == 2 then u, v = flr(sw / 2 + dx * cos + dy * sin), flr(sh / 2 - dx * sin + dy * cos) end
            local expected = 9
            if u >= 0 and u < sw and v >= 0 and v < sh and px >= 3 and px < 203 and py >= 2 and py < 28 then
              u, v = sx + (flip_x and sw - 1 - u or u), sy + (flip_y and sh - 1 - v or v)
              local colour = sget(u, v)
              local skipped = colour == 0 and style ~= 1 or colour == 3 and style == 2
              if u >= 0 and u < 256 and v >= 0 and v < 256 and not skipped then
                expected = style == 3 and colour == 1 and 7 or colour
              end
            end
            if pget(px, py) ~= expected then error(("round %d at %d, %d"):format(round, px, py)) end
          end end
        end"#);
}

#[test]
fn the_513th_visible_sprite_is_not_drawn_and_the_limit_is_named_once() {
    let source = "
        function _draw()
          cls()
          for i = 1, 600 do spr(2, -50, 0) end
          for i = 1, 511 do spr(2, 0, 0) end
          sspr(16, 0, 1, 1, 1, 0)
          spr(2, 900, 0)
          if frame() > 0 then spr(2, 2, 0) rspr(2, 7, 4, 0) end
          mset(0, 0, 2) map(0, 0, 4, 0)
        end";
    let mut machine = run_cart(with_art(source));
    assert_eq!(log(&mut machine), [""; 0]);
    run_frames(&mut machine, 3);
    assert_screen(&machine, "99..9");
    assert_eq!(machine.meters().sprites, 512);
    assert_eq!(
        log(&mut machine),
        ["! frame 1: some sprites were not drawn: the limit on sprites drawn in a frame is 512"]
    );
}

#[test]
fn a_sprite_over_64_pixels_is_cropped_and_the_limit_is_named_once() {
    let mut machine = run("sset(63, 0, 1) sset(64, 0, 2) spr(0, -62, 0, 9, 1) sspr(0, 0, 128, 1, -126, 1, 256, 1)");
    assert_screen(&machine, ".1 11");
    let lines = log(&mut machine);
    assert!(lines.len() == 1 && lines[0].contains("before scaling is 64 pixels"), "{lines:?}");
}

#[test]
fn pictures_go_by_name() {
    assert_draws("picture('title', 1, 0)", ".1.3 .456");
    assert_draws("local w, h = picture('Title', 0, 0, 1, 1, 9, 9) pset(w, h, 7)", "56 . ...7");
    let message = failure(with_art("picture('titel')")).message;
    assert_eq!(message, r#"main.lua:1: picture: there is no picture called "titel". The cart has "title""#);
}

#[test]
fn maps_draw_the_cells_and_flags_asked_for() {
    let tiles = "mset(0, 0, 1) mset(1, 0, 2) fset(1, 0, true) fset(2, 5) sset(0, 0, 7)";
    assert_draws(&format!("{tiles} map()"), "123.....9 4.6");
    assert_draws(&format!("{tiles} map(1, 0, 1, 1)"), ". .9");
    assert_draws(&format!("{tiles} camera(1, 0) map(-1, 0, -8, 0, 2, 1)"), "23 .6");
    assert_draws(&format!("{tiles} map(0, 0, 0, 0, 9, 9, 5)"), "........9");
    let reads = "trace(mget(1.5, 0), mget(-1, 0), mget(128, 0), fget(2), fget(2, 2), fget(2, 1)) fset(2, 2, false) trace(fget(2))";
    assert_eq!(log(&mut run(&format!("{tiles} {reads}"))), ["2 0 0 5 true false", "1"]);
}

#[test]
fn each_layer_has_its_own_tile_size_and_tiles_flip_and_turn() {
    let mut layer = TileLayer { tile_width: 4, tile_height: 4, ..TileLayer::new(3, 1) };
    layer.tiles = [Tile::FLIP_X, Tile::FLIP_Y, Tile::FLIP_DIAGONAL | Tile::FLIP_X].map(|flip| Tile(2 | flip)).to_vec();
    let mut scene = Scene::blank("main");
    scene.layers.push(Arc::new(layer));
    for source in ["map(0, 0, 0, 0, 9, 9, 0, 1)", "for y = 0, 3 do tline(0, y, 99, y, 0, y / 4, nil, nil, 0, 1) end"] {
        let cart =
            Cart { scenes: vec![Arc::new(scene.clone())], ..with_art(&format!("function _draw() cls() {source} end")) };
        assert_screen(&run_cart(cart), ".321......41 .6.4.......2 ....4.6...63 ....123.....");
    }
}

#[test]
fn textured_lines_step_over_the_map_from_their_first_end() {
    assert_draws("mset(0, 0, 1) tline(0, 0, 5, 0, 0, 0, 1 / 16, 0)", "112233");
    assert_draws("mset(0, 0, 1) tline(0, 2, 0, 0, 0, 0)", "3 2 1");
    assert_draws("mset(0, 0, 1) tline(2, 0, 0, 0, 0, 1 / 8)", "6.4");
    assert_draws("mset(0, 0, 1) tline(-2, 0, 5, 0, 0, 0)", "3");
    assert_draws(
        "mset(0, 0, 1) tline(0, 0, 2, 0, -128, 256) tline(0, 1, 2, 1, -128, 256, 1 / 8, 0, 0, 0, true)",
        ". 123",
    );
}

#[test]
fn changes_to_art_stay_in_the_running_machine() {
    let source = "trace(sget(8, 0), mget(0, 0), fget(1)) sset(8, 0, 5) mset(0, 0, 3) fset(1, 9) reset()";
    let mut machine = boot(with_art(source));
    run_frames(&mut machine, 2);
    assert_eq!(log(&mut machine), ["1 0 0", "1 0 0"]);
    assert!(**machine.cart() == with_art(source));
}
