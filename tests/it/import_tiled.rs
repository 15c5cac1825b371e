//! Tiled's maps in and out. `.ci/tiled-test` compares their pictures with Tiled's own.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use image::RgbaImage;
use railcart::cart::{Cart, Placed, Scene, Tile};
use railcart::host::bundled;
use serde_json::{Value, json};

use crate::import_art::{CLEAR, GREEN, RED, assert_refused, assert_says, drawn, edit, exported, import, png, workshop};
use crate::workspace::Workspace;

pub const TILESET: &str =
    r#"<tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>"#;

fn shade(id: u32) -> [u8; 4] {
    [(id % 50 * 5) as u8, (id / 50) as u8, 99, 255]
}

/// Each tile has a colour of its own, and a clear corner that shows which way round it is.
pub fn sheet(across: u32, down: u32) -> RgbaImage {
    drawn(8 * across, 8 * down, |x, y| if x % 8 < 2 && y % 8 < 1 { CLEAR } else { shade(y / 8 * across + x / 8) })
}

pub fn map(width: usize, height: usize, inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="8" tileheight="8">{inside}</map>"#
    )
}

pub fn layer(id: u32, more: &str, ids: &str) -> String {
    format!(r#"<layer id="{id}" name="layer {id}" {more}><data encoding="csv">{ids}</data></layer>"#)
}

fn with_sheet() -> Workspace {
    let workspace = workshop();
    workspace.write("tiles.png", png(&sheet(4, 2)));
    workspace
}

fn take(workspace: &Workspace, text: impl AsRef<[u8]>) -> String {
    workspace.write("yard.tmx", text);
    import(workspace, &["yard.tmx"])
}

/// A file of the cart, with single spaces for all others.
fn words(workspace: &Workspace, name: &str) -> String {
    workspace.text(&format!("game/{name}")).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn scene(workspace: &Workspace) -> String {
    words(workspace, "scenes/yard.scene")
}

/// The colour in the middle of each cell.
fn middles(workspace: &Workspace) -> Vec<[u8; 4]> {
    let image = exported(workspace, &["--tiles", "yard"]);
    image.enumerate_pixels().filter(|(x, y, _)| (x % 8, y % 8) == (4, 4)).map(|(_, _, pixel)| pixel.0).collect()
}

#[test]
fn every_encoding_gives_the_same_layer() {
    let ids: [u32; 4] = [2, 0, 0x8000_0003, 0x6000_0008];
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let (mut gzip, mut zlib) = (
        flate2::write::GzEncoder::new(vec![], Default::default()),
        flate2::write::ZlibEncoder::new(vec![], Default::default()),
    );
    gzip.write_all(&bytes).and(zlib.write_all(&bytes)).unwrap();
    let packed = [
        ("zstd", zstd::encode_all(&bytes[..], 1).unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zlib", zlib.finish().unwrap()),
        ("", bytes),
    ];
    let xml = |data: String| map(2, 2, &format!("{TILESET}<layer>{data}</layer>"));
    let json = |layer: Value| {
        let tilesets = json!([{ "firstgid": 1, "source": "Sets\\Tiles.TSJ" }]);
        json!({ "type": "map", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [layer], "tilesets": tilesets }).to_string()
    };
    let mut maps = vec![
        format!(
            "\u{feff}{}",
            xml(format!("<data encoding=\"csv\">  \r\n{}  \r\n</data>", ids.map(|id| id.to_string()).join(",  \r\n")))
        ),
        xml(format!("<data>{}</data>", ids.map(|id| format!("<tile gid=\"{id}\"/>")).concat())),
        json(json!({ "type": "tilelayer", "data": ids })),
    ];
    for (how, bytes) in packed {
        let text = base64::prelude::BASE64_STANDARD.encode(bytes);
        maps.push(xml(format!("<data encoding=\"base64\" compression=\"{how}\">\n {text}\n</data>")));
        maps.push(json(json!({ "type": "tilelayer", "encoding": "base64", "compression": how, "data": text })));
    }
    for text in maps {
        let workspace = with_sheet();
        workspace.write(
            "sets/tiles.tsj",
            json!({ "name": "tiles", "tilewidth": 8, "tileheight": 8, "image": "../tiles.png" }).to_string(),
        );
        take(&workspace, &text);
        assert_eq!(scene(&workspace), "layer 2 2 bank 0 tile 8 8 1 . 2x 7yd", "{text}");
    }
}

#[test]
fn a_tileset_keeps_its_numbers_flags_and_animations() {
    let workspace = workshop();
    // A margin of 1 and a spacing of 2, in the colour that is to be clear.
    let spaced = |x: u32, y: u32| {
        if matches!(x % 10, 0 | 9) || matches!(y % 10, 0 | 9) || x == 1 { GREEN } else { shade(y / 10 * 3 + x / 10) }
    };
    workspace.write("tiles.png", png(&drawn(30, 20, spaced)));
    let tileset = r#"<tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" margin="1" spacing="2">
        <image source="tiles.png" trans="0ac814"/>
        <tile id="0"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
        <tile id="2" type="ladder"><properties><property name="oneway" value="1"/><property name="hazard" type="bool" value="false"/></properties></tile>
        <tile id="4"><animation><frame tileid="5" duration="100"/><frame tileid="0" duration="250"/></animation></tile>
    </tileset>"#;
    let said = take(&workspace, map(3, 1, &(tileset.to_owned() + &layer(1, "", "1,4,5"))));
    assert_says(&said, &["6 tiles of \"tiles\" in bank 0, numbered as in Tiled", "tile 0 of \"tiles\" is number 1023"]);
    assert!(scene(&workspace).ends_with("1023 3 4"));
    assert_eq!(words(&workspace, "banks/0.flags"), "2 1 2 1023 0");
    assert_eq!(words(&workspace, "banks/0.animations"), "4 5*6 1023*15");
    assert_eq!(middles(&workspace), [0, 3, 5].map(shade));
    assert_eq!(exported(&workspace, &["--tiles", "yard"])[(0, 3)].0, CLEAR);
}

#[test]
fn a_large_tileset_is_packed_and_its_tiles_keep_their_numbers() {
    let workspace = workshop();
    workspace.write("tiles.png", png(&sheet(50, 21)));
    assert_says(
        &take(&workspace, map(3, 1, &(TILESET.to_owned() + &layer(1, "", "1040,700,700")))),
        &["packed 2 tiles"],
    );
    assert!(scene(&workspace).ends_with("1 2 2"));
    take(&workspace, map(3, 1, &(TILESET.to_owned() + &layer(1, "", "3,700,1040"))));
    assert!(scene(&workspace).ends_with("3 2 1"));
    assert_eq!(middles(&workspace), [2, 699, 1039].map(shade));
}

#[test]
fn maps_share_a_tileset_but_not_one_that_only_has_its_name() {
    let workspace = with_sheet();
    let text = map(1, 1, &(TILESET.to_owned() + &layer(1, "", "2")));
    ["yard.tmx", "lane.tmx", "cave/cave.tmx"].into_iter().for_each(|name| workspace.write(name, &text));
    workspace.write("cave/tiles.png", png(&drawn(32, 16, |_, _| RED)));
    import(&workspace, &["yard.tmx", "lane.tmx", "cave/cave.tmx"]);
    let bank =
        |name: &str| workspace.cart("game").scenes.iter().find(|scene| scene.name == name).unwrap().layers[0].bank;
    assert_eq!(["yard", "lane", "cave"].map(bank), [0, 0, 1]);
    assert_eq!(middles(&workspace), [shade(1)]);
    workspace.write("tiles.png", png(&drawn(32, 16, |_, _| GREEN)));
    import(&workspace, &["lane.tmx"]);
    assert_eq!(middles(&workspace), [GREEN]);
}

#[test]
fn groups_chunks_parallax_and_images_become_planes() {
    let workspace = with_sheet();
    workspace.write("sky.png", png(&drawn(20, 10, |_, _| RED)));
    let chunk =
        r#"<layer id="3"><data encoding="csv"><chunk x="-2" y="17" width="2" height="1">2,3</chunk></data></layer>"#;
    let inside = format!(
        r#"{TILESET}<imagelayer id="1" repeatx="1" parallaxx="0" offsety="128"><image source="sky.png"/></imagelayer>
        <group offsetx="3" parallaxx="0.5"><group offsetx="1" parallaxx="0.5">{chunk}</group></group>
        <objectgroup><object id="1" type="spot" x="0" y="130"/></objectgroup>{}<group visible="0"><layer name="notes"/></group>"#,
        chunk.replace("\"3\"", "\"4\"")
    );
    let said =
        take(&workspace, map(9999, 9999, &inside).replace("<map", r##"<map infinite="1" backgroundcolor="#0ac814""##));
    assert_says(&said, &["corner is at -128,128", "left out: \"notes\""]);
    let lines = [
        "backdrop sky at 128,0 parallax 0,100 wrap_x",
        "object spot 128 2",
        "layer 16 16 at 4,0 parallax 25,100",
        "layer 16 16 front",
    ];
    assert_says(&scene(&workspace), &lines);
    assert_eq!(workspace.cart("game").scenes[0].layers[1].get(15, 1), Some(Tile(2)));
    assert_eq!(exported(&workspace, &["--scene", "yard"])[(60, 60)].0, GREEN);
}

#[test]
fn what_the_console_cannot_draw_is_drawn_into_tiles() {
    let workspace = with_sheet();
    workspace.write("tree.png", png(&drawn(8, 16, |_, y| if y < 8 { GREEN } else { RED })));
    let trees = r#"<tileset firstgid="9" name="trees" tilewidth="8" tileheight="16"><tile id="5"><image source="tree.png"/></tile></tileset>"#;
    let ids = ["2,2,2,2,2,2", "0,0,0,14,0,0", "0,3,0,0,0,0", "0,0,4,0,0,0", "0,0,0,0,5,0"];
    let layers: String = (1..).zip(ids).map(|(id, ids)| layer(id, "", ids)).collect();
    let said = take(
        &workspace,
        map(3, 2, &format!("{TILESET}{trees}{layers}{}", layer(6, r#"opacity="0.25""#, "0,0,0,0,0,6"))),
    );
    assert_says(&said, &["with 4 layers", "were joined into one", "were blended"]);
    assert_eq!(middles(&workspace), [GREEN, shade(2), shade(3), RED, shade(4), [10, 0, 99, 255]]);
}

#[test]
fn objects_bring_their_kinds_art_and_properties() {
    let workspace = with_sheet();
    let property =
        |name: &str, sort: &str, value: &str| format!(r#"<property name="{name}" type="{sort}" value="{value}"/>"#);
    let template = format!(
        r#"<object type="gem" gid="3" width="8" height="8"><properties>{}</properties></object>"#,
        property("worth", "int", "5")
    );
    workspace.write(
        "parts/gem.tx",
        format!("<template>{}{template}</template>", TILESET.replace("tiles.png", "../tiles.png")),
    );
    let properties = [
        ("Speed", "int", "40"),
        ("movement", "string", "patrol"),
        ("armed", "bool", "true"),
        ("motto", "string", "hi"),
        ("depth", "int", "999"),
    ];
    let objects = format!(
        r#"{TILESET}<objectgroup offsetx="100">
        <object id="1" template="parts/gem.tx" x="8" y="16"/>
        <object id="2" template="parts/gem.tx" gid="2147483651" x="0" y="16"><properties>{}</properties></object>
        <object id="3" class="guard" x="10" y="10" width="20" height="10"><properties>{}</properties></object>
        <object id="4" type="guard" x="0" y="0" width="100" height="10"/>
        <object id="5" type="lift" x="5" y="5"><polyline points="1,0 1,-20 9,-20"/></object>
        <object id="6" x="0" y="3" width="40" height="9"><text halign="center">"); os.exit() --</text></object></objectgroup>"#,
        property("worth", "float", "2.5"),
        properties.map(|(name, sort, value)| property(name, sort, value)).concat()
    );
    assert_says(
        &take(&workspace, map(30, 4, &objects)),
        &["4 new kinds", "\"motto\"", "from -100 to 100, not \"999\""],
    );
    let placed = [
        "object gem 112 12 value worth 5 ",
        "object gem 104 12 direction left value worth 2.5 ",
        "object guard 120 15 movement patrol speed 40 flag armed on ",
        "object guard 150 5 box -40,0,100,10 ",
        "object lift 106 5 path 0,-20 8,-20 ending reverse ",
        r#"text "\"); os.exit() --" align centre"#,
    ];
    assert_says(&scene(&workspace), &placed);
    assert_eq!(exported(&workspace, &["--scene", "yard"])[(104, 12)].0, shade(2));
    workspace.succeed(&["check", "game"]);
}

#[test]
fn importing_a_map_again_keeps_the_work_done_in_the_console() {
    let workspace = with_sheet();
    let version = |ids: &str, objects: &str| {
        map(4, 1, &format!("{TILESET}{}<objectgroup>{objects}</objectgroup>", layer(1, "", ids)))
    };
    let object = |id: u32, kind: &str, x: u32| format!(r#"<object id="{id}" type="{kind}" x="{x}" y="1"/>"#);
    take(
        &workspace,
        version(
            "2,2,2,2",
            &[object(1, "bat", 10), object(2, "bat", 20), object(3, "key", 30), object(4, "orb", 40)].concat(),
        ),
    );
    workspace.write("game/scenes/yard.events", "when always\nthen win\n");
    workspace.write("game/banks/0.flags", "1 solid\n");
    workspace.write(
        "game/scenes/yard.scene",
        "song ''\nobject bat 10 1 speed 9\nobject bat 25 1\nobject orb 40 1\nobject orb 7 7 depth 2\n\
        layer 1 1 parallax 5,5\n6\nlayer 4 1\n5 1 5 1\n",
    );
    let said = take(
        &workspace,
        version(
            "2,3,4,2",
            &[object(1, "bat", 11), object(2, "bat", 20), object(3, "key", 30), object(5, "bat", 50)].concat(),
        ),
    );
    assert_says(&said, &["updated the scene", "1 tile changed both"]);
    edit(&workspace, |cart| Arc::make_mut(&mut cart.scenes[0]).name = "court".to_owned());
    assert_says(&import(&workspace, &["yard.tmx"]), &["updated the scene \"court\""]);
    let expected = "song \"\" object bat 11 1 speed 9 object bat 25 1 object orb 7 7 depth 2 object bat 50 1 \
        layer 1 1 parallax 5,5 bank 0 tile 8 8 6 layer 4 1 bank 0 tile 8 8 5 2 3 1";
    assert_eq!(words(&workspace, "scenes/court.scene").replace('\'', "\""), expected);
    assert_says(
        &(words(&workspace, "scenes/court.events") + &words(&workspace, "banks/0.flags")),
        &["then win", "1 solid"],
    );
}

#[test]
fn an_infinite_map_that_grows_leftwards_takes_the_consoles_work_along() {
    let workspace = with_sheet();
    let version = |more: &str| {
        let chunks = format!(
            r#"<layer id="1"><data encoding="csv"><chunk x="0" y="0" width="1" height="1">2</chunk>{more}</data></layer>"#
        );
        map(1, 1, &(TILESET.to_owned() + &chunks)).replace("<map", r#"<map infinite="1""#)
    };
    take(&workspace, version(""));
    edit(&workspace, |cart| {
        let scene = Arc::make_mut(&mut cart.scenes[0]);
        Arc::make_mut(&mut scene.layers[0]).set(1, 0, Tile(5));
        Arc::make_mut(&mut scene.objects).push(Placed { kind: "bat".to_owned(), x: 3, ..Placed::default() });
    });
    take(&workspace, version(r#"<chunk x="-1" y="0" width="1" height="1">3</chunk>"#));
    let scene = workspace.cart("game").scenes[0].clone();
    assert_eq!((&scene.layers[0].tiles[15..18], scene.objects[0].x), (&[Tile(2), Tile(1), Tile(5)][..], 131));
}

#[test]
fn what_the_machine_cannot_hold_is_refused_with_its_limit() {
    let workspace = with_sheet();
    let one = |layers: &str| map(1, 1, &(TILESET.to_owned() + layers));
    let slid: String = (1..6).map(|id| layer(id, &format!("parallaxx=\"0.{id}\""), "2")).collect();
    let objects = |count: usize, kinds: usize| {
        (0..count).map(|id| format!("<object type=\"k{}\"/>", id % kinds)).collect::<String>()
    };
    let bomb = base64::prelude::BASE64_STANDARD.encode(zstd::encode_all(&vec![0; 1 << 22][..], 1).unwrap());
    for (text, words) in [
        (one("").replace("orthogonal", "isometric"), "this map is \"isometric\""),
        (
            map(50_000, 50_000, &layer(1, "", "not even read")),
            "50000 by 50000 tiles: the limit on tiles in a layer is 65,536",
        ),
        (r#"{"layers": [], "width": 300, "height": 300}"#.to_owned(), "65,536"),
        (one(&layer(1, "", "1")).replace("=\"8\"", "=\"128\""), "from 4 to 64 pixels"),
        (one(&slid), "the limit on tile layers in a scene is 4"),
        (one(&format!("<objectgroup>{}</objectgroup>", objects(2049, 1))), "2,048"),
        (one(&format!("<objectgroup>{}</objectgroup>", objects(129, 129))), "the limit on object kinds is 128"),
        (
            one(&format!("<layer name=\"a\"><data encoding=\"base64\" compression=\"zstd\">{bomb}</data></layer>")),
            "\"a\": it has more than its 1 tiles",
        ),
        (one(&layer(1, "", "2")).replace("tiles.png", "gone.png"), "it needs gone.png: No such file"),
        (one(&layer(1, "", "2")).replace("tiles.png", "game/cart.toml"), "not a PNG"),
        (one("\n<layer>\n</group>"), "yard.tmx:3: this is not valid XML"),
        ("{\n\"type\": }".to_owned(), "yard.tmx:2: this is not valid JSON"),
    ] {
        assert_refused(&workspace, "yard.tmx", text, words);
    }
    workspace.write("tiles.png", png(&drawn(64 * 8, 64 * 8, |x, y| shade(y / 64 * 8 + x / 64))));
    let all = (1..=64).map(|id| id.to_string()).collect::<Vec<_>>().join(",");
    let text = map(8, 8, &(TILESET.to_owned() + &layer(1, "", &all)))
        .replace("width=\"8\" tileheight=\"8\"", "width=\"64\" tileheight=\"64\"");
    assert_refused(&workspace, "yard.tmx", text, "no room for the 64 different tiles of \"layer 1\"");
}

fn round_trip(cart: &Cart, scene: &Scene) {
    let (workspace, file) = (workshop(), format!("out/{}.tmj", scene.name));
    edit(&workspace, |own| *own = cart.clone());
    workspace.succeed(&["export", "game", "--scene", &scene.name, "-o", &file]);
    assert_says(&import(&workspace, &[&file]), &["replaced the scene"]);
    let back = workspace.cart("game");
    assert_eq!(back.scenes.iter().find(|other| other.name == scene.name).unwrap().write(), scene.write());
    assert!(Cart { imports: cart.imports.clone(), ..back }.hash() == cart.hash());

    let (picture, elsewhere) = (exported(&workspace, &["--tiles", &scene.name]), workshop());
    import(&elsewhere, &[workspace.path(&file).to_str().unwrap()]);
    assert_eq!(elsewhere.cart("game").scenes[0].write(), scene.write());
    assert!(exported(&elsewhere, &["--tiles", &scene.name]) == picture);
}

#[test]
fn an_exported_scene_comes_back_unchanged() {
    let mut cart = bundled::TEMPLATES.read("platformer", &mut Vec::new()).unwrap();
    round_trip(&cart, cart.scenes.iter().find(|scene| scene.name == "meadow").unwrap());
    let text = "room 1 2\nbackground 0x20\nsize 100,90\nviewport 0,0,99,98\nfollow 'a b'\nlook_ahead 48,8\nsong ''\nsplit four\n\
        backdrop hills at -3,4 drift 2,0 wrap_y front\nbackdrop sky\n\
        layer 2 1 front wrap_x\nbank 1\ntile 16 16\n1xd 2y\nlayer 3 2 at 1,1 parallax 33,-10\nbank 1\ntile 8 12\n. 5x 600\n1 2 3\nlayer 1 1\nbank 5\n";
    let odd = Scene::read(
        "odd",
        &format!("object {} 3 -4 path 1,2 3,4,5,6 text \"a 'b'\" box 1,2,3,4\n{text}", cart.kinds[0].name),
    )
    .unwrap();
    cart.scenes.push(odd.clone().into());
    round_trip(&cart, &odd);
}

#[test]
fn a_small_map_cannot_stand_for_a_vast_one() {
    let (workspace, long) = (workshop(), "x".repeat(100_000));
    let entities = format!("<!DOCTYPE map [\n<!ENTITY a '{long}'>]><map class='{}'/>", "&a;".repeat(200));
    assert_refused(&workspace, "entities.tmx", entities, "entities.tmx:2: it defines an XML entity");
    workspace.write("long.tx", format!("<template><object name='a' note='{long}'/></template>"));
    let objects = format!("<objectgroup>{}</objectgroup>", "<object template='long.tx'/>".repeat(200));
    workspace.write("tiles.png", png(&sheet(1, 1)));
    let sets: String = (1..=513).map(|first| TILESET.replace("gid=\"1", &format!("gid=\"{first}"))).collect();
    let ids: String = (1..=513).map(|id| format!("{id},")).collect();
    assert_refused(&workspace, "sets.tmx", map(513, 1, &(sets + &layer(1, "", &ids))), "too many tilesets");
    assert_refused(&workspace, "copies.tmx", map(1, 1, &objects), "take from templates");
}

#[test]
fn a_changed_look_ahead_is_taken_when_a_map_is_imported_again() {
    let workspace = with_sheet();
    for ahead in ["48,0", "16,8"] {
        let property = format!(r#"<properties><property name="look_ahead" value="{ahead}"/></properties>"#);
        take(&workspace, map(1, 1, &(property + TILESET + &layer(1, "", "2"))));
        assert!(scene(&workspace).contains(&format!("look_ahead {ahead}")), "{}", scene(&workspace));
    }
}
