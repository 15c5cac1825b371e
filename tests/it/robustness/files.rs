//! Damaged copies of everything else that is read: what the console stores, scripts, indexes, films and imports.

use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railcart::cart::film::{Reel, Viewer};
use railcart::cart::{Cart, CartError, Origin, Result, Saved, folder, text};
use railcart::console::{Boot, Machine, Playback, Script};
use railcart::flic::{Rate, Reader, Writer};
use railcart::gfx::{Image, Palette};
use railcart::host::home::Home;
use railcart::import::film::{FilmOptions, Footage};
use railcart::import::{self, Options, START_BYTES, Source};
use railcart::limits::{Limit, described};
use railcart::media::Blob;
use railcart::share::collection::{Address, Card, Index, Library, Manifest, Query, site};
use railcart::shell::{Depot, Devices, News, Request, Settings, Stock};
use railcart::sound::Recording;

use super::carts::{Trial, damage_container, play, read};
use super::mutate::{self, files_of};
use super::{Verdict, campaign, keep};
use crate::lua::dice::Dice;
use crate::running::with_file;
use crate::sitting::Sitting;
use crate::workspace::{Workspace, fixture, repository, stored};

fn damaged(dice: &mut Dice, original: &[u8]) -> Vec<u8> {
    let bytes = mutate::file(dice, original, original);
    keep("case", &bytes);
    bytes
}

fn verdict<T>(outcome: Result<T>) -> Verdict {
    outcome.map_or(Verdict::Refused, |_| Verdict::Taken)
}

#[test]
fn saved_data_and_saved_games() {
    const CODE: &str = "function _update()
        if frame() == 0 then load_game() load_data() load_recording('run') first_of('hero'):echo('run') end
        if frame() == 3 then save_game() restart_scene() elseif frame() == 5 then load_game() next_scene() end
      end";
    const SAVING: &str = "function _init() first_of('hero'):record('run') give('key', 2) once_ever(1) end
      function _update()
        if frame() == 1 then spawn('crate', 9, 9).path = { { 1, 2 } } mset(2, 2, 1) scene('east', 50, 50) end
        if frame() == 4 then mset(3, 3, 2) save_game() save_recording('run') end
      end";
    campaign(150, || {
        let stage = read(&files_of(fixture("version-1/stage")));
        let mut saving = Machine::new(with_file(stage.clone(), "main.lua", SAVING).into(), Boot::default());
        crate::running::run_frames(&mut saving, 6);
        let originals = [saving.saved_data().to_vec(), stored("version-1/stage.data"), stored("saved-values-1.bin")];
        let (cart, file) = (Arc::new(with_file(stage, "main.lua", CODE)), stored("version-1/game.save"));
        move |dice| {
            if dice.one_in(8) {
                let saved = Saved::read(&damage_container(dice, &file)[..]);
                return verdict(saved.map(|saved| assert_eq!(Saved::read(&saved.write().unwrap()[..]), Ok(saved))));
            }
            let original = &originals[dice.below(5) % 3];
            let boot = Boot { saved_data: damaged(dice, original), ..Boot::default() };
            let mut machine = Machine::new(cart.clone(), boot);
            play(dice, &mut machine, 8);
            if machine.frames() > 0 { Verdict::Taken } else { Verdict::Refused }
        }
    });
}

#[test]
fn settings_and_lists_of_collections() {
    campaign(300, || {
        let manifest = std::fs::read(repository().join("bios/collection/collection.toml")).unwrap();
        let originals = [stored("version-1/settings.toml"), stored("collections-1/collections.toml"), manifest];
        move |dice| {
            let which = dice.below(originals.len());
            verdict(text::decode(&damaged(dice, &originals[which])).and_then(|text| match which {
                0 => Settings::from_toml(&text).map(|settings| {
                    settings.bindings.apply(&Devices::default());
                    assert_eq!(Settings::from_toml(&settings.to_toml().unwrap()), Ok(settings));
                }),
                1 => Library::from_toml(&text).map(|library| {
                    assert_eq!(Library::from_toml(&library.to_toml().unwrap()).unwrap().favourites, library.favourites);
                }),
                _ => Manifest::from_toml(&text).map(drop),
            }))
        }
    });
}

