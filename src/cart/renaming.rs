//! Renaming or removing one of a cart's things, so that nothing is left with the old name.

use std::ops::Range;
use std::sync::Arc;

use super::events::{Named, Sheet};
use super::mentions::patched;
use super::property::Property;
use super::{Cart, Kind, Mention, Placed, Scene, Setting, Settings, Setup, Variables, words};
use crate::lua::literals::{self, Call, Literal};

/// The settings whose value is a name.
const NAMING_PROPERTIES: [(Property, Named); 4] = [
    (Property::Target, Named::Kind),
    (Property::Shows, Named::Global),
    (Property::Recording, Named::Recording),
    (Property::FilmName, Named::Film),
];

/// A name that goes, and the one that takes its place if any does.
#[derive(Clone, Copy)]
struct Change<'a> {
    old: Mention<'a>,
    new: Option<&'a str>,
}

impl Cart {
    /// Renames a thing and every use of it: in events, kinds, scenes, and calls in Lua such as `spawn("gem")`.
    /// The caller sees to it that the new name is free, and itself renames a film, a marker, a sound or a group.
    pub fn rename(&mut self, old: Mention, new: &str) {
        for old in self.clone().namesakes(old) {
            self.change_sheets(|sheet| Sheet::follow(sheet, old, new));
            self.follow(Change { old, new: Some(new) });
        }
        self.rename_in_code(old, new);
        // An item is shown as the kind of the same name, so the two stay together unless two items would become one.
        if let Mention::Kind(name) = old
            && !self.has_mention(Mention::Item(new))
        {
            self.rename(Mention::Item(name), new);
        }
    }

    /// Follows an effect or a song to the name that it has been given. Either may be nameless, and then has no uses.
    pub fn follow_sound(&mut self, old: Mention, new: &str) {
        if ![new, ""].contains(&old.name()) && !new.is_empty() {
            self.rename(old, new);
        }
    }

    /// Removes whatever [`Cart::rename`] would rename, but for Lua and events. The events are switched off, to be
    /// mended. Gives how many they were.
    pub fn forget(&mut self, gone: Mention) -> usize {
        let before = self.clone();
        let mut count = self.switch_off(gone);
        self.follow(Change { old: gone, new: None });
        let owner = if let Mention::Kind(name) = gone { Some(name) } else { gone.owner() };
        for family in before.kinds.iter().filter(|kind| Some(&*kind.name) == owner).flat_map(|kind| &kind.families) {
            count += match gone {
                Mention::Kind(_) if self.kinds_called(family).next().is_some() => 0,
                Mention::Kind(_) => self.forget(Mention::Kind(family)),
                _ => self.switch_off(gone.of(family)),
            };
        }
        count
    }

    fn has_mention(&self, mention: Mention) -> bool {
        self.event_sheets().flat_map(|sheet| sheet.events()).any(|event| event.has_mention(mention))
    }

    /// A thing, and all that must have the same name: what events reach through a family has one in all its kinds.
    fn namesakes<'a>(&'a self, first: Mention<'a>) -> Vec<Mention<'a>> {
        let (mut found, mut next) = (vec![first], 0);
        while let Some(owner) = found.get(next).and_then(|mention| mention.owner()) {
            let families = self.kinds.iter().filter(|kind| kind.name == owner).flat_map(|kind| &kind.families);
            let members = self.kinds_called(owner).map(|kind| &kind.name);
            for (name, is_member) in families.map(|family| (family, false)).chain(members.map(|kind| (kind, true))) {
                let mention = first.of(name);
                if !found.contains(&mention) && (is_member || self.has_mention(mention)) {
                    found.push(mention);
                }
            }
            next += 1;
        }
        found
    }

    fn switch_off(&mut self, gone: Mention) -> usize {
        let mut count = 0;
        self.change_sheets(|sheet| {
            let uses: Vec<bool> = sheet.events().map(|event| !event.is_off && event.has_mention(gone)).collect();
            if uses.contains(&true) {
                count += uses.iter().filter(|uses| **uses).count();
                Arc::make_mut(sheet).events_mut().zip(uses).for_each(|(event, uses)| event.is_off |= uses);
            }
        });
        count
    }

    fn follow(&mut self, change: Change) {
        if let Some(globals) = change.in_variables(&self.globals, Mention::Global) {
            self.globals = Arc::new(globals);
        }
        self.kinds.retain_mut(|kind| change.in_kind(kind));
        self.scenes.retain_mut(|scene| change.in_scene(scene));
    }

