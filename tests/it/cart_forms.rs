//! The file and folder forms lose nothing, and what version 1 wrote still opens.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use railcart::cart::{About, Bank, Cart, CartId, Colours, Image, Saved, Scene, Tile, TileLayer, file, folder};
use railcart::host::carts;

use crate::seeded::seeded;
use crate::workspace::{Workspace, fixture, stored};

const NAME: &str = "[b-k0-9é_][b-k0-9é_ -]{0,6}[b-k]";

fn image(highest_index: u8) -> impl Strategy<Value = Arc<Image>> {
    (1..20usize, 1..20usize).prop_flat_map(move |(width, height)| {
        vec(0..=highest_index, width * height).prop_map(move |pixels| Arc::new(Image { width, height, pixels }))
    })
}

fn bank() -> impl Strategy<Value = Arc<Bank>> {
    (vec((0..65536usize, any::<u8>()), 0..4), vec((0..Bank::TILES, any::<u8>()), 0..4)).prop_map(|(pixels, flags)| {
        let mut bank = Bank::default();
        pixels.into_iter().for_each(|(at, index)| bank.image.pixels[at] = index);
        flags.into_iter().for_each(|(tile, set)| bank.flags[tile] = set);
        Arc::new(bank)
    })
}

fn layer() -> impl Strategy<Value = Arc<TileLayer>> {
    (0..8usize, 4..=64usize, 4..=64usize, 1..7usize, 1..7usize).prop_flat_map(
        |(bank, tile_width, tile_height, columns, rows)| {
            vec(prop_oneof![Just(0), 0..0x8000u16].prop_map(Tile), columns * rows).prop_map(move |tiles| {
                Arc::new(TileLayer { bank, tile_width, tile_height, columns, rows, tiles, ..TileLayer::new(0, 0) })
            })
        },
    )
}

fn about() -> impl Strategy<Value = About> {
    (any::<Option<u128>>(), any::<[String; 5]>(), vec("(?s).{0,8}", 0..3), 1..=4u8).prop_map(
        |(id, [title, author, description, licence, controls], tags, players)| About {
            remix_of: Vec::new(),
            id: id.map(CartId),
            title,
            author,
            description,
            licence,
            tags,
            controls,
            players,
            rewind: players % 2 == 0,
        },
    )
}

fn cart() -> impl Strategy<Value = Cart> {
    let source = || "[^\r\u{feff}]{0,40}".prop_map(Arc::<str>::from);
    let code = (source(), btree_map("(lib/)?[b-k]{1,5}\\.lua", source(), 0..3)).prop_map(|(main, mut code)| {
        code.insert("main.lua".to_owned(), main);
        code
    });
    let colours = vec(any::<Option<[u8; 3]>>(), 128).prop_map(|entries| Colours(entries.try_into().unwrap()));
    let scenes = btree_map(NAME, vec(layer(), 0..=4), 0..4)
        .prop_map(|scenes| {
            scenes
                .into_iter()
                .map(|(name, layers)| Arc::new(Scene { name, layers, ..Scene::default() }))
                .collect::<Vec<_>>()
        })
        .prop_shuffle();
    let pictures = btree_map(NAME, image(255), 0..3);
    (about(), option::of(image(127)), code, colours, (0..8usize, bank()), pictures, scenes).prop_map(
        |(about, label, code, colours, (number, bank), pictures, scenes)| {
            let (about, code, colours, pictures) = (about.into(), code.into(), colours.into(), pictures.into());
            let mut cart = Cart { about, label, code, colours, pictures, scenes, ..Cart::default() };
            cart.banks[number] = bank;
            cart
        },
    )
}

fn as_folder(cart: &Cart) -> folder::Files {
    folder::changes(cart, &folder::Files::new()).unwrap().write
}

proptest! {
    #![proptest_config(seeded(96, 1))]

    #[test]
    fn any_cart_survives_both_forms(cart in cart()) {
        let packed = file::write(&cart).unwrap();
        prop_assert_eq!(&file::read(&packed[..]).unwrap(), &cart);

        let (files, mut notes) = (as_folder(&cart), Vec::new());
        let unpacked = folder::read(&files, &mut notes).unwrap();
        prop_assert_eq!(&unpacked, &cart);
        prop_assert_eq!(notes, Vec::<String>::new());
        prop_assert_eq!(file::write(&unpacked).unwrap(), packed);
        prop_assert_eq!(folder::changes(&cart, &files).unwrap(), folder::Changes::default());
    }

    #[test]
    fn saving_one_cart_over_another_leaves_only_the_new_one(old in cart(), new in cart()) {
        let mut files = as_folder(&old);
        let changes = folder::changes(&new, &files).unwrap();
        files.retain(|name, _| !changes.remove.contains(name));
        files.extend(changes.write);
        prop_assert_eq!(folder::read(&files, &mut Vec::new()).unwrap(), new);
    }

    #[test]
    fn a_folder_with_a_scrambled_file_is_read_or_refused_by_name(
        cart in cart(),
        which: prop::sample::Index,
        edits in vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9', Just(b'\n')]), 1..4),
    ) {
        let mut files = as_folder(&cart);
        let count = files.len();
        let bytes = files.values_mut().nth(which.index(count)).unwrap();
        edits.into_iter().for_each(|(at, byte)| bytes.insert(at.index(bytes.len() + 1), byte));
        match folder::read(&files, &mut Vec::new()) {
            Ok(cart) => prop_assert_eq!(file::read(&file::write(&cart).unwrap()[..]).unwrap(), cart),
            Err(error) => prop_assert!(files.contains_key(error.file.as_ref().unwrap()), "{error}"),
        }
    }

    #[test]
    fn any_saved_data_survives_its_file(origin: String, won: bool, data: Vec<u8>) {
        let saved = Saved { origin, won, data };
        prop_assert_eq!(Saved::read(&saved.write().unwrap()[..]).unwrap(), saved);
    }
}

