//! The map editor, driven by mouse and keys.

use std::sync::Arc;

use railcart::cart::property::{Movement, Property};
use railcart::cart::stamps::Stamp;
use railcart::cart::{Cart, CartId, Placed, Scene, Setting, Tile, TileLayer, folder};
use railcart::console::{Input, Key};
use railcart::editor::{Exit, Start, Workbench};

use crate::editing::{Editing, desk_in, survives_random_input};
use crate::games::{game, try_game};

/// The starter tiles' numbers.
const BRICK: u16 = 38;
const LEDGE: u16 = 39;
const LADDER: u16 = 40;

/// The middle of a cell of a standard room, on the screen.
fn cell(column: i32, row: i32) -> (i32, i32) {
    (14 + 16 * column, 35 + 16 * row)
}

fn empty_cart(id: u128) -> Cart {
    let mut cart = Cart::from_code("main.lua", "");
    Arc::make_mut(&mut cart.about).id = Some(CartId(id));
    cart
}

/// One empty room and the starter tiles, with their terrain in hand.
pub fn new_room() -> Editing {
    let mut editing = Editing::new(&empty_cart(1), "ctrl+3");
    editing.keys("1").click(190, 115);
    editing
}

/// Two rooms with ground, a hero, a gem and an enemy.
pub fn two_rooms() -> Editing {
    let mut editing = new_room();
    editing.keys("r").stroke(&[(0, 8), (17, 9)]).stroke(&[(6, 6), (9, 7)]).stroke(&[(12, 4), (15, 4)]);
    editing.keys("o").tap(2, 7).keys("]").tap(14, 3).keys("]").tap(11, 7);
    editing.click(297, 107).keys("r").stroke(&[(0, 8), (17, 9)]).stroke(&[(15, 0), (17, 7)]).keys("ctrl+left");
    editing
}

trait OnTheMap {
    fn tap(&mut self, column: i32, row: i32) -> &mut Self;
    fn stroke(&mut self, cells: &[(i32, i32)]) -> &mut Self;
    /// Takes one tile from the shelf.
    fn take(&mut self, number: u16) -> &mut Self;
    fn scene(&self) -> Arc<Scene>;
    /// The numbers of some tiles of a row.
    fn row(&self, layer: usize, row: i64, columns: std::ops::Range<i64>) -> Vec<u16>;
}

impl OnTheMap for Editing {
    fn tap(&mut self, column: i32, row: i32) -> &mut Editing {
        self.click(cell(column, row).0, cell(column, row).1)
    }

    fn stroke(&mut self, cells: &[(i32, i32)]) -> &mut Editing {
        self.drag(&cells.iter().map(|&(column, row)| cell(column, row)).collect::<Vec<_>>())
    }

    fn take(&mut self, number: u16) -> &mut Editing {
        self.keys("b tab").point(100, 150).wheel(99).wheel(-2).click(10 + i32::from(number % 16) * 16, 130).keys("tab")
    }

    fn scene(&self) -> Arc<Scene> {
        self.cart().scenes[0].clone()
    }

    fn row(&self, layer: usize, row: i64, columns: std::ops::Range<i64>) -> Vec<u16> {
        let layer = &self.scene().layers[layer];
        columns.map(|column| layer.get(column, row).unwrap().0).collect()
    }
}

fn number(object: &Placed, property: Property) -> Option<i32> {
    if let Some(Setting::Number(number)) = object.settings.get(&property) { Some(*number) } else { None }
}

#[test]
fn an_empty_cart_leads_to_two_linked_rooms_with_a_hero() {
    let mut editing = Editing::new(&empty_cart(1), "ctrl+3");
    editing.point(100, 55).looks_like("map-start").click(100, 55).looks_like("map-no-tiles");
    let mut editing = two_rooms();
    editing.keys("b").point(80, 70).looks_like("map-room");
    let cart = editing.cart();
    assert_eq!(cart.scenes.iter().map(|scene| scene.setup.room).collect::<Vec<_>>(), [Some((7, 7)), Some((8, 7))]);
    let objects: Vec<_> = cart.scenes[0].objects.iter().map(|object| (&*object.kind, object.x, object.y)).collect();
    assert_eq!(objects, [("hero", 40, 120), ("gem", 232, 56), ("walker", 184, 120)]);
}