    fn rename_in_code(&mut self, old: Mention, new: &str) {
        let rename = |(file, source): (&String, &Arc<str>)| {
            let mut spans = self.spans_in(source, old, new);
            spans.sort_by_key(|(span, _)| span.start);
            let (mut renamed, mut copied) = (String::new(), 0);
            for (span, text) in &spans {
                renamed.extend([&source[copied..span.start], text]);
                copied = span.end;
            }
            (copied > 0).then(|| (file.clone(), Arc::from(renamed + &source[copied..])))
        };
        let renamed: Vec<_> = self.code.iter().filter_map(rename).collect();
        if !renamed.is_empty() {
            Arc::make_mut(&mut self.code).extend(renamed);
        }
    }

    /// Where some Lua has a name, and what is to be there instead.
    fn spans_in(&self, source: &str, old: Mention, new: &str) -> Vec<(Range<usize>, String)> {
        // Where Lua does not spell out which film it means, a marker is known only if no other film has one like it.
        let mut marked = self.films.iter().filter(|(_, film)| film.marker(old.name()).is_some());
        let only_film = marked.next().filter(|_| marked.next().is_none()).map_or("", |(name, _)| name);
        let mut spans = Vec::new();
        for call in literals::calls(source) {
            for literal in call.literals.iter().filter(|literal| old.is_called(&literal.text)) {
                if mention_in(&call, literal, only_film).is_some_and(|mention| old.is(mention)) {
                    let quote = if source[literal.span.clone()].starts_with('\'') { '\'' } else { '"' };
                    spans.push((literal.span.clone(), words::in_quotes(new, quote)));
                }
            }
        }
        let table = match old {
            Mention::Global(_) => "globals",
            Mention::Marker { name, .. } if old.is(Mention::Marker { film: only_film, name }) => "markers",
            _ => return spans,
        };
        let field = match literals::is_identifier(new) {
            true => format!(".{new}"),
            false => format!("[{}]", words::in_quotes(new, '"')),
        };
        let fields = literals::fields(source, table).into_iter().filter(|(name, _)| name == old.name());
        spans.extend(fields.map(|(_, span)| (span, field.clone())));
        spans
    }
}

/// What the console takes a string in a call to be the name of. `film` is for a marker whose film is not given.
fn mention_in<'a>(call: &'a Call, literal: &'a Literal, film: &'a str) -> Option<Mention<'a>> {
    let is_about_pair = || {
        let test = call.text(1).unwrap_or_default();
        ["collides", "overlaps", "lands", "nearest", "within"].contains(&test.strip_prefix("not ").unwrap_or(test))
    };
    let marker = |argument| Some(Mention::Marker { film: call.text(argument).unwrap_or(film), name: &literal.text });
    let named = match (&*call.function, literal.argument, literal.field.as_deref()) {
        ("film", 1, Some("from" | "to")) => return marker(0),
        ("kind", 1, Some(field)) => NAMING_PROPERTIES.iter().find(|(property, _)| property.name() == field)?.1,
        (_, _, Some(_)) => return None,
        ("film_seek" | "film_reached", 0, _) => return marker(1),
        ("film_seek" | "film_reached", 1, _) => Named::Film,
        ("film" | "film_stop" | "film_pause" | "film_frame" | "film_playing" | "film_ended" | "film_info", 0, _) => {
            Named::Film
        }
        ("spawn" | "all_of" | "first_of" | "count_of" | "value_of" | "kind" | "paragraphs", 0, _)
        | ("pick" | "also" | "all_picked" | "follow" | "free_spot", 0, _)
        | (":swap" | ":look_at" | ":turn_towards" | ":bounce" | ":shove" | ":link" | ":overlaps" | ":place", 0, _)
        | (":shoot", 0 | 2, _)
        | ("replace_tiles", 2, _)
        | ("family" | "picked" | "also_if" | "collisions" | "distance", ..) => Named::Kind,
        ("pick" | "also", 2.., _) if is_about_pair() => Named::Kind,
        ("give" | "take" | "has" | "item_count", 0, _) => Named::Item,
        ("scene" | "scene()==" | "open_scene" | "visited" | "events" | "build_map", 0, _) => Named::Scene,
        ("sfx" | "sfx_set" | "sfx_stop" | "sfx_playing", 0, _) | ("note", 2, _) => Named::Sound,
        ("music" | "music_playing", 0, _) => Named::Song,
        ("switch_group" | "group_is_on", 0, _) => Named::Group,
        _ => return None,
    };
    Mention::of_slot(named, "", &literal.text)
}

