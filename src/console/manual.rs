//! The pages of the manual that are made from tables. A test keeps the copies in `docs/` current.

use std::fmt::Write;

use super::api::{self, ROW_PIXELS_PER_CYCLE};
use super::foreign_names::FOREIGN;
use crate::limits;

/// `docs/api.md`.
pub fn api_page() -> String {
    let mut page = String::new();
    write_api(&mut page).expect("a string takes any text");
    page
}

fn write_api(page: &mut String) -> std::fmt::Result {
    writeln!(page, "# API\n\n<!-- Made from the table in src/console/api. Edit that. -->\n")?;
    writeln!(
        page,
        "Arguments in square brackets may be left out. [Writing carts](writing-carts.md) is the place to start.\n"
    )?;
    writeln!(page, "| Group | Functions |\n|---|---|")?;
    for group in api::GROUPS {
        let names = group.functions.iter().map(|function| format!("[`{0}`](#{0})", function.name()));
        writeln!(page, "| {} | {} |", group.name, names.collect::<Vec<_>>().join(" "))?;
    }
    writeln!(
        page,
        "\nA cost is on top of the Lua that makes the call. *Drawing* costs a cycle for each row, tile and byte of text, \
         one for each {ROW_PIXELS_PER_CYCLE} pixels filled or copied along a row, one for each pixel of a sloping line or \
         a scaled or rotated sprite, and two for each pixel of a `tline`. What is clipped away is free."
    )?;
    for group in api::GROUPS {
        writeln!(page, "\n## {} functions\n\n{}", group.name.trim_end_matches('s'), group.help)?;
        for function in group.functions {
            writeln!(page, "\n### {}\n\n`{}`\n", function.name(), function.signature)?;
            writeln!(page, "{} Cost: {}.\n\n```lua\n{}\n```", function.help, function.cost(), function.example)?;
        }
    }
    writeln!(page, "\n## Names from other consoles\n\nCalling one of these is an error that gives the same advice.\n")?;
    writeln!(page, "| Name | From | Here |\n|---|---|---|")?;
    FOREIGN.iter().try_for_each(|foreign| {
        writeln!(page, "| `{}` | {} | {} |", foreign.names, foreign.console, foreign.advice.replace('|', "\\|"))
    })
}

/// `docs/limits.md`.
pub fn limits_page() -> String {
    let mut page = LIMITS_INTRODUCTION.to_owned();
    for group in limits::ALL.chunk_by(|a, b| a.group == b.group) {
        page += &format!("\n## {}\n\n| Limit on | Is |\n|---|---|\n", group[0].group);
        page.extend(group.iter().map(|limit| format!("| {} | {} |\n", limit.name, limit.amount(limit.max))));
    }
    page
}

const LIMITS_INTRODUCTION: &str = "\
# Limits

<!-- Made from the table in src/limits.rs. Edit that. -->

Every limit is hard, visible and harmless. `railcart check` shows how much of each a cart's files use, and
`--stats` shows the peaks of a run.

| At the limit on | What happens |
|---|---|
| sprites | The extra sprite is not drawn, or the large one is cropped. The limit is named once on standard error |
| cycles | The game slows down, by the same amount on every computer, and computes just what it would have |
| a frame that never ends | In a window, Esc stops it. Without one it is an error with a traceback. `pcall` catches neither |
| Lua memory, the call stack, saved data | An ordinary Lua error, with file and line |
| anything in a cart's files | A message that names the file and the limit |
";