#[test]
fn terrain_mends_its_edges_and_corners_as_it_is_painted_and_erased() {
    let mut editing = new_room();
    editing.stroke(&[(1, 1), (3, 1)]).tap(6, 1).keys("r").stroke(&[(1, 3), (5, 7)]);
    assert_eq!(editing.row(0, 1, 0..8), [0, 80, 81, 82, 0, 0, 83, 0]);
    assert_eq!(editing.row(0, 3, 1..6), [32, 33, 33, 33, 34]);
    editing.keys("e").tap(3, 5);
    assert_eq!(editing.row(0, 4, 1..6), [48, 36, 65, 37, 50]);
    assert_eq!(editing.row(0, 6, 1..6), [48, 52, 33, 53, 50]);
    editing.keys("ctrl+z");
    assert_eq!(editing.row(0, 5, 1..6), [48, 49, 49, 49, 50]);
}

#[test]
fn a_stamp_repeats_whole_and_flips() {
    let mut editing = new_room();
    editing.keys("tab").point(100, 150).wheel(99).wheel(-2).drag(&[(106, 130), (122, 130)]).looks_like("map-sheet");
    editing.keys("tab").stroke(&[(1, 1), (5, 1)]).keys("h").tap(1, 2).keys("h t").tap(1, 3);
    assert_eq!(editing.row(0, 1, 0..8), [0, BRICK, LEDGE, BRICK, LEDGE, BRICK, LEDGE, 0]);
    assert_eq!(editing.row(0, 2, 1..3), [LEDGE | Tile::FLIP_X, BRICK | Tile::FLIP_X]);
    assert_eq!(editing.row(0, 4, 1..3), [LEDGE | Tile::FLIP_X | Tile::FLIP_DIAGONAL, 0]);

    let ((x0, y0), (x1, y1)) = (cell(2, 1), cell(4, 1));
    editing.script(&format!("30 mouse {x0} {y0}\n31 down right\n32 mouse {x1} {y1}\n33 up right")).tap(10, 6);
    assert_eq!(editing.row(0, 6, 8..13), [0, LEDGE, BRICK, LEDGE, 0]);
}

#[test]
fn a_fill_stays_inside_a_hollow_rectangle() {
    let mut editing = new_room();
    let ((x0, y0), (x1, y1)) = (cell(2, 2), cell(6, 5));
    editing.take(BRICK).keys("r");
    editing.script(&format!("30 hold key shift\n30 mouse {x0} {y0}\n31 down\n32 mouse {x1} {y1}\n33 up"));
    editing.take(LADDER).keys("g").tap(4, 3);
    assert_eq!(editing.row(0, 3, 1..8), [0, BRICK, LADDER, LADDER, LADDER, BRICK, 0]);
    assert_eq!(editing.workbench().last_step(), Some("fill"));
}

#[test]
fn a_selection_moves_every_layer_and_its_objects_and_uncovers_what_it_passed_over() {
    let mut editing = new_room();
    editing.take(BRICK).tap(1, 2).tap(6, 2).keys("l").take(LADDER).tap(2, 2).keys("o").tap(2, 1);
    let before = editing.scene();
    editing
        .keys("m")
        .stroke(&[(1, 1), (2, 2)])
        .stroke(&[(1, 1), (6, 1)])
        .keys("right right")
        .looks_like("map-selection");
    assert_eq!(editing.row(0, 2, 0..10), [0, 0, 0, 0, 0, 0, BRICK, 0, BRICK, 0]);
    assert_eq!(editing.row(1, 2, 0..10), [0, 0, 0, 0, 0, 0, 0, 0, 0, LADDER]);
    assert_eq!((editing.scene().objects[0].x, editing.scene().objects[0].y), (152, 24));
    editing.keys("h");
    assert_eq!((editing.row(1, 2, 8..10), editing.scene().objects[0].x), (vec![LADDER | Tile::FLIP_X, 0], 136));
    editing.keys("ctrl+z ctrl+z ctrl+z");
    assert_eq!(editing.scene(), before);
    editing.keys("a delete");
    assert_eq!((editing.row(0, 2, 1..3), editing.row(1, 2, 1..3)), (vec![BRICK, 0], vec![0, 0]));
    assert_eq!(editing.scene().objects.len(), 1);
}