impl Change<'_> {
    /// Gives a name its new spelling if it `is_old`. False if what has it is to go.
    fn respell(self, name: &mut String, is_old: bool) -> bool {
        self.new.filter(|_| is_old).inspect(|new| (*new).clone_into(name));
        !is_old || self.new.is_some()
    }

    /// These three give `None` where nothing changes, so that the rest stays shared.
    fn in_variables<'v>(self, old: &'v Variables, mention: impl Fn(&'v str) -> Mention<'v>) -> Option<Variables> {
        let name = old.names().find(|name| self.old.is(mention(name)))?;
        let (mut new, respell) = (old.clone(), |own: &mut String| self.respell(own, *own == name));
        new.values.retain_mut(|(own, _)| respell(own));
        new.flags.retain_mut(|(own, _)| respell(own));
        Some(new)
    }

    fn in_settings(self, old: &Settings) -> Option<Settings> {
        let (property, _) = NAMING_PROPERTIES.into_iter().find(|(property, named)| match old.get(property) {
            Some(Setting::Text(name)) => Mention::of_slot(*named, "", name).is_some_and(|own| self.old.is(own)),
            _ => false,
        })?;
        let mut new = old.clone();
        new.remove(&property);
        new.extend(self.new.map(|name| (property, Setting::Text(name.to_owned()))));
        Some(new)
    }

    fn in_setup(self, old: &Setup) -> Option<Setup> {
        let mut new = old.clone();
        for (named, name) in
            [(Named::Kind, &mut new.follow), (Named::Scene, &mut new.panel), (Named::Song, &mut new.song)]
        {
            if name.as_deref().and_then(|name| Mention::of_slot(named, "", name)).is_some_and(|own| self.old.is(own)) {
                *name = self.new.map(str::to_owned);
            }
        }
        Some(new).filter(|new| new != old)
    }

    /// These two say whether it stays.
    fn in_kind(self, kind: &mut Arc<Kind>) -> bool {
        let old = kind.clone();
        if let Some(settings) = self.in_settings(&old.settings) {
            Arc::make_mut(kind).settings = settings;
        }
        if let Some(variables) = self.in_variables(&old.variables, |name| Mention::Field { kind: &old.name, name }) {
            Arc::make_mut(kind).variables = variables;
        }
        match self.old {
            Mention::Kind(name) if name == old.name => return self.respell(&mut Arc::make_mut(kind).name, true),
            Mention::Kind(name) if old.is_in(name) => {
                Arc::make_mut(kind).families.retain_mut(|own| self.respell(own, *own == name))
            }
            Mention::Animation { kind: owner, name } if owner == old.name => {
                Arc::make_mut(kind).animations.retain_mut(|own| {
                    let is_old = own.name == name;
                    self.respell(&mut own.name, is_old)
                })
            }
            _ => {}
        }
        true
    }

    fn in_scene(self, scene: &mut Arc<Scene>) -> bool {
        if let Some(setup) = self.in_setup(&scene.setup) {
            Arc::make_mut(scene).setup = Arc::new(setup);
        }
        let is_old = |placed: &Placed| self.old == Mention::Kind(&placed.kind);
        let objects = patched(&scene.objects, |placed| {
            let settings = self.in_settings(&placed.settings);
            let variables = self.in_variables(&placed.variables, |name| Mention::Field { kind: &placed.kind, name });
            (is_old(placed) || settings.is_some() || variables.is_some()).then(|| Placed {
                kind: placed.kind.clone(),
                settings: settings.unwrap_or_else(|| placed.settings.clone()),
                variables: variables.unwrap_or_else(|| placed.variables.clone()),
                ..*placed
            })
        });
        if let Some(mut objects) = objects {
            objects.retain_mut(|placed| {
                let is_old = is_old(placed);
                self.respell(&mut placed.kind, is_old)
            });
            Arc::make_mut(scene).objects = Arc::new(objects);
        }
        self.old != Mention::Scene(&scene.name) || self.respell(&mut Arc::make_mut(scene).name, true)
    }
}
