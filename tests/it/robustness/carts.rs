//! Damaged carts in each form. Whatever opens is checked, written back, played, exported and edited.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use railcart::cart::folder::{self, Files};
use railcart::cart::{Cart, CartId, file};
use railcart::console::{Boot, Machine};
use railcart::editor::{Desk, Workbench};
use railcart::host::check;
use railcart::import::export::{Part, export};
use railcart::media::Stretch;
use railcart::share::collection::Inputs;
use railcart::share::{chain, picture, program};

use super::mutate::{self, files_of};
use super::{Verdict, campaign, keep};
use crate::editing::{self, IdleDesk, desk_in, tap};
use crate::hostile_carts::{forge_sections, section};
use crate::lua::dice::Dice;
use crate::monkey::Monkey;
use crate::workspace::{Workspace, fixture, repository, stored};

/// A small cart with something of every sort in it, itself as a part included.
pub fn sampler() -> Files {
    let folders = ["version-1/folder", "version-1/sound", "version-1/stage", "version-2/folder"];
    let mut files: Files = folders.into_iter().flat_map(|name| files_of(fixture(name))).collect();
    files.insert("pictures/stars.png".to_owned(), files["label.png"].clone());
    let code = "function _update()
        if frame() == 0 then film('Clip', { loop = true }) music(1) sfx(3) sfx('chirp') end
        if frame() == 2 then film('old') next_scene() end
        if frame() == 5 and list_parts()[1] then enter_part(list_parts()[1].name) end
      end";
    files.insert("main.lua".to_owned(), code.into());
    let part = files_of(fixture("version-2/folder"));
    files.extend(part.into_iter().map(|(name, bytes)| (format!("parts/car.part/{name}"), bytes)));
    files
}

pub fn read(files: &Files) -> Cart {
    folder::read(files, &mut Vec::new()).unwrap_or_else(|error| panic!("{error}"))
}

/// Every cart of ours, the small ones most often.
fn originals() -> Vec<Files> {
    let folders = ["carts", "bios/templates", "bios/chain"].map(|top| repository().join(top).read_dir().unwrap());
    let mut folders: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let large = folders.iter().filter(|path| path.is_dir()).map(files_of);
    let small = [sampler(), files_of(fixture("rules")), files_of(fixture("version-1/stage"))];
    large.chain(small.iter().cycle().take(15).cloned()).collect()
}

/// Everything that is done with a cart that has opened.
pub struct Trial {
    desk: Rc<dyn Desk>,
    _workspace: Workspace,
}

impl Trial {
    pub fn new() -> Trial {
        let workspace = Workspace::new();
        Trial { desk: Rc::new(IdleDesk(desk_in(&workspace))), _workspace: workspace }
    }

    pub fn of(&self, dice: &mut Dice, cart: Cart) -> Verdict {
        let cart = Arc::new(cart);
        play(dice, &mut Machine::new(cart.clone(), Boot::default()), 12);
        match dice.below(8) {
            0 | 1 => assert_is_written_back_whole(dice, &cart),
            2 => {
                check::examine(&cart, Path::new("case"));
                Inputs::of(&cart);
            }
            3 => export_something(dice, &cart),
            _ => self.edit(dice, cart),
        }
        Verdict::Taken
    }

    fn edit(&self, dice: &mut Dice, cart: Arc<Cart>) {
        let mut workbench = Workbench::new(cart, None, None, self.desk.clone());
        let mut maker = editing::Monkey::new(dice.below(usize::MAX) as u64);
        for tab in 0..10 {
            ["escape", &format!("ctrl+{tab}")].into_iter().for_each(|keys| tap(&mut workbench, keys));
            workbench.paint();
            if dice.one_in(4) {
                (0..20).for_each(|_| drop(workbench.step(maker.next())));
                workbench.paint();
            }
        }
    }
}