#[test]
fn a_piece_pasted_into_another_cart_brings_its_art_flags_and_kinds() {
    let mut editing = new_room();
    editing.take(BRICK).tap(1, 2).keys("o").tap(1, 1).keys("m").stroke(&[(1, 1), (1, 2)]).keys("ctrl+c");
    let source = editing.cart();

    // The other cart has art of its own where the brick and the hero were.
    let mut other = empty_cart(2);
    let layer = TileLayer { tile_width: 16, tile_height: 16, ..TileLayer::new(18, 10) };
    other.scenes = vec![Arc::new(Scene { name: "hall".to_owned(), layers: vec![Arc::new(layer)], ..Scene::default() })];
    [(100, 40), (4, 100)].into_iter().for_each(|(x, y)| Arc::make_mut(&mut other.banks[0]).image.set(x, y, 7));
    editing.sitting.shell.edit(Arc::new(other.clone()), None);
    editing.keys("ctrl+3").point(cell(5, 5).0, cell(5, 5).1 + 8).keys("ctrl+v");

    let (cart, brick) = (editing.cart(), editing.row(0, 6, 5..6)[0]);
    let art = |cart: &Cart, (left, top): (u16, u16)| -> Vec<_> {
        (0..256).map(|at| cart.banks[0].image.get(i32::from(left) + at % 16, i32::from(top) + at / 16)).collect()
    };
    let tile = |number: u16| (number % 16 * 16, number / 16 * 16);
    let hero = |cart: &Cart| {
        art(cart, Some(cart.kinds[0].animations[0].frames[0].sprite).map(|at| (at % 32 * 8, at / 32 * 8)).unwrap())
    };
    assert_eq!((art(&cart, tile(brick)), cart.banks[0].flags[usize::from(brick)]), (art(&source, tile(BRICK)), 1));
    assert_eq!(art(&cart, tile(BRICK)), art(&other, tile(BRICK)));
    assert_eq!((cart.kinds.len(), hero(&cart)), (1, hero(&source)));
    assert_eq!(editing.keys("ctrl+v").cart().banks, cart.banks, "a second paste finds its art already there");
}

#[test]
fn dragging_an_edge_resizes_the_scene_and_keeps_its_contents_together() {
    let mut editing = new_room();
    editing.take(BRICK).tap(0, 0).keys("o").tap(3, 2).keys("c").looks_like("map-resize");
    editing.drag(&[(78, 67), (54, 59)]);
    let scene = editing.scene();
    assert_eq!((scene.layers[0].columns, scene.layers[0].rows), (21, 11));
    assert_eq!((editing.row(0, 1, 2..5), scene.objects[0].x, scene.objects[0].y), (vec![0, BRICK, 0], 104, 56));

    editing.keys("shift+s").click(245, 59).text("65536\n");
    assert!(editing.notice().contains("the limit on tiles in a layer is 65,536"), "{}", editing.notice());
    assert_eq!(editing.scene(), scene);
}

#[test]
fn paths_and_patrols_are_drawn_on_the_map_and_crossings_are_marked() {
    let mut editing = two_rooms();
    editing.keys("o").tap(3, 1).tap(13, 5).keys("p").tap(3, 1).tap(7, 1).tap(7, 3).tap(5, 1).stroke(&[(7, 3), (8, 4)]);
    let path = Setting::Numbers(vec![32, 0, 0, 0, 64, 0, 0, 0, 80, 48, 0, 0]);
    assert_eq!(editing.scene().objects[3].settings[&Property::Path], path);
    assert_eq!(number(&editing.scene().objects[3], Property::Movement), Some(Movement::Path as i32));

    editing.keys("u").stroke(&[(11, 7), (16, 7)]).stroke(&[(13, 5), (13, 7)]).looks_like("map-routes");
    let patrol = |object| [Property::Direction, Property::Length].map(|property| number(object, property));
    assert_eq!(patrol(&editing.scene().objects[4]), [Some(24), Some(32)]);
    editing.stroke(&[(13, 5), (16, 5)]).point(2, 20).looks_like("map-routes-apart");
}

