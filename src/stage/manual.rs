//! The page of the manual that is made from the tables of settings and phrases. A test keeps the copy in `docs/` current.

use std::fmt::Write;

use super::field::Field;
use crate::cart::Setting;
use crate::cart::events::{ACTIONS, CONDITIONS, FORMULAS, Phrase, SLOTS, Takes};
use crate::cart::property::{Movement, ObjectType, Property, Range};

/// `docs/stage-reference.md`.
pub fn reference_page() -> String {
    let mut page = String::new();
    write_page(&mut page).expect("a string takes any text");
    page
}

fn code_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" ")
}

fn default(property: Property, number: i32) -> String {
    match property.range() {
        Range::Set(_) => "all".to_owned(),
        range if range.bounds().is_some() => range.write(&Setting::Number(number)),
        _ => String::new(),
    }
}

fn range(range: Range) -> String {
    match range {
        Range::Number(low, high) => format!("{low} to {high}"),
        Range::Switch => "`on` `off`".to_owned(),
        Range::Choice(names) => code_list(names.iter().copied()),
        Range::Set(names) => format!("any of {}", code_list(names.iter().copied())),
        Range::Player => "1 to 4; in Lua and in sums, 0 to 3".to_owned(),
        Range::Colour => "a colour".to_owned(),
        Range::Direction => "0 to 31".to_owned(),
        Range::Numbers(count, ..) => format!("{count} numbers"),
        Range::Path => "nodes".to_owned(),
        Range::Name => "a name".to_owned(),
        Range::Text => "a text".to_owned(),
    }
}

fn write_page(page: &mut String) -> std::fmt::Result {
    let names = |properties: &[Property]| code_list(properties.iter().map(|property| property.name()));
    writeln!(
        page,
        "# Objects and events: reference\n\n<!-- Made from the tables in src/cart and src/stage. Edit those. -->\n"
    )?;
    writeln!(
        page,
        "[Objects](objects.md), [scenes](scenes.md) and [events](events.md) explain how these fit together.\n"
    )?;
    writeln!(
        page,
        "## Types\n\nEvery object has {}.\n\n| Type | What it is | Its settings |\n|---|---|---|",
        names(Property::COMMON)
    )?;
    for sort in ObjectType::ALL {
        writeln!(page, "| `{}` | {} | {} |", sort.name(), sort.help(), names(sort.properties()))?;
    }
    writeln!(
        page,
        "\n## Movements\n\n| Movement | What it does | Its settings | Its own defaults |\n|---|---|---|---|"
    )?;
    for movement in Movement::ALL {
        let own = movement
            .defaults()
            .iter()
            .map(|&(property, number)| format!("{} {}", property.name(), default(property, number)));
        let own = own.collect::<Vec<_>>().join(", ");
        writeln!(page, "| `{}` | {} | {} | {own} |", movement.name(), movement.help(), names(movement.properties()))?;
    }
    writeln!(page, "\n## Settings\n\n| Setting | Takes | Default | Meaning |\n|---|---|---|---|")?;
    for &property in Property::ALL {
        let usual = default(property, property.usual_default());
        writeln!(page, "| `{}` | {} | {usual} | {} |", property.name(), range(property.range()), property.help())?;
    }
    writeln!(
        page,
        "\n## Fields\n\nBesides its settings, `a`, `b`, `c`, `flag0` to `flag31` and the names its kind gives them, an object has these.\n"
    )?;
    writeln!(page, "| Field | Meaning |\n|---|---|")?;
    for (_, name, help) in Field::STATE {
        writeln!(page, "| `{name}` | {help} |")?;
    }
    write_phrases(page, "Conditions", CONDITIONS)?;
    write_phrases(page, "Actions", ACTIONS)?;
    writeln!(
        page,
        "\n## Slots\n\n`object`, `other`, `kind` and `new` take a kind's name, or but for `new` a family's, and `variable` takes a global or a field such as `hero.x`."
    )?;
    writeln!(page, "Numbers and texts may be sums. These take one of a few words:\n\n| Slot | Words |\n|---|---|")?;
    for slot in SLOTS {
        if let Takes::Choice(choices) = slot.takes {
            writeln!(page, "| `{}` | {} |", slot.name, code_list(choices.iter().map(|(word, _)| *word)))?;
        }
    }
    writeln!(page, "\n## Formulas\n\n| Formula | Gives |\n|---|---|")?;
    FORMULAS.iter().try_for_each(|formula| {
        writeln!(page, "| `{}({})` | {} |", formula.name, formula.parameters.join(", "), formula.help)
    })
}

fn write_phrases(page: &mut String, title: &str, phrases: &[Phrase]) -> std::fmt::Result {
    writeln!(page, "\n## {title}\n\n| Menu | Words | Meaning |\n|---|---|---|")?;
    let mut in_menus: Vec<&Phrase> = phrases.iter().collect();
    in_menus.sort_by_key(|phrase| phrases.iter().position(|other| other.menu == phrase.menu));
    in_menus.iter().try_for_each(|phrase| writeln!(page, "| {} | `{}` | {} |", phrase.menu, phrase.words, phrase.help))
}
