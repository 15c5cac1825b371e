//! The Sprite editor's tools and colours, through the mouse and keys.

use std::sync::Arc;

use railcart::cart::{Cart, Image, Scene, TileLayer, file};
use railcart::gfx::colour::*;

use crate::editing::{Editing, survives_random_input};

pub const TAB: &str = "ctrl+2";

/// Painting on a 16x16 sprite that fills the canvas.
pub trait Painting {
    fn colour(&mut self, colour: u8) -> &mut Self;
    fn stroke(&mut self, pixels: &[(i32, i32)]) -> &mut Self;
    fn draw_hero(&mut self) -> &mut Self;
    /// The top left of a 16x16 cell of the first row of bank 0, with `#` for white and `o` for other colours.
    fn corner(&self, cell: usize, size: (usize, usize)) -> Vec<String>;
}

pub fn on_screen((x, y): (i32, i32)) -> (i32, i32) {
    (48 + 8 * x, 18 + 8 * y)
}

impl Painting for Editing {
    fn colour(&mut self, colour: u8) -> &mut Editing {
        self.click(194 + 8 * i32::from(colour % 16), 32 + 8 * i32::from(colour % 128 / 16))
    }

    fn stroke(&mut self, pixels: &[(i32, i32)]) -> &mut Editing {
        self.drag(&pixels.iter().copied().map(on_screen).collect::<Vec<_>>())
    }

    fn draw_hero(&mut self) -> &mut Editing {
        self.keys("x shift+r r").colour(BLUE).stroke(&[(5, 8), (7, 12)]).colour(BROWN).stroke(&[(5, 13), (6, 15)]);
        self.keys("o").colour(PEACH).stroke(&[(4, 1), (11, 7)]).keys("b").stroke(&[(4, 9), (3, 11)]);
        self.colour(RED).stroke(&[(3, 2), (7, 2), (7, 1), (4, 1), (5, 0), (7, 0)]);
        self.colour(BLACK).stroke(&[(6, 4)]).keys("x shift+r")
    }

    fn corner(&self, cell: usize, (width, height): (usize, usize)) -> Vec<String> {
        let letter = |&pixel: &u8| if pixel == 0 { '.' } else { ['o', '#'][usize::from(pixel == WHITE)] };
        let row = |y| self.cart().banks[0].image.row(y)[16 * cell..][..width].iter().map(letter).collect();
        (0..height).map(row).collect()
    }
}

pub fn empty() -> Editing {
    Editing::new(&Cart::from_code("main.lua", ""), TAB)
}

fn count(editing: &Editing, colour: u8) -> usize {
    editing.cart().banks[0].image.pixels.iter().filter(|&&pixel| pixel == colour).count()
}

fn pixel(editing: &Editing, x: i32, y: i32) -> u8 {
    editing.cart().banks[0].image.get(16 + x, y).unwrap()
}

/// Sprite 2 starts with a pixel of each of these colours, which are the cart's own from 128.
fn with_own_colours(colours: &[[u8; 3]]) -> Cart {
    let mut cart = Cart::from_code("main.lua", "");
    for (slot, rgb) in colours.iter().enumerate() {
        Arc::make_mut(&mut cart.colours).0[slot] = Some(*rgb);
        Arc::make_mut(&mut cart.banks[0]).image.set(16 + slot as i32 % 16, slot as i32 / 16, 128 + slot as u8);
    }
    cart
}

#[test]
fn a_newcomer_draws_a_hero_a_solid_tile_and_a_gem() {
    let mut editing = empty();
    editing.looks_like("sprite-empty").draw_hero();
    editing.click(68, 164).keys("g").colour(BROWN).stroke(&[(8, 8)]);
    editing.keys("shift+r r").colour(GREEN).stroke(&[(0, 0), (15, 3)]).keys("d").stroke(&[(0, 4), (15, 5)]);
    editing.keys("d d d shift+t").click(195, 110).looks_like("sprite-tiled").keys("shift+t");
    editing.click(84, 164).keys("x y l").colour(CYAN).stroke(&[(7, 2), (2, 7)]).keys("g").stroke(&[(7, 7)]);
    editing.keys("ctrl+g").looks_like("sprite-gem").keys("ctrl+s");

    let saved = file::read(&std::fs::read(editing.workspace.path("game.cart")).unwrap()[..]).unwrap();
    assert_eq!(saved.banks[0].flags[..4], [0, 0, 1, 0]);
    assert_eq!(
        [(22, 4), (40, 10), (56, 8)].map(|(x, y)| saved.banks[0].image.get(x, y)),
        [BLACK, BROWN, CYAN].map(Some)
    );
}