#[test]
fn the_panels_change_the_scene_the_layer_and_one_object() {
    let mut editing = two_rooms();
    editing.keys("shift+s").click(270, 46).text("yard\n").looks_like("map-scene-panel");
    assert_eq!(editing.scene().name, "yard");
    editing.click(270, 46).text("ROOM2\n");
    assert!(editing.notice().contains("already a scene called ROOM2"), "{}", editing.notice());

    editing.keys("l shift+l").click(245, 113).text("50\n").looks_like("map-layer-panel");
    assert_eq!(editing.scene().layers[1].plane.parallax, (50, 100));
    editing
        .keys("s o")
        .double_click(cell(11, 7).0, cell(11, 7).1)
        .click(245, 59)
        .text("200\n")
        .looks_like("map-object-panel");
    assert_eq!(editing.scene().objects[2].x, 200);
}

#[test]
fn blocks_are_joined_into_a_scene() {
    let mut cart = Cart::clone(&new_room().cart());
    let layer = |rows: [&str; 4], mark: u8| {
        let tiles = rows
            .concat()
            .bytes()
            .map(|own| Tile(if own == mark || (mark, own) == (b'#', b'?') { BRICK } else { 0 }))
            .collect();
        Arc::new(TileLayer { tile_width: 16, tile_height: 16, tiles, ..TileLayer::new(4, 4) })
    };
    let block = ["#??#", "?..?", "?..?", "#??#"];
    Arc::make_mut(&mut cart.scenes[0]).layers = vec![layer(block, b'#'), layer(block, b'?')];
    let mut editing = Editing::new(&cart, "ctrl+3");
    editing.keys("shift+b shift+n").looks_like("map-blocks").keys("shift+k");
    let made = &editing.cart().scenes[1];
    assert_eq!((&*made.name, made.layers.len(), made.layers[0].columns, made.layers[0].rows), ("maze1", 1, 24, 16));
}

#[test]
fn play_from_here_starts_at_the_mouse() {
    let editing = two_rooms();
    let mut workbench = Workbench::new(editing.cart(), None, None, desk_in(&editing.workspace));
    let mut input = Input::default();
    (input.mouse.x, input.mouse.y) = cell(4, 2);
    let exits = ["ctrl+3", "pagedown", "f5"].map(|shortcut| {
        workbench.step(&input);
        let mut pressed = input.clone();
        shortcut.split('+').for_each(|name| pressed.keys.set(Key::find(name).unwrap(), true));
        workbench.step(&pressed)
    });
    assert_eq!(exits, [None, None, Some(Exit::Play(Some(Start { scene: 1, at: Some((72, 40)) })))]);
}

#[test]
fn the_map_shows_the_same_pixels_as_the_game() {
    let mut editing = new_room();
    editing
        .stroke(&[(1, 8), (6, 8)])
        .take(LEDGE)
        .tap(1, 1)
        .keys("t")
        .tap(2, 1)
        .keys("h")
        .tap(3, 1)
        .keys("t v")
        .tap(4, 1);
    editing.keys("o ]").tap(8, 3).keys("h b l").take(LADDER).tap(8, 3).keys("ctrl+g").point(200, 5);
    assert_looks_as_in_the_game(&mut editing);
}

#[test]
fn texts_have_the_same_lettering_on_the_map_as_in_the_game() {
    let kinds = "kind sign\ntype text\nline \"Mind the closing doors\"";
    let scene = "layer 18 10\ntile 16 16
        object sign 90 20 outline 2 align centre width 100
        object sign 20 70 font bank sprite 64
        object sign 280 100 font narrow scale 2 align right width 90 background 6";
    let mut cart = game(&[("kinds.txt", kinds), ("scenes/a.scene", scene)]);
    let bank = &mut Arc::make_mut(&mut cart.banks[0]).image;
    bank.pixels.iter_mut().zip((0..11).cycle()).skip(16 * bank.width).for_each(|(pixel, colour)| *pixel = colour * 7);
    assert_looks_as_in_the_game(Editing::new(&cart, "ctrl+3").keys("ctrl+g").point(200, 5));
}

