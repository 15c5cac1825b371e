//! What can go in a slot: the names that the cart has, and completions for an expression.

use std::collections::BTreeSet;
use std::ops::Range as Span;
use std::sync::Arc;

use crate::cart::events::{Argument, Clause, Code, Expression, FORMULAS, Formula, Named, Phrase, Slot, Takes};
use crate::cart::property::{COMPASS, Movement, Property, Range};
use crate::cart::words::{self, is_name_character};
use crate::cart::{Cart, MAIN_FILE, Mention, globals};
use crate::console::api;
use crate::editor::kit::{Item, Key, Picture};
use crate::editor::object::families::{self, kind_and_family_items, kind_items};
use crate::editor::object::kinds::{exists, unused_name};
use crate::editor::object::pictures::MOVEMENT_ICONS;
use crate::lua::literals::is_identifier;
use crate::stage::{Field, find_scene};

pub struct Choice {
    pub item: Item,
    /// A name or word as it is, or for an expression, what goes in place of the word being typed.
    pub text: String,
    /// Choosing it fills the slot, with nothing more to type.
    pub is_final: bool,
}

fn choice(item: Item, text: impl Into<String>, is_final: bool) -> Choice {
    Choice { item, text: text.into(), is_final }
}

fn named(item: Item) -> Choice {
    let text = item.name.clone();
    choice(item, text, true)
}

pub fn is_known(cart: &Cart, mention: Mention) -> bool {
    match mention {
        Mention::Kind(name) => exists(cart, name),
        Mention::Global(name) => {
            cart.globals.names().chain(globals::built_in().map(|(name, _)| name)).any(|own| own == name)
        }
        Mention::Field { kind, name } => {
            cart.kinds_called(kind).all(|kind| kind.variables.names().any(|own| own == name))
                || Field::from_name(name).is_some()
        }
        Mention::Animation { kind, name } => {
            name == "idle" || cart.kinds_called(kind).all(|kind| kind.animations.iter().any(|own| own.name == name))
        }
        Mention::Scene(name) => find_scene(cart, name).is_some(),
        Mention::Group(name) => cart.event_sheets().any(|sheet| sheet.groups.iter().any(|group| group.name == name)),
        Mention::Film(name) => cart.film(name).is_some(),
        Mention::Marker { film, name } => cart.film(film).is_none_or(|(_, film)| film.marker(name).is_some()),
        Mention::Item(_) | Mention::Recording(_) | Mention::Sound(_) | Mention::Song(_) => true,
    }
}

/// Whether it is neither known, nor something that the cart's Lua might supply.
pub fn is_missing(cart: &Cart, mention: Mention) -> bool {
    !is_known(cart, mention) && !is_in_code(cart, mention.name())
}

fn is_in_code(cart: &Cart, word: &str) -> bool {
    let has_word = |source: &Arc<str>| {
        let is_whole = |(start, name): (usize, &str)| {
            !source[..start].ends_with(is_name_character)
                && !source[start + name.len()..].starts_with(is_name_character)
        };
        source.contains(word) && source.match_indices(word).any(is_whole)
    };
    cart.code.values().any(has_word)
}

pub fn complaint(cart: &Cart, mention: Mention) -> String {
    match mention {
        Mention::Kind(name) if exists(cart, name) => format!("{name} is a family, but one kind is needed"),
        Mention::Field { kind, name } | Mention::Animation { kind, name } if cart.families().contains(&kind) => {
            format!("Not every kind in {kind} has {name}")
        }
        Mention::Kind(name) => format!("There is no kind of object called {name}"),
        Mention::Global(name) => format!("There is no value or flag called {name}"),
        Mention::Field { kind, name } => format!("{kind} has no value or flag called {name}"),
        Mention::Animation { kind, name } => format!("{kind} has no animation called {name}"),
        Mention::Scene(name) => format!("There is no scene called {name}"),
        Mention::Film(name) => format!("There is no film called {name}"),
        Mention::Marker { film, name } => format!("{film} has no marker called {name}"),
        _ => format!("Nothing is called {}", mention.name()),
    }
}

pub fn takes_words(slot: &Slot) -> bool {
    slot.name == "text" || slot.takes == Takes::Answers
}

/// Whether its variable is a flag rather than a value.
pub fn is_about_flag(phrase: &Phrase) -> bool {
    matches!(phrase.code, Code::Flag(_))
        || ["turn {variable}", "toggle"].iter().any(|start| phrase.words.starts_with(start))
}