#[test]
fn a_fast_stroke_has_no_gaps_stays_in_its_sprite_and_is_one_step() {
    let mut editing = empty();
    editing.stroke(&[(0, 0), (4, 4), (40, 4)]);
    assert_eq!(editing.corner(1, (18, 5))[3..], ["...#..............", "....############.."]);
    assert_eq!(count(editing.keys("ctrl+z"), WHITE), 0);
}

#[test]
fn brushes_are_round_and_reach_in_from_outside() {
    let mut editing = empty();
    editing.keys("] ] ]").stroke(&[(2, 2)]);
    assert_eq!(editing.corner(1, (5, 5)), [".##..", "####.", "####.", ".##..", "....."]);
    editing.keys("e [").stroke(&[(-1, 0), (-1, 4)]);
    assert_eq!(editing.corner(1, (5, 3)), [".##..", ".###.", ".###."]);
}

#[test]
fn a_shape_leaves_no_trace_of_where_the_mouse_has_been() {
    let mut editing = empty();
    editing.keys("r").stroke(&[(0, 0), (12, 12), (3, 2)]);
    assert_eq!(editing.corner(1, (5, 3)), ["####.", "#..#.", "####."]);
    assert_eq!(count(&editing, WHITE), 10);
}

#[test]
fn shift_makes_squares_and_draws_on_from_the_last_pixel() {
    let mut editing = empty();
    editing.keys("r").script("0 hold key shift\n1 mouse 48 18\n2 down\n3 mouse 64 26\n4 up\n5 release key shift");
    assert_eq!(editing.corner(1, (4, 4)), ["###.", "#.#.", "###.", "...."]);
    editing.keys("b").stroke(&[(0, 5)]).script("0 hold key shift\n1 mouse 88 58\n2 click\n4 release key shift");
    assert_eq!(editing.corner(1, (7, 6))[5], "######.");
}

#[test]
fn fill_stops_at_a_diagonal_and_replace_does_not() {
    let mut editing = empty();
    editing.keys("l").stroke(&[(3, 0), (0, 3)]).keys("g").colour(RED).stroke(&[(0, 0)]);
    assert_eq!(editing.corner(1, (5, 4)), ["ooo#.", "oo#..", "o#...", "#...."]);
    editing.keys("shift+g").colour(BLUE).stroke(&[(3, 0)]);
    assert_eq!([WHITE, BLUE, RED].map(|colour| count(&editing, colour)), [0, 4, 6]);
}

#[test]
fn dither_covers_the_share_that_it_names() {
    let mut editing = empty();
    editing.keys("g");
    for share in [128, 64, 192, 256] {
        assert_eq!(count(editing.keys("d delete").stroke(&[(5, 5)]), WHITE), share);
    }
}

#[test]
fn a_tiled_stroke_comes_back_at_the_other_side() {
    let mut editing = empty();
    editing.keys("shift+t").drag(&[(134, 48), (146, 48)]);
    assert_eq!(editing.corner(1, (17, 1)), ["##............##."]);
}

#[test]
fn a_moved_selection_gives_back_what_it_passed_over() {
    let mut editing = empty();
    editing.stroke(&[(0, 0), (1, 0), (0, 1)]).colour(RED).stroke(&[(3, 0), (3, 1)]);
    editing.keys("m").stroke(&[(0, 0), (1, 1)]).stroke(&[(0, 0), (2, 0)]).looks_like("sprite-selection");
    assert_eq!(editing.corner(1, (6, 2)), ["..##..", "..#o.."]);
    editing.keys("right right");
    assert_eq!(editing.corner(1, (6, 2)), ["...o##", "...o#."]);
    editing.keys("left left left left left right");
    assert_eq!(editing.corner(1, (6, 2)), ["##.o..", "#..o.."], "it left the sprite in part, and came back whole");
}