#[test]
fn lists_of_imported_files() {
    campaign(100, || {
        let (workspace, original) = (Workspace::new(), stored("imported-files-1.json"));
        let (home, cart, id) = (Home(workspace.path("home")), workspace.path("game"), None);
        let new = Source { path: "/art/new.png".into(), stamps: vec![("/art/new.png".into(), Some(7))] };
        home.keep_sources(&cart, id, &[]).unwrap();
        let list = format!("home/imports/{}", workspace.files("home/imports")[0]);
        workspace.write(&list, &original);
        assert_eq!(home.sources(&cart, id)[0].stamps[1], ("/art/tiles é.png".into(), None));
        move |dice| {
            let bytes = damaged(dice, &original);
            workspace.write(&list, &bytes);
            let mut expected = home.sources(&cart, id);
            let verdict = if expected.is_empty() { Verdict::Refused } else { Verdict::Taken };
            new.clone().add_to(&mut expected);
            match home.keep_sources(&cart, id, std::slice::from_ref(&new)) {
                Ok(()) => assert_eq!(home.sources(&cart, id), expected),
                Err(error) => assert!(error.cause.contains("newer Railcart") && workspace.read(&list) == bytes),
            }
            verdict
        }
    });
}

#[test]
fn scripts_and_replays() {
    const SCRIPT: &str = "0 hold right\n1 press pad start 2\n2 mouse 5 6\n3 click\n4 rewind 2\n5 key ctrl+s\n\
        6 type \"é\"\n7 wheel 3\n8 rewind 5\n9 hold key backspace\n14 release key backspace\n15 cycles 9";
    campaign(100, || {
        let (cart, workspace) = (Arc::new(read(&files_of(fixture("version-1/replayed")))), Workspace::new());
        let started = "replay 1\nscene \"main\"\nat 3 4\n".to_owned() + SCRIPT;
        let originals = [stored("version-1/replayed/run.replay"), SCRIPT.into(), started.into()];
        move |dice| {
            let original = dice.pick(&originals);
            let Ok(script) = text::decode(&damaged(dice, original)).and_then(|text| Script::parse(&text)) else {
                return Verdict::Refused;
            };
            if dice.one_in(2) {
                let mut sitting = Sitting::boot(&workspace);
                sitting.shell.play_script(cart.clone(), Origin::Bundled("case".to_owned()), script);
                sitting.wait(24).shell.picture();
            } else {
                let mut machine = script.opening().cloned().unwrap_or_default().start(cart.clone());
                let mut playback = Playback::new(script);
                for _ in 0..24 {
                    let input = playback.next_frame(&mut machine);
                    drop((machine.step(&input), playback.check(&machine)));
                }
            }
            Verdict::Taken
        }
    });
}

/// It has one collection to tell of, and answers no request, so nothing in an index is ever fetched.
struct OneStock(Vec<News>);

impl Depot for OneStock {
    fn ask(&mut self, _: Request) {}

    fn news(&mut self) -> Option<News> {
        self.0.pop()
    }
}

#[test]
fn indexes_of_collections() {
    campaign(150, || {
        let cache = files_of(fixture("collections-1"));
        let index: serde_json::Value =
            serde_json::from_slice(cache.iter().find(|(name, _)| name.ends_with("index.json")).unwrap().1).unwrap();
        let (original, workspace) = (serde_json::to_vec_pretty(&index).unwrap(), Workspace::new());
        let library = Library::from_toml(str::from_utf8(&cache["collections.toml"]).unwrap()).unwrap();
        move |dice| {
            let Ok(index) = Index::read(&damaged(dice, &original)) else { return Verdict::Refused };
            assert_eq!(Index::read(index.write().unwrap().as_bytes()).unwrap().carts.len(), index.carts.len());
            let cards: Vec<Card> = index.carts.iter().map(Card::of_entry).collect();
            Query { words: dice.word("caf é #a # ß").to_owned(), ..Query::default() }.select(cards.iter().enumerate());
            index.carts.iter().for_each(|entry| drop(site::cart_page(&index, entry)));

            let address: Address = library.collections[0].clone();
            let news = vec![News::Stock(Stock::new(address, index, [].into()).into()), News::Library(library.clone())];
            let mut sitting = Sitting::boot(&workspace);
            sitting.shell.connect(Box::new(OneStock(news)));
            for keys in ["space tab", dice.word("tab down right"), dice.word("i c t enter")] {
                sitting.keys(keys).shell.picture();
            }
            Verdict::Taken
        }
    });
}

