//! Names in a cart's scenes, kinds and events that stand for nothing.

use std::collections::{BTreeMap, HashSet};

use super::compile::{chunk_name, sheets};
use super::field::Field;
use super::room::find_scene;
use crate::cart::events::{ACTIONS, Argument, Clause, Code, Expression, Named, Takes};
use crate::cart::property::Property;
use crate::cart::text::quoted;
use crate::cart::words::suggestion;
use crate::cart::{Cart, Kind, Scene, Setting, Settings, globals};

/// After this many, the rest would not be read.
const MOST_FAULTS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its file in a cart folder.
    pub file: String,
    pub scene: Option<String>,
    pub event: Option<usize>,
    pub cause: String,
    /// False if the cart's Lua could supply what is missing.
    pub is_certain: bool,
}

struct Checker<'a> {
    cart: &'a Cart,
    families: Vec<&'a str>,
    fields: Vec<(std::borrow::Cow<'static, str>, Field)>,
    /// Every word of the cart's Lua.
    in_code: HashSet<&'a str>,
    /// Where the next fault is.
    place: Fault,
    faults: Vec<Fault>,
}

/// Whether every object uses a name, so that no value or flag may have it.
pub fn is_reserved(name: &str) -> bool {
    matches!(name, "x" | "y") || ACTIONS.iter().any(|phrase| phrase.code.template().contains(&format!(":{name}(")))
}

/// Events that are switched off are not looked at.
pub fn faults(cart: &Cart) -> Vec<Fault> {
    let place =
        Fault { file: "kinds.txt".to_owned(), scene: None, event: None, cause: String::new(), is_certain: true };
    let words = cart
        .code
        .values()
        .flat_map(|source| source.split(|character| !crate::cart::words::is_name_character(character)));
    let mut checker = Checker {
        cart,
        families: cart.families(),
        fields: Field::all().collect(),
        in_code: words.collect(),
        place,
        faults: Vec::new(),
    };
    cart.kinds.iter().for_each(|kind| checker.kind(kind));
    let mut rooms = BTreeMap::new();
    for scene in &cart.scenes {
        (checker.place.file, checker.place.scene) = (format!("scenes/{}.scene", scene.name), Some(scene.name.clone()));
        if let Some(other) = scene.setup.room.and_then(|room| rooms.insert(room, &scene.name)) {
            checker.fault(true, || format!("{} is in the same room of the world", quoted(other)));
        }
        checker.scene(scene);
    }
    for (scene, sheet) in sheets(cart) {
        (checker.place.file, checker.place.scene) = (chunk_name(scene), scene.map(|scene| scene.name.clone()));
        for (number, event) in (1..).zip(sheet.events()).filter(|(_, event)| !event.is_off) {
            checker.place.event = Some(number);
            event.conditions.iter().chain(&event.actions).for_each(|clause| checker.clause(clause));
        }
    }
    checker.faults
}

impl<'a> Checker<'a> {
    fn fault(&mut self, is_certain: bool, cause: impl FnOnce() -> String) {
        if self.faults.len() < MOST_FAULTS {
            let fault = Fault { cause: cause(), is_certain, ..self.place.clone() };
            if !self.faults.contains(&fault) {
                self.faults.push(fault);
            }
        }
    }