/// The cart may stop with an error, but nothing worse.
pub fn play(dice: &mut Dice, machine: &mut Machine, steps: usize) {
    let mut player = Monkey::new(dice.below(usize::MAX) as u64);
    for _ in 0..steps {
        if machine.step(&player.input()).is_err() || machine.unfinished_steps() > 2 {
            return;
        }
    }
}

/// As when a maker changes a cart while it runs.
pub fn play_on_as(dice: &mut Dice, machine: &Machine, edited: Arc<Cart>) {
    if machine.error().is_none()
        && !machine.is_mid_frame()
        && let Ok((mut machine, _)) = machine.reloaded(&edited)
    {
        play(dice, &mut machine, 4);
    }
}

/// Damaged media come to light only here, so writing may be refused. What is written must open as the same cart.
fn assert_is_written_back_whole(dice: &mut Dice, cart: &Cart) {
    let reopened = match dice.one_in(2) {
        true => file::write(cart).map(|bytes| file::read(&bytes[..])),
        false => folder::changes(cart, &Files::new()).map(|changes| folder::read(&changes.write, &mut Vec::new())),
    };
    if let (Ok(reopened), Ok(())) = (reopened, file::check_media(cart)) {
        let reopened = reopened.unwrap_or_else(|error| panic!("it was written, but does not open: {error}"));
        assert!(reopened.scenes == cart.scenes && reopened.kinds == cart.kinds && reopened.events == cart.events);
        assert!(reopened.about == cart.about && reopened.globals == cart.globals && reopened.sounds == cart.sounds);
    }
}

fn export_something(dice: &mut Dice, cart: &Cart) {
    let scene = cart.scenes.get(dice.below(cart.scenes.len() + 1)).map_or("main", |scene| &scene.name).to_owned();
    let parts = [
        Part::Map(scene.clone()),
        Part::Scene { name: scene, is_bare: dice.one_in(2) },
        Part::Bank(dice.below(3)),
        Part::Effect(dice.below(4).to_string()),
    ];
    drop(export(cart, dice.pick(&parts), "case"));
}

fn ending(name: &str) -> &str {
    name.rsplit_once(if name.ends_with(".txt") { '/' } else { '.' }).map_or(name, |(_, ending)| ending)
}

/// Changes one file. Each sort of file is as likely as another, however many of it there are.
fn damage(dice: &mut Dice, files: &mut Files, donors: &[Files]) {
    let mut endings: Vec<&str> = files.keys().filter(|name| folder::owns(name)).map(|name| ending(name)).collect();
    endings.sort_unstable();
    endings.dedup();
    endings.extend(["kinds.txt", "scene", "events"].into_iter().filter(|it| endings.contains(it)).collect::<Vec<_>>());
    let wanted = *dice.pick(&endings);
    let name = dice.pick(&files.keys().filter(|name| ending(name) == wanted).collect::<Vec<_>>()).to_string();
    let alike: Vec<_> = donors.iter().flatten().filter(|(other, _)| ending(other) == wanted).collect();
    let (old, donor) = (&files[&name], dice.pick(&alike).1);
    let new = match str::from_utf8(old) {
        Ok(old) if matches!(wanted, "kinds.txt" | "scene") && dice.one_in(2) => with_settings(dice, old).into(),
        _ => mutate::file(dice, old, donor),
    };
    files.insert(name, new);
}

/// Gives kinds and objects mixtures of settings that nobody would choose.
fn with_settings(dice: &mut Dice, text: &str) -> String {
    let is_object = |line: &&str| line.starts_with("kind ") || line.starts_with("object ");
    let named = text.lines().filter(is_object).filter_map(|line| line.split(' ').nth(1));
    let names: Vec<String> = named.chain(["Clip", "score"]).map(|name| name.replace(['\'', '"'], "")).collect();
    let mut changed = String::new();
    for line in text.lines() {
        changed += line;
        for _ in 0..if is_object(&line) { dice.below(6) } else { 0 } {
            let (name, value) = dice.setting(&names);
            changed += &format!("{}{name} {value}", if line.starts_with("kind") { '\n' } else { ' ' });
        }
        changed.push('\n');
    }
    changed
}