#[test]
fn painting_keeps_inside_a_selection_until_it_is_let_go() {
    let mut editing = empty();
    editing.keys("m").stroke(&[(1, 1), (2, 2)]).keys("g").stroke(&[(1, 1)]);
    assert_eq!(count(&editing, WHITE), 4);
    assert_eq!(count(editing.keys("escape").stroke(&[(9, 9)]), WHITE), 256);
}

#[test]
fn flips_turns_and_rolls_move_the_pixels() {
    let mut editing = empty();
    editing.stroke(&[(0, 0), (2, 0)]).stroke(&[(0, 1)]).keys("m").stroke(&[(0, 0), (2, 2)]);
    for (key, rows) in [("h", ["###", "..#", "..."]), ("v", ["...", "..#", "###"]), ("t", ["#..", "#..", "##."])] {
        assert_eq!(editing.keys(key).corner(1, (3, 3)), rows, "{key}");
    }
    assert_eq!(editing.keys("ctrl+d shift+left").corner(1, (16, 3))[2], "#..............#");
}

#[test]
fn four_turns_of_a_wide_part_lose_nothing() {
    let mut editing = empty();
    let before = editing.draw_hero().drag(&[(52, 164), (68, 164)]).cart();
    assert_ne!(editing.keys("t").cart(), before);
    assert_eq!(editing.keys("t t t").cart(), before);
}

#[test]
fn a_right_click_picks_a_colour() {
    let mut editing = empty();
    editing.colour(RED).stroke(&[(0, 0)]).colour(BLUE).keys("e").right_click(48, 18).stroke(&[(1, 0)]);
    assert_eq!(pixel(&editing, 1, 0), RED);
}

#[test]
fn zoom_keeps_the_pixel_under_the_mouse_and_undo_brings_the_view_back() {
    let mut editing = empty();
    editing.point(72, 42).wheel(1).wheel(1).click(72, 42);
    assert_eq!(pixel(&editing, 3, 3), WHITE);
    editing.script("0 down middle\n1 mouse 104 42\n2 up middle").click(72, 42);
    assert_eq!(pixel(&editing, 1, 3), WHITE);
    editing.keys("f right pagedown ctrl+z").colour(RED).click(72, 42);
    assert_eq!(pixel(&editing, 1, 3), RED);
}

#[test]
fn a_colour_is_mixed_painted_with_and_freed() {
    let mut editing = empty();
    editing.colour(RED).keys("c").colour(130).click(240, 154).text("#ff8040\n").looks_like("sprite-mixer");
    assert_eq!(editing.cart().colours.0[2], Some([0xff, 0x80, 0x40]));
    editing.click(240, 154).text("pink\n");
    assert!(editing.notice().contains("six hexadecimal digits"), "{}", editing.notice());
    editing.keys("enter").stroke(&[(0, 0)]);
    assert_eq!(pixel(&editing, 0, 0), 130);
    editing.keys("shift+c").click(210, 168);
    assert_eq!((editing.cart().colours.0[2], pixel(&editing, 0, 0)), (None, ORANGE));
}

/// Copies the sprite that one cart opens on, and pastes it after the first sprite of another.
fn paste_between(from: &Cart, to: &Cart) -> Editing {
    let mut editing = Editing::new(from, TAB);
    editing.workspace.write("other.cart", file::write(to).unwrap());
    editing.keys("ctrl+c");
    let opened = railcart::host::carts::open(&editing.workspace.path("other.cart")).unwrap();
    editing.sitting.shell.edit(Arc::new(opened.cart), Some(opened.origin));
    editing.keys(TAB).keys("right ctrl+v");
    editing
}

#[test]
fn pixels_pasted_into_another_cart_keep_their_colours() {
    let (rose, moss, sky) = ([250, 10, 90], [20, 99, 30], [1, 180, 255]);
    let mut editing = paste_between(&with_own_colours(&[rose, moss]), &with_own_colours(&[sky, sky, moss]));
    assert_eq!([16, 17].map(|x| pixel(&editing, x, 0)), [131, 130]);
    assert_eq!(editing.cart().colours.0[..5], [Some(sky), Some(sky), Some(moss), Some(rose), None]);
    assert_eq!(editing.keys("ctrl+z").cart().colours.0[3], None);
}