/// Adds the globals that a clause uses and the cart lacks.
pub fn declare_globals(cart: &mut Cart, clause: &Clause) {
    let has_switch =
        clause.arguments.iter().any(|argument| matches!(argument, Argument::Expression(Expression::Switch(_))));
    clause.mentions(&mut |mention| match mention {
        Mention::Global(name) if !is_known(cart, mention) => match has_switch || is_about_flag(clause.phrase) {
            true => Arc::make_mut(&mut cart.globals).flags.push((name.to_owned(), false)),
            false => Arc::make_mut(&mut cart.globals).values.push((name.to_owned(), 0.0)),
        },
        _ => {}
    });
}

/// Starts the function that a clause calls, unless the console or the cart's code may have it.
pub fn declare_function(cart: &mut Cart, clause: &Clause) {
    let Some((slot, Argument::Name(name))) = clause.filled_slots().next() else { return };
    let is_new = || is_identifier(name) && !api::is_given(name) && !is_in_code(cart, name);
    if slot.takes == Takes::Name(Named::Function) && is_new() {
        let (file, source) = cart.main_file().unwrap_or((MAIN_FILE, ""));
        let (file, source) = (file.to_owned(), source.trim_end());
        let (function, gap) = (format!("function {name}()\nend"), if source.is_empty() { "" } else { "\n\n" });
        // Nothing may follow a file's own `return`.
        let is_last = !source.lines().any(|line| line.starts_with("return"));
        let source = if is_last { format!("{source}{gap}{function}\n") } else { format!("{function}{gap}{source}\n") };
        Arc::make_mut(&mut cart.code).insert(file, source.into());
    }
}

/// The items or the recordings that events name. They need no other declaring.
pub fn names_in_use(cart: &Cart, named: Named) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for event in cart.event_sheets().flat_map(|sheet| sheet.events()) {
        event.mentions(&mut |mention| {
            if Mention::of_slot(named, "", mention.name()) == Some(mention) {
                names.insert(mention.name());
            }
        });
    }
    names
}

fn items(cart: &Cart) -> Vec<Item> {
    let used = names_in_use(cart, Named::Item);
    let item = |name: &&str| Item::new(*name).picture(families::picture(cart, name).unwrap_or_default()).detail("item");
    used.iter().map(item).chain(kind_items(cart).filter(|kind| !used.contains(&*kind.name))).collect()
}

pub fn functions(cart: &Cart) -> Vec<Item> {
    let lines = cart.code.iter().flat_map(|(file, source)| source.lines().map(move |line| (file, line)));
    let found =
        lines.filter_map(|(file, line)| Some((file, line.strip_prefix("function ")?.split_once('(')?.0.trim())));
    found
        .filter(|(_, name)| words::is_plain(name) && !name.starts_with('_'))
        .map(|(file, name)| Item::new(name).detail(file))
        .collect()
}

/// Each field of a kind or a family, with whether it is a flag and whether it can be set. Its own come first.
fn fields(cart: &Cart, owner: &str) -> Vec<(Item, bool, bool)> {
    let Some(variables) = families::shared_variables(cart, owner) else { return Vec::new() };
    let own = |name: &String, what| Item::new(name).detail(what).help("Each object has its own.");
    let values = variables.values.iter().map(|(name, _)| (own(name, "value"), false, true));
    let flags = variables.flags.iter().map(|(name, _)| (own(name, "flag"), true, true));
    let state = Field::STATE.iter().map(|&(field, name, help)| {
        use Field::*;
        let is_flag =
            !matches!(field, X | Y | Vx | Vy | Flashing | Animation | AnimationEnded | Age | Id | Kind | FilmFrame);
        (Item::new(name).help(help), is_flag, field.can_be_set())
    });
    let most_named = cart.kinds_called(owner).map(|kind| kind.variables.values.len()).max();
    let unnamed = ["a", "b", "c"].into_iter().skip(most_named.unwrap_or(0));
    let unnamed =
        unnamed.map(|name| (Item::new(name).detail("value").help("Name it in the object editor."), false, true));
    let settings =
        Property::ALL.iter().filter(|property| !matches!(property.range(), Range::Numbers(..) | Range::Path));
    let settings = settings.map(|property| {
        (Item::new(property.name()).detail("setting").help(property.help()), property.range() == Range::Switch, true)
    });
    values.chain(flags).chain(state).chain(unnamed).chain(settings).collect()
}

