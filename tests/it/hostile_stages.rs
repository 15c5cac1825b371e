//! Carts that try to take memory or time outside Lua, where its limit and its cycles do not reach by themselves.

use std::sync::Arc;

use railcart::cart::{Cart, Part, parts};
use railcart::console::{Boot, Input, Machine, Playback, Script, Timeline};
use railcart::limits::{RESHAPED_FRAMES, TRAVELLERS};

use crate::games::{game, one_scene, play, play_on};
use crate::running::{boot, cart, failure, run_cart};

/// What the first frame costs beyond the same cart with no code.
fn cycles_of(files: &[(&str, &str)], code: &str) -> u64 {
    let cycles = |code| run_cart(game(&[files, &[("main.lua", code)]].concat())).meters().start_cycles;
    cycles(code) - cycles("")
}

fn with_part(cart: Cart, part: &Cart) -> Cart {
    Cart { parts: parts::arrange(vec![Part::new("car", part).unwrap()]).unwrap(), ..cart }
}

#[test]
fn travellers_do_not_pile_up_from_scene_to_scene() {
    let [first, second] = ["a", "b"].map(|kind| format!("object {kind} 0 0\n").repeat(1500));
    let code = "next_scene() next_scene() trace(count_of('a') + count_of('b'))";
    let kinds = "kind a\ntravels on\nkind b\ntravels on";
    let scenes = [("scenes/1.scene", &*first), ("scenes/2.scene", &second), ("scenes/3.scene", "")];
    let lines = play(game(&[&scenes[..], &[("kinds.txt", kinds), ("main.lua", code)]].concat()), "", 1);
    assert!(lines.contains(&TRAVELLERS.to_string()), "{lines:?}");
    assert!(lines.iter().any(|line| line.contains("some objects were left behind: the limit on")), "{lines:?}");
}

#[test]
fn objects_cannot_each_have_a_copy_of_much_art() {
    let kinds = format!("kind a\nsize 1,1\nanimation idle\nframes {}", "1 ".repeat(512));
    let code = "trace(count_of('a'), count_of('a', 'hold', 3)) function _update() end";
    let lines = play(one_scene(&kinds, &"object a 0 0 hold 3\n".repeat(200), "", code), "", 1);
    assert!(lines.contains(&format!("200 {}", RESHAPED_FRAMES / 512)), "{lines:?}");
    assert!(lines.iter().any(|line| line.contains("an object kept the art that it had")), "{lines:?}");
}

#[test]
fn scenes_remember_only_so_much() {
    let scene = "object a 0 0\n".repeat(2000);
    let names: Vec<String> = (0..20).map(|number| format!("scenes/{number}.scene")).collect();
    let code = "local long = ('x'):rep(2000)
        for _ = 1, 20 do for object in all_of('a') do object.text = long end next_scene() end";
    let mut files = vec![("kinds.txt", "kind a\nremember all"), ("main.lua", code)];
    files.extend(names.iter().map(|name| (&**name, &*scene)));
    let lines = play(game(&files), "", 1);
    assert!(lines.iter().any(|line| line.contains("forgotten: the limit on what scenes remember")), "{lines:?}");
}

#[test]
fn a_forged_saved_game_is_no_larger_than_a_real_one() {
    // A string has no field of that name, until the cart gives strings one.
    let code = "save_data('railcart.game 1', 'x') string.stage = '\\1' .. ('\\0'):rep(100000) load_game()";
    assert!(failure(cart(code)).message.ends_with("the saved game is damaged"));
}

#[test]
fn a_saved_game_outlives_the_place_that_an_object_came_from() {
    let version = |objects: &str, code: &str| {
        let scenes = [("scenes/1.scene", objects), ("scenes/2.scene", "")];
        game(&[&scenes[..], &[("kinds.txt", "kind a\nremember all"), ("main.lua", code)]].concat())
    };
    let saving = "all_of('a')[3].travels = true next_scene() next_scene()
        for object in all_of('a') do object.travels = false end next_scene() save_game()";
    let saved_data = run_cart(version(&"object a 0 0\n".repeat(3), saving)).saved_data().to_vec();
    let loading = "load_game() function _update() if frame() < 3 then next_scene() else trace(count_of('a')) end end";
    let mut machine = Machine::new(version("", loading).into(), Boot { saved_data, ..Boot::default() });
    assert_eq!(play_on(&mut machine, "", 4), ["1"]);
}

#[test]
fn a_name_that_is_sought_in_vain_is_charged_for_every_name_tried() {
    let kinds: String = (0..100).map(|number| format!("kind k{number}\n")).collect();
    let names: Vec<String> = (0..100).map(|number| format!("scenes/É{number}.scene")).collect();
    let mut files = vec![("kinds.txt", &*kinds)];
    files.extend(names.iter().map(|name| (&**name, "")));
    for call in ["spawn, 'k'", "scene, 'x'", "events, 'x', print", "visited, 'é99'"] {
        assert!(cycles_of(&files, &format!("pcall({call})")) > 20_000, "{call}");
    }
    assert!(cycles_of(&files, "visited('É99')") < 5000);
}

#[test]
fn entering_a_part_is_charged_by_its_size() {
    let large = cart(&"-- A comment.\n".repeat(30_000));
    assert!(run_cart(with_part(cart("enter_part('car')"), &large)).meters().start_cycles > 400_000);
}

#[test]
fn rewinding_counts_what_the_stage_and_a_waiting_cart_hold() {
    let kept = |cart: Cart| {
        let mut timeline = Timeline::new(Arc::new(cart), Boot::default().into());
        (0..40).for_each(|_| _ = timeline.step(&Input::default()).unwrap());
        timeline.bytes()
    };
    let scene = |code| one_scene("", &"layer 256 256\n".repeat(4), "", code);
    let painting = "function _update() for layer = 0, 3 do mset(0, 0, frame(), layer) end end";
    assert!(kept(scene(painting)) >= kept(scene("")) + 2 * 4 * (128 << 10));

    let visiting = |code| with_part(cart(code), &cart(""));
    let hoard = "function _update() if frame() == 5 then hoard = ('x'):rep(2 << 20) enter_part('car') end end";
    assert!(kept(visiting(hoard)) >= kept(visiting("")) + (2 << 20));
}

#[test]
fn a_script_cannot_keep_any_number_of_frames_to_go_back_to() {
    let script: String = (0..200).map(|number| format!("{} rewind 2\n", 200 + number)).collect();
    let mut playback = Playback::new(Script::parse(&script).unwrap());
    let mut machine = boot(cart("function _update() hoard = tostring(frame() % 10):rep(2 << 20) end"));
    let error = (0..300).find_map(|_| {
        let input = playback.next_frame(&mut machine);
        machine.run_frame(&input).err()
    });
    assert!(error.unwrap().message.starts_with("the script rewinds to too many frames"));
}