#[test]
fn folders() {
    campaign(60, || {
        let (originals, trial) = (originals(), Trial::new());
        move |dice| {
            let which = dice.below(originals.len());
            let mut files = originals[which].clone();
            damage(dice, &mut files, &originals);
            files.iter().for_each(|(name, bytes)| keep(name, bytes));
            let Ok(cart) = folder::read(&files, &mut Vec::new()) else { return Verdict::Refused };
            if dice.one_in(4) {
                let mut machine = Machine::new(read(&originals[which]).into(), Boot::default());
                play(dice, &mut machine, 4);
                play_on_as(dice, &machine, Arc::new(cart.clone()));
            }
            trial.of(dice, cart)
        }
    });
}

/// A cart file or a file of saved data, taken apart.
struct Container {
    magic: Vec<u8>,
    sections: Vec<(String, Vec<u8>)>,
    /// The media, and then the parts.
    tail: Vec<u8>,
}

impl Container {
    fn open(bytes: &[u8]) -> Container {
        type Row = (String, u32, u32, [u8; 16]);
        let (table, rest): (Vec<Row>, _) = postcard::take_from_bytes(&bytes[12..]).unwrap();
        let mut rest = &rest[16..];
        let unpack =
            |(name, stored, ..): Row| (name, zstd::decode_all(rest.split_off(..stored as usize).unwrap()).unwrap());
        Container { magic: bytes[..8].to_vec(), sections: table.into_iter().map(unpack).collect(), tail: rest.to_vec() }
    }

    fn seal(&self) -> Vec<u8> {
        let sections: Vec<_> = self.sections.iter().map(|(name, plain)| section(name, plain)).collect();
        [forge_sections(&self.magic, 1, &sections), self.tail.clone()].concat()
    }

    fn section(&mut self, wanted: &str) -> Option<&mut Vec<u8>> {
        self.sections.iter_mut().find(|(name, _)| name == wanted).map(|(_, plain)| plain)
    }

    /// The last part is damaged, and listed as it now is.
    fn damage_part(&mut self, dice: &mut Dice) -> Option<()> {
        let mut list: Vec<(String, [u8; 32], [u8; 32], u32)> = postcard::from_bytes(self.section("parts")?).ok()?;
        let (_, _, hash, size) = list.last_mut()?;
        let part = damage_container(dice, &self.tail.split_off(self.tail.len() - *size as usize));
        (*hash, *size) = (blake3::hash(&part).into(), part.len() as u32);
        self.tail.extend(part);
        *self.section("parts")? = postcard::to_stdvec(&list).unwrap();
        Some(())
    }

    /// If the media start with a film, its table of frames is damaged and its hash put right.
    fn damage_film(&mut self, dice: &mut Dice) -> Option<()> {
        type Table = (u64, u64, Vec<(u64, u64, u64, [u8; 32])>);
        let hash = |(width, height, blocks): &Table| {
            let number = |number: &u64| (*number as u32).to_le_bytes().to_vec();
            let blocks = blocks.iter().flat_map(|(frames, _, _, hash)| [number(frames), hash.to_vec()]);
            blake3::hash(&[number(width), number(height)].into_iter().chain(blocks).collect::<Vec<_>>().concat())
        };
        let (old, blocks): (Table, _) = postcard::take_from_bytes(self.tail.get(4..)?).ok()?;
        let table = mutate::bytes(dice, &postcard::to_stdvec(&old).unwrap());
        let new: Table = postcard::from_bytes(&table).ok()?;
        let tail = [&(table.len() as u32).to_le_bytes(), &table[..], blocks].concat();
        let content = self.section("content")?;
        let at = memchr::memmem::find(content, hash(&old).as_bytes())?;
        content[at..at + 32].copy_from_slice(hash(&new).as_bytes());
        self.tail = tail;
        Some(())
    }
}