#[test]
fn a_panel_that_is_named_in_another_letter_case_is_still_the_scenes_panel() {
    let with = |panel: &str| {
        let scene = format!("panel {panel}\nlayer 18 10\ntile 16 16\nobject sign 40 40 fixed on");
        let cart = game(&[("kinds.txt", "kind sign"), ("scenes/a.scene", &scene), ("scenes/bar.scene", "layer 40 5")]);
        Editing::new(&cart, "ctrl+3")
    };
    let [mut exact, mut loose] = ["bar", "BAR"].map(with);
    assert!(exact.wait(1).sitting.shell.picture() == loose.wait(1).sitting.shell.picture());
}

#[track_caller]
fn assert_looks_as_in_the_game(editing: &mut Editing) {
    let room = |editing: &mut Editing, left: usize, top: usize| -> Vec<[u8; 3]> {
        let picture = editing.sitting.shell.picture();
        (8..152).flat_map(|y| picture[(top + y) * 320 + left..][..288].to_vec()).collect()
    };
    let edited = room(editing, 6, 27);
    assert!(edited == room(editing.keys("ctrl+r").wait(3), 16, 20));
}

#[test]
fn a_new_kind_is_made_from_a_sprite_and_the_eraser_takes_objects_before_tiles() {
    let mut editing = new_room();
    editing.take(BRICK).tap(4, 4).keys("o shift+o").text("above\n").click(130, 78).tap(4, 4);
    let kind = editing.cart().kinds[3].clone();
    assert_eq!((&*kind.name, &kind.settings[&Property::Movement]), ("hero2", &Setting::Number(Movement::Eight as i32)));
    assert_eq!(editing.scene().objects[0].kind, "hero2");
    editing.keys("e").tap(4, 4);
    assert_eq!((editing.scene().objects.len(), editing.row(0, 4, 4..5)), (0, vec![BRICK]));
    assert_eq!(editing.tap(4, 4).row(0, 4, 4..5), [0]);
}

#[test]
fn scatter_paints_every_cell_with_one_of_the_stamps_tiles() {
    let mut editing = new_room();
    editing.keys("tab").point(100, 150).wheel(99).wheel(-2).drag(&[(106, 130), (138, 130)]).keys("z tab g").tap(4, 4);
    let mut row = editing.row(0, 4, 0..18);
    assert_ne!(row[..15], row[3..]);
    row.sort_unstable();
    row.dedup();
    assert_eq!(row, [BRICK, LEDGE, LADDER]);
}

#[test]
fn the_world_grid_makes_moves_swaps_and_reorders_rooms() {
    let mut editing = two_rooms();
    let rooms = |editing: &Editing| -> Vec<_> {
        editing.cart().scenes.iter().map(|scene| (scene.name.clone(), scene.setup.room)).collect()
    };
    let expected = |list: [(&str, Option<(u8, u8)>); 3]| list.map(|(name, room)| (name.to_owned(), room));
    editing.keys("ctrl+4").click(130, 115).point(245, 82).looks_like("world");
    editing.drag(&[(130, 115), (190, 50)]).drag(&[(130, 82), (190, 82)]);
    assert_eq!(rooms(&editing), expected([("room1", Some((8, 7))), ("room2", Some((7, 7))), ("room3", Some((8, 6)))]));
    editing.drag(&[(130, 160), (5, 160)]).drag(&[(130, 82), (250, 160)]);
    assert_eq!(rooms(&editing), expected([("room3", Some((8, 6))), ("room1", Some((8, 7))), ("room2", None)]));
    editing.drag(&[(130, 160), (245, 82)]).keys("f2").text("cave\n");
    assert_eq!(rooms(&editing)[2], ("cave".to_owned(), Some((9, 7))));
    editing.double_click(245, 82);
    assert_eq!(editing.workbench().tab_name(), "Map");
}

#[test]
fn the_map_survives_random_input() {
    let mut editing = two_rooms();
    editing.keys("l p").tap(14, 3).tap(10, 1).tap(5, 2);
    survives_random_input(&editing.cart(), "ctrl+3");
}

#[test]
fn the_world_survives_random_input() {
    survives_random_input(&two_rooms().cart(), "ctrl+4");
}

#[test]
fn a_screen_shows_that_it_goes_on_and_its_lives_as_they_start() {
    let workspace = crate::workspace::Workspace::new();
    workspace.write("game/kinds.txt", "kind hearts\ntype lives");
    workspace.write("game/main.lua", "");
    let mut editing = Editing::new(&workspace.cart("game"), "ctrl+3");
    editing.keys("3 o").click(40, 40).keys("b").point(200, 160).looks_like("map-new-screen");
}