#[test]
fn films() {
    campaign(400, || {
        let mut writer = Writer::new(Cursor::new(Vec::new()), 37, 9, 40).unwrap();
        for frame in 0..6 {
            let pixels = (0..37 * 9).map(|at: usize| (if at % 7 < frame { at } else { at / 50 }) as u8).collect();
            writer.push(&Image { width: 37, height: 9, pixels }, &Palette::ted()).unwrap();
        }
        let fixtures = ["Clip", "old"].map(|name| stored(&format!("version-2/folder/films/{name}.flc")));
        let originals = [&fixtures[..], &[writer.finish().unwrap().into_inner()]].concat();
        move |dice| {
            let mut bytes = dice.pick(&originals).clone();
            // Other programs write chunks and depths that we do not.
            let chunks: Vec<usize> =
                (128..bytes.len() - 6).filter(|at| matches!(bytes[at + 2..], [0, 0, 4..=16, 0, ..])).collect();
            if dice.one_in(2) {
                bytes[dice.pick(&chunks) + 4] = *dice.pick(&[4, 7, 11, 12, 13, 15, 16, 18, 25, 26, 27]);
                bytes[12] = *dice.pick(&[8, 8, 8, 15, 16, 24]);
            }
            let bytes = damaged(dice, &bytes);
            let Ok(mut reader) = Reader::new(&bytes[..]) else { return Verdict::Refused };
            while let Ok(Some(_)) = reader.next_picture() {}
            if let Ok(reel) = Reel::from_flc(Blob::new(bytes)) {
                let mut viewer = Viewer::default();
                (0..4).for_each(|_| drop(viewer.picture(&reel, dice.below(reel.frames() + 1))));
                drop(reel.to_flc(Rate::new(15, 1)));
            }
            Verdict::Taken
        }
    });
}

struct Folder(folder::Files);

impl import::Files for Folder {
    fn start(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.read(path, described::IMPORTED_FILE_BYTES)?;
        Ok(bytes[..bytes.len().min(START_BYTES)].to_vec())
    }

    fn read(&self, path: &Path, _: Limit) -> Result<Vec<u8>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.0.get(&*name).cloned().ok_or_else(|| CartError::new("there is no such file"))
    }

    fn stream(&self, path: &Path) -> Result<Box<dyn import::Stream>> {
        Ok(Box::new(Cursor::new(self.read(path, described::IMPORTED_FILE_BYTES)?)))
    }

    fn list(&self, _: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(None)
    }

    fn video(&self, _: &Path, _: &FilmOptions) -> Result<Footage<'_>> {
        Err(CartError::new("other programs are not run here"))
    }

    fn soundtrack(&self, _: &Path, _: Range<f64>) -> Result<Option<Recording>> {
        Ok(None)
    }
}

/// Half go into a cart that has had the undamaged file, so that they are merged with it. That cart's record of the
/// first import is damaged at times, since it too may come from a stranger.
#[test]
fn imports() {
    campaign(150, || {
        let (mut originals, trial) = (Folder(files_of(fixture("to-import"))), Trial::new());
        originals.0.extend(
            ["tone.ogg", "version-2/folder/films/Clip.flc", "version-1/sound/recordings/chirp.wav"]
                .map(|name| (name.rsplit('/').next().unwrap().to_owned(), stored(name))),
        );
        let first = |name: &String| {
            let (mut cart, path) = (Cart::default(), if name.ends_with(".tx") { "yard.tmj" } else { name });
            import::import(&mut cart, Path::new(path), Options::default(), &originals).unwrap();
            (name.clone(), path.to_owned(), cart)
        };
        let maps = ["yard.tmj", "plain.tmx", "tune.mid"].map(str::to_owned);
        let imported: Vec<_> = originals.0.keys().chain(maps.iter().cycle().take(12)).map(first).collect();
        move |dice| {
            let ((name, path, before), mut files) = (dice.pick(&imported), Folder(originals.0.clone()));
            let mut cart = if dice.one_in(2) { before.clone() } else { Cart::default() };
            match Arc::make_mut(&mut cart.imports).values_mut().nth(dice.below(5)) {
                Some(record) => *record = mutate::text(dice, record, record).into(),
                None => drop(files.0.insert(name.clone(), damaged(dice, &originals.0[name]))),
            }
            files.0.iter().for_each(|(name, bytes)| keep(name, bytes));
            cart.imports.iter().for_each(|(name, record)| keep(name, record.as_bytes()));
            let form = import::forms(&files.0[path]).get(dice.below(8)).copied();
            match import::import(&mut cart, Path::new(path), Options { form, ..Options::default() }, &files) {
                Ok(_) if dice.one_in(4) => trial.of(dice, cart),
                outcome => verdict(outcome),
            }
        }
    });
}
