//! The text forms of kinds, scenes and events lose nothing, and refuse what is wrong by file and line.

use proptest::prelude::*;
use railcart::cart::events::Expression;
use railcart::cart::property::{Property, Range};
use railcart::cart::{Setting, file, folder};
use railcart::host::carts;

use crate::games::{game, play, try_game};
use crate::seeded::seeded;
use crate::workspace::fixture;

fn files() -> folder::Files {
    let cart = carts::open(&fixture("version-1/stage")).unwrap().cart;
    folder::changes(&cart, &folder::Files::new()).unwrap().write
}

#[test]
fn version_1_games_keep_their_hash() {
    let hash = folder::read(&files(), &mut Vec::new()).unwrap().hash();
    assert_eq!(hash.to_string(), "a40edee6d66100545169bc6b7fe67bff0cff837acdd06f88939cc76a3459f4c1");
}

#[test]
fn version_3_carts_still_open_and_play() {
    for name in ["version-3/packed.cart", "version-3/folder"] {
        let cart = carts::open(&fixture(name)).unwrap().cart;
        assert_eq!(cart.hash().to_string(), "53307f9fd5aeb3a48f4279b0dc099b7573b68f1e6725cb8457a5ecec63ca29c3");
        assert_eq!(play(cart, "0 hold right", 200), ["bat", "rat", "cave2"]);
    }
}

#[test]
fn only_a_cart_that_needs_format_3_is_written_in_it() {
    for (name, text, version) in [
        ("cart.events", "when score = 1\nand score = 2\nthen go to a\nand trace timer()", 1),
        ("cart.events", "when score = 1\nor score = 2", 3),
        ("cart.events", "when always\nthen go to the scene called score", 3),
        ("scenes/a.events", "when always\nthen trace (1 .. scene())", 3),
        ("scenes/a.events", "when always\nthen look ahead by 1 1", 3),
        ("scenes/a.scene", "look_ahead 0,1", 3),
        ("kinds.txt", "kind a\nfamily b", 3),
    ] {
        let cart = game(&[("scenes/a.scene", ""), (name, text)]);
        let bytes = file::write(&cart).unwrap();
        assert_eq!((bytes[8], file::read(&bytes[..]).unwrap()), (version, cart), "{text}");
    }
}

#[test]
fn mistakes_and_limits_name_their_file_and_line() {
    let many =
        |line: &str, count: usize| (0..count).map(|index| line.replace('@', &index.to_string())).collect::<String>();
    for (name, text, message) in [
        (
            "kinds.txt",
            "kind a\nsped 3".to_owned(),
            "2: \"sped\" is not a setting that can go here. Did you mean \"speed\"?",
        ),
        ("kinds.txt", "kind a\nspeed 101".to_owned(), "2: speed is a number from 0 to 100, not \"101\""),
        ("kinds.txt", many("kind k@\n", 129), "129: one too many: the limit on object kinds is 128"),
        ("globals.txt", many("value v@\n", 33), "33: one too many: the limit on global values is 32"),
        (
            "scenes/a.scene",
            many("object a @ 0\n", 2049),
            "2049: one too many: the limit on objects placed in a scene is 2,048",
        ),
        ("cart.events", many("when always\n", 513), "513: one too many: the limit on events for the whole cart is 512"),
        ("cart.events", "when always\nthen say \"open".to_owned(), "2: a quote is not closed in \"\\\"open\""),
        (
            "cart.events",
            format!("when {} = 1", "(".repeat(99) + &")".repeat(99)),
            "1: one too many: the limit on terms in an event's sum is 32",
        ),
    ] {
        assert_eq!(try_game(&[(name, &text)]).unwrap_err().to_string(), format!("{name}:{message}"));
    }
}

#[test]
fn keywords_may_be_in_any_case() {
    let plain =
        game(&[("kinds.txt", "kind a\nmovement ball"), ("cart.events", "when not a is moving\nthen destroy a")]);
    let loud = game(&[
        ("kinds.txt", "KIND a\r\n\tMovement BALL  # yes"),
        ("cart.events", "\u{feff}When NOT a Is Moving \r\nTHEN Destroy a"),
    ]);
    assert_eq!(plain, loud);
}

fn sum() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        "[0-9]{1,3}(\\.[0-9])?",
        "[a-c]{1,2}(\\.[x-z])?",
        "'(on|a b|#)'",
        "\"[a #(']{0,3}\"",
        "on|count\\(a\\)"
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            (inner.clone(), "[-+*/%]|//|\\.\\.", inner.clone()).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
            ("-|abs|", inner).prop_map(|(before, sum)| format!("{before}({sum})")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(200, 4))]

    #[test]
    fn any_sum_reads_back(text in sum()) {
        let sum = Expression::read(&text).unwrap();
        prop_assert_eq!(Expression::read(&sum.to_string()).unwrap(), sum);
    }

    #[test]
    fn any_setting_reads_back(numbers: [i16; 8], text in "(?s).{0,8}") {
        for &property in Property::ALL {
            let (range, numbers) = (property.range(), numbers.map(i32::from));
            let mut setting = match range {
                Range::Name | Range::Text => Setting::Text(text.clone()),
                Range::Numbers(count, ..) => Setting::Numbers(numbers[..count].to_vec()),
                Range::Path => Setting::Numbers(numbers.to_vec()),
                _ => Setting::Number(numbers[0] % 300),
            };
            range.clamp(&mut setting);
            prop_assert_eq!(Setting::read(property, &range.write(&setting)).unwrap(), setting);
        }
    }

    #[test]
    fn a_mistyped_game_is_refused_by_name_or_kept_whole(which: prop::sample::Index, at: prop::sample::Index, typed in "[-0-9a \"'(),.#\n]{1,2}") {
        let mut files = files();
        files.retain(|name, _| !name.ends_with(".png"));
        let count = files.len();
        let bytes = files.values_mut().nth(which.index(count)).unwrap();
        let at = at.index(bytes.len());
        bytes.splice(at..at, typed.bytes());
        match folder::read(&files, &mut Vec::new()) {
            Ok(cart) => prop_assert_eq!(file::read(&file::write(&cart).unwrap()[..]).unwrap(), cart),
            Err(error) => prop_assert!(files.contains_key(error.file.as_ref().unwrap()), "{error}"),
        }
    }
}