/// The size and mode of each of the cart's stamps, with a `?` if it is passing.
fn stamps(editing: &Editing) -> Vec<String> {
    let describe = |Stamp { tiles, mode, is_passing }: &Stamp| {
        format!("{mode:?} {}x{}{}", tiles.columns, tiles.rows, if *is_passing { "?" } else { "" })
    };
    editing.cart().stamps.iter().map(describe).collect()
}

fn pick_up(editing: &mut Editing, columns: i32) -> &mut Editing {
    let ((x0, y0), (x1, y1)) = (cell(0, 8), cell(columns - 1, 8));
    editing.script(&format!("30 mouse {x0} {y0}\n31 down right\n32 mouse {x1} {y1}\n33 up right"))
}

#[test]
fn stamps_and_terrains_are_there_when_the_cart_is_opened_again() {
    let mut editing = new_room();
    editing.stroke(&[(0, 8), (17, 8)]);
    assert_eq!(stamps(pick_up(&mut editing, 2)), ["Terrain 6x4"]);
    assert_eq!(stamps(editing.tap(3, 1)), ["Pattern 2x1?", "Terrain 6x4"]);
    assert_eq!(stamps(editing.keys("ctrl+z")), ["Terrain 6x4"]);
    pick_up(editing.keys("ctrl+y"), 3).keys("tab z tab ctrl+s");
    let cart = editing.cart();
    assert_eq!(cart.hash(), Cart { stamps: Arc::default(), ..Cart::clone(&cart) }.hash());
    assert_eq!(
        folder::read(&folder::changes(&cart, &Default::default()).unwrap().write, &mut Vec::new()).unwrap(),
        *cart
    );

    let mut editing = Editing::open(editing.workspace, "game.cart");
    assert_eq!(stamps(&editing), ["Scatter 3x1", "Pattern 2x1?", "Terrain 6x4"]);
    assert_eq!(editing.keys("ctrl+3").stroke(&[(1, 4), (3, 4)]).row(0, 4, 1..4), [80, 81, 82]);
    assert!(editing.keys("h").notice().contains("cannot be turned"));
}

#[test]
fn passing_stamps_make_way_unless_they_are_kept() {
    let mut editing = new_room();
    pick_up(editing.stroke(&[(0, 8), (17, 8)]), 2).tap(8, 1).right_click(310, 50).looks_like("map-stamp-menu");
    editing.keys("enter");
    (3..=11).for_each(|columns| _ = pick_up(&mut editing, columns).tap(8, 1));
    assert_eq!(stamps(&editing)[7..], ["Pattern 4x1?", "Pattern 2x1", "Terrain 6x4"]);
    assert_eq!(stamps(editing.right_click(310, 55).keys("down enter"))[0], "Pattern 10x1?");
}