/// Keeps the choices that have some text in their names, with those that start with it first.
fn narrow(choices: &mut Vec<Choice>, typed: &str) {
    let typed = typed.to_lowercase();
    if !typed.is_empty() {
        choices.retain(|choice| choice.item.name.to_lowercase().contains(&typed));
        choices.sort_by_cached_key(|choice| {
            let name = choice.item.name.to_lowercase();
            (name != typed, !name.starts_with(&typed))
        });
    }
}

/// For a slot that takes a name or one of some words.
pub fn listed(cart: &Cart, clause: &Clause, slot: &Slot, typed: &str) -> Vec<Choice> {
    let subject = clause.subject();
    let (items, fresh): (Vec<Item>, _) = match slot.takes {
        Takes::Choice(words) => (words.iter().map(|(word, _)| word_item(slot, word)).collect(), None),
        Takes::Name(Named::Field) => (fields(cart, subject).into_iter().map(|(item, ..)| item).collect(), None),
        Takes::Name(Named::Animation) => {
            (families::shared_animations(cart, subject).into_iter().map(Item::new).collect(), None)
        }
        Takes::Name(Named::Scene) => (cart.scenes.iter().map(|scene| Item::new(&scene.name)).collect(), None),
        Takes::Name(Named::Key) => (Key::ALL.iter().map(|key| Item::new(key.name())).collect(), None),
        Takes::Name(Named::Sound) => (cart.sounds.sound_names().into_iter().map(Item::new).collect(), None),
        Takes::Name(Named::Song) => (cart.sounds.song_names().into_iter().map(Item::new).collect(), None),
        Takes::Name(Named::Film) => (cart.films.keys().map(Item::new).collect(), None),
        Takes::Name(Named::Marker) => {
            let markers = cart.film(clause.subject()).into_iter().flat_map(|(_, film)| &film.script.markers);
            (markers.map(|marker| Item::new(&marker.name)).collect(), None)
        }
        Takes::Name(Named::Item) => (items(cart), Some("item1")),
        Takes::Name(Named::Recording) => {
            (names_in_use(cart, Named::Recording).into_iter().map(Item::new).collect(), Some("run"))
        }
        Takes::Name(Named::Function) => (functions(cart), Some("my_function")),
        Takes::Name(Named::Group) => {
            let names: BTreeSet<&String> =
                cart.event_sheets().flat_map(|sheet| &sheet.groups).map(|group| &group.name).collect();
            (names.into_iter().map(Item::new).collect(), None)
        }
        Takes::Name(named) if clause.takes_family(named) => (kind_and_family_items(cart).collect(), None),
        _ => (kind_items(cart).collect(), None),
    };
    let mut choices: Vec<Choice> = items.into_iter().map(named).collect();
    let is_taken = |name: &str| choices.iter().any(|choice| choice.text == name);
    let new = fresh.map(|usual| if typed.is_empty() { unused_name(usual, is_taken) } else { typed.to_owned() });
    let new = new.filter(|name| !is_taken(name));
    narrow(&mut choices, typed);
    choices.extend(new.map(|name| new_choice(slot.name, &name, name.clone())));
    choices
}

fn new_choice(what: &str, name: &str, text: String) -> Choice {
    let item = Item::new(format!("New {what} called {name}")).picture(Picture::Icon("plus"));
    choice(item.help("Type to give it another name."), text, true)
}

fn word_item(slot: &Slot, word: &'static str) -> Item {
    if let Some(index) = Movement::NAMES.iter().position(|name| *name == word).filter(|_| slot.name == "movement") {
        return Item::new(word).picture(Picture::Icon(MOVEMENT_ICONS[index])).help(Movement::ALL[index].help());
    }
    Item::new(word).detail(match word {
        "=" => "is equal to",
        "!=" => "is not",
        "<" => "is less than",
        "<=" => "is at most",
        ">" => "is more than",
        ">=" => "is at least",
        "a" => "the Z key",
        "b" => "the X key",
        "x" => "the A key",
        "y" => "the S key",
        _ => "",
    })
}

/// The word that ends at the caret. A number is none.
pub fn word_before(text: &str, caret: usize) -> Span<usize> {
    let start = text[..caret].trim_end_matches(is_name_character).len();
    if text[start..caret].starts_with(char::is_numeric) { caret..caret } else { start..caret }
}