pub fn version_1_cart() -> Cart {
    carts::open(&fixture("version-1/folder")).unwrap().cart
}

#[test]
fn version_1_carts_still_open() {
    let cart = carts::open(&fixture("version-1/packed.cart")).unwrap().cart;
    assert_eq!(cart, version_1_cart());
    assert_eq!(cart.hash().to_string(), "370dd44d23377d8513556c6cef4ea5c6a2a8ccda6147b4dbbd15a45f3c3deef7");
    assert_eq!((&*cart.about.title, cart.about.players), ("Café Siding", 2));
    assert_eq!(cart.about.id, Some(CartId(0x0123456789abcdef0123456789abcdef)));
    assert_eq!(cart.label.as_ref().map(|label| (label.width, label.get(0, 0))), Some((160, Some(0x46))));
    assert_eq!(cart.code.keys().collect::<Vec<_>>(), ["lib/sums.lua", "main.lua"]);
    assert_eq!(cart.colours.0[..3], [Some([0xff, 0x88, 0x00]), None, Some([0x12, 0x34, 0x56])]);
    assert_eq!(cart.banks[2].image.row(0)[16..21], [0x32, 128, 130, 0x10, 0]);
    assert_eq!(cart.banks[2].flags[1], 0b1001);
    assert_eq!(cart.picture("Sky").unwrap().pixels, [0x6d, 128, 0, 0x71]);
    assert_eq!(cart.scenes.iter().map(|scene| &scene.name).collect::<Vec<_>>(), ["yard", "depot"]);
    let layer = &cart.scenes[0].layers[0];
    assert_eq!((layer.bank, layer.tile_width, layer.tile_height), (2, 16, 8));
    assert_eq!(layer.tiles, [0, 1, 1 | Tile::FLIP_X, 4095 | Tile::FLIP_Y | Tile::FLIP_DIAGONAL, 0, 2].map(Tile));
}

#[test]
fn version_1_saved_data_still_opens() {
    let saved = Saved::read(&stored("version-1/game.save")[..]).unwrap();
    assert_eq!(saved, Saved { origin: "bundled:siding".to_owned(), won: true, data: vec![1, 2, 3] });
}

#[test]
fn the_hash_covers_content_and_not_the_header() {
    let cart = version_1_cart();
    assert_eq!(Cart { about: Arc::default(), label: None, ..cart.clone() }.hash(), cart.hash());
    let changes: [fn(&mut Cart); 7] = [
        |cart| drop(Arc::make_mut(&mut cart.code).insert("main.lua".into(), "".into())),
        |cart| Arc::make_mut(&mut cart.colours).0[9] = Some([0; 3]),
        |cart| Arc::make_mut(&mut cart.banks[7]).image.set(255, 255, 1),
        |cart| Arc::make_mut(&mut cart.banks[7]).flags[0] = 1,
        |cart| cart.pictures = Arc::default(),
        |cart| cart.scenes.reverse(),
        |cart| Arc::make_mut(&mut Arc::make_mut(&mut cart.scenes[0]).layers[0]).set(0, 0, Tile(9)),
    ];
    for change in changes {
        let mut changed = cart.clone();
        change(&mut changed);
        assert_ne!(changed.hash(), cart.hash());
    }
}

#[test]
fn the_header_is_read_without_the_rest() {
    let mut cart = version_1_cart();
    let long_source: String = (0..5000).map(|number| format!("{}\n", number * 7919 % 10007)).collect();
    cart.code = Arc::new(BTreeMap::from([("main.lua".to_owned(), long_source.into())]));
    let packed = file::write(&cart).unwrap();
    assert!(packed.len() > 4000);
    let header = file::read_header(&packed[..1000]).unwrap();
    assert_eq!((header.about, header.label), (cart.about, cart.label));
}

#[test]
fn a_lone_lua_file_is_the_same_cart_in_every_form() {
    let workspace = Workspace::new();
    workspace.write("My Sketch.LUA", "print('hi')\n");
    workspace.succeed(&["pack", "My Sketch.LUA", "-o", "a.cart"]);
    workspace.succeed(&["unpack", "a.cart", "-o", "folder"]);
    assert_eq!(workspace.files("folder"), ["cart.toml", "main.lua"]);
    assert_eq!(workspace.cart("folder").about.title, "My Sketch");
    assert_eq!(workspace.cart("folder").hash(), workspace.cart("My Sketch.LUA").hash());
}

#[test]
fn a_name_that_could_not_be_read_back_is_not_written() {
    for name in ["a/b", "../a", "", "nul", "what?"] {
        let cart = Cart { scenes: vec![Arc::new(Scene::blank(name))], ..Cart::default() };
        assert!(file::write(&cart).is_err() && folder::changes(&cart, &folder::Files::new()).is_err(), "{name}");
    }
}