/// Damage behind the checksums and the compression.
pub fn damage_container(dice: &mut Dice, bytes: &[u8]) -> Vec<u8> {
    let mut container = Container::open(bytes);
    match dice.below(8) {
        0 | 1 if container.damage_part(dice).is_some() => {}
        0..=3 if container.damage_film(dice).is_some() => {}
        4 if !container.tail.is_empty() => container.tail = mutate::bytes(dice, &container.tail),
        _ => {
            let at = dice.below(container.sections.len());
            let plain = &mut container.sections[at].1;
            *plain = mutate::file(dice, plain, plain);
        }
    }
    container.seal()
}

/// A stand-alone game is all cart but for its header and its trailer.
fn damage_ends(dice: &mut Dice, game: &[u8]) -> Vec<u8> {
    let (head, rest) = game.split_at(200);
    let (middle, tail) = rest.split_at(rest.len() - 16);
    match dice.below(3) {
        0 => [&mutate::bytes(dice, head), middle, tail].concat(),
        1 => [head, middle, &mutate::bytes(dice, &tail[..8]), &tail[8..]].concat(),
        _ => [head, middle, &(dice.below(game.len() + 20) as u64).to_le_bytes(), &tail[8..]].concat(),
    }
}

#[test]
fn cars_and_their_templates() {
    campaign(30, || {
        let [car, train] = ["car", "train"].map(|name| files_of(repository().join("bios/chain").join(name)));
        let (donors, train, trial) = (originals(), read(&train), Trial::new());
        move |dice| {
            let mut damaged = |files: &Files| {
                let mut files = files.clone();
                (0..dice.below(2)).for_each(|_| damage(dice, &mut files, &donors));
                (folder::read(&files, &mut Vec::new()), files)
            };
            let (Ok(template), files) = damaged(&car) else { return Verdict::Refused };
            let Ok(car) = damaged(&files).0.and_then(|car| chain::new_car(&car, "Case", CartId(1))) else {
                return Verdict::Refused;
            };
            if chain::check_template(&template).is_err() || !chain::faults(&car, &template).is_empty() {
                return Verdict::Refused;
            }
            let title = String::from_utf8_lossy(&mutate::bytes(dice, "Night train \"é\"".as_bytes())).into_owned();
            let cars = ["a", "b"].map(|name| railcart::cart::Part::new(name, &car)).into_iter().collect();
            let wreck = Result::and_then(cars, |cars| chain::join(train.clone(), &template, cars, &title));
            wreck.map_or(Verdict::Refused, |wreck| trial.of(dice, wreck))
        }
    });
}

#[test]
fn cart_files_pictures_and_programs() {
    campaign(100, || {
        let fixtures = ["version-1/packed.cart", "version-1/sound.cart", "version-2/packed.cart"];
        let (sampler, trial) = (read(&sampler()), Trial::new());
        let packed = file::write(&sampler).unwrap();
        let bare = [
            &b"MZ"[..],
            &[0; 0x3a],
            &[0x40, 0, 0, 0],
            b"PE\0\0",
            &[0; 0x60],
            b"Railcart starts carts of format \xff\0",
        ];
        let game = program::write(bare.concat(), &packed, 1).unwrap();
        let (picture, mut originals) = (picture::write(&sampler, &packed).unwrap(), vec![packed; 2]);
        originals.extend(fixtures.map(stored));
        move |dice| {
            let original = dice.pick(&originals);
            let bytes = match dice.below(8) {
                0 => mutate::bytes(dice, &picture),
                1 => damage_ends(dice, &game),
                _ => damage_container(dice, original),
            };
            keep("case.cart", &bytes);
            drop(program::write(bytes.clone(), original, 1));
            let inside = picture::locate(&bytes).transpose().or_else(|| program::locate(&bytes).transpose());
            let Ok(place) = inside.transpose() else { return Verdict::Refused };
            let place = place.unwrap_or(0..bytes.len() as u64);
            let opened = file::open(Arc::new(Stretch(Arc::new(bytes), place)));
            opened.map_or(Verdict::Refused, |cart| trial.of(dice, cart))
        }
    });
}