/// What could take the place of the word `typed`, which follows the text `before`.
pub fn completions(cart: &Cart, phrase: &Phrase, slot: &Slot, before: &str, typed: &str) -> Vec<Choice> {
    let (is_variable, is_flag) = (slot.takes == Takes::Variable, is_about_flag(phrase));
    let takes_either =
        !is_flag && (slot.takes == Takes::Value || phrase.words.starts_with("set") || phrase.menu == "Game");
    let fits = |flag: bool| takes_either || flag == is_flag;
    let variable = |item: Item| {
        let text = Expression::Global(item.name.clone()).to_string();
        choice(item, text, is_variable)
    };
    let owner = before.strip_suffix('.').and_then(|start| {
        let owners = cart.kinds.iter().map(|kind| &*kind.name).chain(cart.families());
        owners.filter(|name| start.ends_with(&words::name(name))).max_by_key(|name| name.len())
    });
    let mut choices: Vec<Choice> = Vec::new();
    if let Some(kind) = owner {
        let must_be_set = is_variable && !matches!(phrase.code, Code::Flag(_));
        let usable =
            fields(cart, kind).into_iter().filter(|&(_, flag, can_be_set)| fits(flag) && (can_be_set || !must_be_set));
        choices.extend(usable.map(|(item, ..)| variable(item)));
    } else if let Some((parameter, is_last)) = open_parameter(before).filter(|(name, _)| Formula::takes_name(name)) {
        let names = if parameter == "item" { items(cart) } else { kind_and_family_items(cart).collect() };
        let closed = |item: &Item| words::name(&item.name) + if is_last { ")" } else { ", " };
        choices.extend(names.into_iter().map(|item| choice(item.clone(), closed(&item), false)));
    } else {
        if slot.takes == Takes::Direction && before.is_empty() {
            choices.extend(COMPASS.map(|name| named(Item::new(name))));
        }
        let (values, others): (Vec<_>, Vec<_>) = globals::values(&cart.globals)
            .filter(|_| fits(false))
            .partition(|(name, _)| !globals::SCORES[1..].contains(name) && !globals::LIVES[1..].contains(name));
        let value =
            |(name, _): (&str, f64)| variable(Item::new(name).detail("value").picture(Picture::Icon("type_counter")));
        choices.extend(values.into_iter().map(value));
        let flags = cart.globals.flags.iter().filter(|_| fits(true));
        choices.extend(
            flags.map(|(name, _)| variable(Item::new(name).detail("flag").picture(Picture::Icon("rule_flag")))),
        );
        if is_variable && typed.is_empty() {
            let (what, usual) = if is_flag { ("flag", "flag1") } else { ("value", "value1") };
            let name = unused_name(usual, |name| is_known(cart, Mention::Global(name)));
            choices.push(new_choice(what, &name, name.clone()));
        }
        choices.extend(kind_and_family_items(cart).map(|item| {
            let (text, help) =
                (words::name(&item.name) + ".", format!("The place, values, flags and settings of {}.", item.name));
            choice(item.detail("▶").help(help), text, false)
        }));
        choices.extend(FORMULAS.iter().filter(|_| !is_variable).map(|formula| {
            let item = Item::new(formula.name).detail(format!("({})", formula.parameters.join(", ")));
            let text = format!("{}({}", formula.name, if formula.parameters.is_empty() { ")" } else { "" });
            choice(item.picture(Picture::Icon("rule_formula")).help(formula.help), text, false)
        }));
        choices.extend(others.into_iter().map(value));
    }
    narrow(&mut choices, typed);
    if is_variable && before.is_empty() && !typed.is_empty() && !is_known(cart, Mention::Global(typed)) {
        choices.push(new_choice(
            if is_flag { "flag" } else { "value" },
            typed,
            Expression::Global(typed.to_owned()).to_string(),
        ));
    }
    choices
}

/// The parameter of a formula that some text ends in, and whether it is the last.
fn open_parameter(before: &str) -> Option<(&'static str, bool)> {
    let (start, inside) = before.rsplit_once('(').filter(|(_, inside)| !inside.contains(')'))?;
    let formula = FORMULAS.iter().find(|formula| formula.name == &start[word_before(start, start.len())])?;
    let index = inside.matches(',').count();
    Some((formula.parameters.get(index)?, index + 1 == formula.parameters.len()))
}