#[test]
fn a_cart_with_no_free_colour_takes_the_nearest_and_says_so() {
    let full: Vec<[u8; 3]> = (0..128).map(|slot| [2 * slot, 0, 255]).collect();
    let editing = paste_between(&with_own_colours(&[[20, 3, 250]]), &with_own_colours(&full));
    assert_eq!(pixel(&editing, 16, 0), 138);
    assert!(editing.notice().contains("nearest"), "{}", editing.notice());
}

#[test]
fn other_things_on_the_clipboard_are_refused() {
    let lies = [
        "hello",
        r#"railcart pixels {"width":2,"height":2,"colours":{},"pixels":"AQ=="}"#,
        r#"railcart pixels {"width":0,"height":0,"colours":{},"pixels":""}"#,
        r#"railcart pixels {"width":4294967296,"height":4294967296,"colours":{},"pixels":""}"#,
    ];
    for text in lies {
        let mut editing = empty();
        editing.click(265, 134).keys("ctrl+a").text(text).keys("ctrl+a ctrl+c escape ctrl+v");
        assert!(editing.notice().contains("clipboard"), "{text}: {}", editing.notice());
        assert!(!editing.workbench().is_dirty());
    }
}

#[test]
fn flags_and_animations_go_to_the_tiles_that_scenes_cut() {
    let mut cart = Cart::from_code("main.lua", "");
    cart.scenes.push(Arc::new(Scene::blank("main")));
    let mut editing = Editing::new(&cart, TAB);
    editing.keys("down 3").click(265, 134).text("3\n").drag(&[(46, 158), (54, 158)]).keys("1 8");
    let bank = editing.cart().banks[0].clone();
    assert_eq!([1, 2, 3, 4, 33].map(|tile| bank.flags[tile]), [0, 0x81, 0x81, 0, 4]);
    assert_eq!(bank.animations[&33], [(33, 8), (34, 8), (35, 8)]);
}

#[test]
fn an_empty_title_screen_does_not_decide_which_tile_is_flagged() {
    for room_tile in [0, 1] {
        let mut room = TileLayer { tile_width: 16, tile_height: 16, ..TileLayer::new(4, 4) };
        room.tiles[0].0 = room_tile;
        let room = Scene { layers: vec![Arc::new(room)], ..Scene::blank("room") };
        let scenes = vec![Scene::blank("a title").into(), room.into()];
        let mut editing = Editing::new(&Cart { scenes, ..Cart::from_code("main.lua", "") }, TAB);
        editing.click(68, 164).keys("1");
        assert_eq!(editing.cart().banks[0].flags[..6], [0, 0, 1, 0, 0, 0]);
    }
}

#[test]
fn random_input_never_panics_and_undo_takes_it_all_back() {
    let mut cart = crate::editor_sprite_pages::walker();
    let layer = TileLayer { tile_width: 12, tile_height: 20, bank: 1, ..TileLayer::new(4, 4) };
    cart.scenes.push(Arc::new(Scene { layers: vec![Arc::new(layer)], ..Scene::blank("main") }));
    Arc::make_mut(&mut cart.pictures).insert("sky".to_owned(), Arc::new(Image::new(33, 7)));
    survives_random_input(&cart, TAB);
}

#[test]
fn tile_flags_go_with_whole_tiles() {
    let mut editing = empty();
    let flags = |editing: &mut Editing| editing.cart().banks[0].flags[..5].to_vec();
    editing.stroke(&[(1, 1), (5, 5)]).keys("1 4 ctrl+c right ctrl+v");
    assert_eq!(flags(&mut editing), [0, 9, 9, 0, 0]);
    assert_eq!(flags(editing.keys("ctrl+x right ctrl+v")), [0, 9, 0, 9, 0], "a cut takes them");
    assert_eq!(flags(editing.keys("ctrl+z")), [0, 9, 0, 0, 0]);
    assert_eq!(flags(editing.keys("left ctrl+c left ctrl+v")), [0, 9, 0, 0, 0], "new art leaves a wall solid");
    editing.keys("m").stroke(&[(0, 0), (7, 7)]).keys("ctrl+c escape right ctrl+v");
    assert_eq!(flags(&mut editing), [0, 9, 0, 0, 0], "a piece of a tile has none");
}