#[test]
fn a_shelf_that_is_full_does_not_stop_the_painting() {
    let full: String = (1..=64).map(|tile| format!("stamp 2 1\n{tile} 1\n")).collect();
    let scene = "layer 18 10\ntile 16 16";
    let mut editing = Editing::new(&game(&[("stamps.txt", &full), ("scenes/a.scene", scene)]), "ctrl+3");
    editing.keys("tab").drag(&[(26, 130), (42, 130)]).keys("tab").tap(1, 1);
    assert_eq!((editing.row(0, 1, 1..3), stamps(&editing).len()), (vec![1, 2], 64));
    assert!(editing.keys("a").notice().contains("stamps and terrains"), "{}", editing.notice());
    for (text, error) in [
        (full + "terrain 2 1", "stamps.txt:129: one too many"),
        ("bank 1".to_owned(), "stamps.txt:1: the first line starts with stamp"),
        ("stamp 65 64".to_owned(), "stamps.txt:1: 65 by 64 is too large"),
    ] {
        let found = try_game(&[("stamps.txt", &text)]).unwrap_err().to_string();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn pasted_art_keeps_off_the_blank_parts_of_what_is_in_use() {
    let mut editing = Editing::new(
        &game(&[
            ("banks/0.flags", ""),
            ("kinds.txt", "kind ghost\nsprite 128\nsize 16,16"),
            ("scenes/a.scene", "layer 1 1\ntile 16 16\n194"),
        ]),
        "ctrl+3",
    );
    editing.keys("o shift+o").text("starter\n");
    let cart = editing.cart();
    assert_eq!(cart.kinds.len(), 4);
    for (left, top) in [(0, 32), (32, 192)] {
        assert!((0..256).all(|at| cart.banks[0].image.get(left + at % 16, top + at / 16) == Some(0)), "{left},{top}");
    }
}

#[test]
fn play_from_here_brings_the_hero_to_the_place() {
    let hero = |editing: &mut Editing| {
        let stage = editing.wait(1).sitting.shell.machine().unwrap().stage();
        let heroes: Vec<_> =
            stage.awake(stage.find_kind("hero").unwrap()).map(|slot| stage.object(slot).pixel()).collect();
        assert_eq!(heroes.len(), 1);
        (stage.room.scene.name.clone(), heroes[0].x)
    };
    let mut editing = two_rooms();
    assert_eq!(hero(editing.keys("pagedown").point(cell(4, 2).0, cell(4, 2).1).keys("f5")), ("room2".to_owned(), 72));
    // The flag waits for a click, and then gives the tool back.
    let before = editing.keys("escape pageup").click(312, 19).cart();
    assert_eq!(hero(editing.tap(9, 1)), ("room1".to_owned(), 152));
    assert_eq!(editing.keys("escape").cart(), before);
    assert_eq!(editing.tap(0, 0).workbench().last_step(), Some("paint a rectangle"));
    assert_eq!(hero(editing.point(150, 5).keys("f5")), ("room1".to_owned(), 40));
    assert_eq!(hero(editing.keys("escape ctrl+4 pagedown f5")), ("room2".to_owned(), 40));
    assert_eq!(hero(editing.keys("escape ctrl+r")), ("room1".to_owned(), 40));
}

#[test]
fn a_score_placed_far_along_a_level_is_on_the_screen() {
    let mut editing =
        Editing::new(&game(&[("kinds.txt", "kind hero\nmovement eight"), ("banks/0.flags", "")]), "ctrl+3 2");
    editing.click(190, 115).drag(&[(30, 187), (200, 187)]).keys("o shift+o").text("score\n").click(60, 40);
    editing.click(310, 48).click(150, 120).point(200, 187).looks_like("map-far-along");
    let scene = editing.scene();
    assert!(scene.layers[0].tiles.iter().all(|tile| *tile == Tile::EMPTY));
    assert!((40..80).contains(&scene.objects[0].x) && scene.objects[1].x > 800, "{:?}", scene.objects);
    // The hero was a plain box, so it has taken the starter's pictures and kept its movement.
    let hero = &editing.cart().kinds[0];
    assert_eq!(
        (hero.animations.len(), &hero.settings[&Property::Movement]),
        (3, &Setting::Number(Movement::Eight as i32))
    );
}

#[test]
fn stamps_that_were_stored_in_format_3_open() {
    let cart = railcart::host::carts::open(&crate::workspace::fixture("version-3/stamps.cart")).unwrap().cart;
    assert_eq!(
        (cart.stamps[0].tiles.bank, &cart.stamps[0].tiles.tiles[..]),
        (1, &[Tile(38), Tile(39 | Tile::FLIP_X)][..])
    );
    assert_eq!(stamps(&Editing::new(&cart, "")), ["Pattern 2x1?", "Pattern 1x2", "Scatter 2x1", "Terrain 3x1"]);
    assert_eq!([&cart, &Cart { stamps: Arc::default(), ..cart.clone() }].map(Cart::format_version), [3, 1]);
}

#[test]
fn an_object_is_never_lost_under_its_twin_or_for_want_of_a_picture() {
    let cart = game(&[("kinds.txt", "kind ghost\nsprite 9"), ("scenes/a.scene", "layer 18 10\ntile 16 16")]);
    let mut editing = Editing::new(&cart, "ctrl+3 o");
    let (x, y) = cell(4, 4);
    assert_eq!(editing.click(x - 7, y - 7).click(x - 7, y - 7).scene().objects.len(), 1);
    let picture = editing.keys("b").point(200, 5).sitting.shell.picture();
    assert_ne!(picture[(y * 320 + x - 4) as usize], picture[(y * 320 + x - 6) as usize]);
}