    /// A name that the cart's Lua spells out is taken to be defined there.
    fn expect<'b>(&mut self, what: &str, name: &str, known: impl Iterator<Item = &'b str> + Clone) {
        if !known.clone().any(|other| other == name) && !self.in_code.contains(name) {
            self.fault(self.cart.code.is_empty(), || {
                format!("there is no {what} called {}{}", quoted(name), suggestion(name, known))
            });
        }
    }

    fn expect_kind_or_family(&mut self, name: &str) -> Vec<&'a Kind> {
        let kinds: Vec<&Kind> = self.cart.kinds_called(name).collect();
        if kinds.is_empty() {
            self.expect("kind", name, self.cart.kinds.iter().map(|kind| &*kind.name).chain(self.families.clone()));
        }
        kinds
    }

    fn expect_kind(&mut self, name: &str) {
        if self.expect_kind_or_family(name).iter().any(|kind| kind.name != name) {
            self.fault(true, || format!("{} is a family, but one kind is needed here", quoted(name)));
        }
    }

    fn expect_global(&mut self, name: &str) {
        let names: Vec<&str> = self.cart.globals.names().chain(globals::built_in().map(|(name, _)| name)).collect();
        self.expect("global", name, names.into_iter());
    }

    fn expect_scene(&mut self, name: &str) {
        if find_scene(self.cart, name).is_none() {
            let known = self.cart.scenes.iter().map(|scene| &*scene.name);
            self.fault(true, || format!("there is no scene called {}{}", quoted(name), suggestion(name, known)));
        }
    }

    fn expect_in_any_case(&mut self, what: &str, name: &str, known: Vec<&str>) {
        if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            self.fault(true, || format!("there is no {what} called {}{}", quoted(name), suggestion(name, known)));
        }
    }

    fn expect_film(&mut self, name: &str) {
        if self.cart.film(name).is_none() {
            self.expect_in_any_case("film", name, self.cart.films.keys().map(String::as_str).collect());
        }
    }

    /// Each kind of a family must have it.
    fn expect_field(&mut self, kind: &str, name: &str, is_set: bool) {
        let mut kinds = self.expect_kind_or_family(kind).into_iter();
        let Some(kind) = kinds.find(|kind| !kind.variables.names().any(|own| own == name)) else { return };
        let fields = std::mem::take(&mut self.fields);
        self.expect(
            &format!("field of {}", quoted(&kind.name)),
            name,
            kind.variables.names().chain(fields.iter().map(|(name, _)| &**name)),
        );
        if is_set && fields.iter().any(|(other, field)| other == name && !field.can_be_set()) {
            self.fault(true, || format!("{} can be read but not set", quoted(name)));
        }
        self.fields = fields;
    }

    fn settings(&mut self, settings: &Settings) {
        if let Some(Setting::Text(film)) = settings.get(&Property::FilmName) {
            self.expect_film(film);
        }
        if let Some(Setting::Text(kind)) = settings.get(&Property::Target) {
            self.expect_kind_or_family(kind);
        }
        if let Some(Setting::Text(global)) = settings.get(&Property::Shows) {
            self.expect_global(global);
        }
    }

    fn kind(&mut self, kind: &Kind) {
        self.settings(&kind.settings);
        for name in kind.variables.names() {
            if is_reserved(name) {
                self.fault(true, || {
                    format!("{} needs another name for {}, which every object uses", quoted(&kind.name), quoted(name))
                });
            }
        }
    }

    fn scene(&mut self, scene: &Scene) {
        scene.setup.panel.iter().for_each(|panel| self.expect_scene(panel));
        if let Some(song) = scene.setup.song.as_ref().filter(|song| !song.is_empty()) {
            self.expect_in_any_case("song", song, self.cart.sounds.song_names());
        }
        if let Some(kind) = &scene.setup.follow {
            self.expect_kind_or_family(kind);
        }
        for backdrop in scene.setup.backdrops.iter().filter(|backdrop| self.cart.picture(&backdrop.picture).is_none()) {
            self.fault(true, || format!("there is no picture called {}", quoted(&backdrop.picture)));
        }
        for placed in scene.objects.iter() {
            self.expect_kind(&placed.kind);
            self.settings(&placed.settings);
            placed.variables.names().for_each(|name| self.expect_field(&placed.kind, name, true));
        }
    }

    fn clause(&mut self, clause: &Clause) {
        let mut owner = "";
        for (named, name) in clause.names() {
            match named {
                Named::Object | Named::Other | Named::Kind if clause.takes_family(named) => {
                    self.expect_kind_or_family(name);
                    owner = name;
                }
                Named::Object | Named::Other | Named::Kind | Named::New => self.expect_kind(name),
                Named::Field => self.expect_field(owner, name, false),
                Named::Animation => {
                    let lacks_it = |kind: &&Kind| name != "idle" && !kind.animation_names().contains(&name);
                    if let Some(kind) = self.cart.kinds_called(owner).find(lacks_it) {
                        self.expect(
                            &format!("animation of {}", quoted(&kind.name)),
                            name,
                            kind.animation_names().into_iter(),
                        );
                    }
                }
                Named::Scene => self.expect_scene(name),
                Named::Global => self.expect_global(name),
                Named::Function => self.expect("Lua function", name, [].into_iter()),
                Named::Group => {
                    let groups: Vec<&str> =
                        sheets(self.cart).flat_map(|(_, sheet)| &sheet.groups).map(|group| &*group.name).collect();
                    self.expect("group", name, groups.into_iter());
                }
                Named::Sound => self.expect_in_any_case("sound", name, self.cart.sounds.sound_names()),
                Named::Song => self.expect_in_any_case("song", name, self.cart.sounds.song_names()),
                Named::Film => self.expect_film(name),
                Named::Marker => {
                    let film = self.cart.film(clause.subject());
                    let markers =
                        film.map(|(_, film)| film.script.markers.iter().map(|marker| &*marker.name).collect());
                    markers.into_iter().for_each(|markers| self.expect_in_any_case("marker", name, markers));
                }
                Named::Item | Named::Recording | Named::Key => {}
            }
        }
        let is_setting = !matches!(clause.phrase.code, Code::Flag(_)) && !clause.phrase.words.starts_with("store");
        for (slot, argument) in clause.filled_slots() {
            if let (Takes::Variable, Argument::Expression(Expression::Field { kind, field })) = (slot.takes, argument) {
                self.expect_field(kind, field, is_setting);
            }
        }
    }
}
