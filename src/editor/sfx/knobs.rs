//! An effect's knobs, a group at a time, made from their table.

use crate::editor::kit::*;
use crate::sound::{Effect, Knob, KnobRange};

const ROWS: usize = 4;
pub const HEIGHT: i32 = ROW + ROWS as i32 * (ROW + GAP);
const LABEL_WIDTH: i32 = 78;
/// Past this, a slider's range is mostly used near zero.
const WIDE_RANGE: i32 = 400;

pub fn show(ui: &mut Ui, mut area: Rect, group: &mut usize, effect: &mut Effect) {
    let keys: Vec<String> = (1..=Knob::GROUPS.len()).map(|number| format!("shift+{number}")).collect();
    let tabs: Vec<Command> =
        Knob::GROUPS.iter().zip(&keys).map(|((name, _), key)| command("", name, key, "")).collect();
    *group = ui.tabs(area.cut_top(ROW), &tabs, *group).unwrap_or(*group);
    area.cut_top(GAP);
    let mut columns = [area.cut_left(area.width / 2 - 3), area];
    columns[1].cut_left(6);
    for (index, &knob) in Knob::GROUPS[*group].1.iter().enumerate() {
        show_knob(ui, columns[index / ROWS].cut_top(ROW + GAP).cut_top(ROW), knob, effect);
    }
}

fn show_knob(ui: &mut Ui, mut area: Rect, knob: Knob, effect: &mut Effect) {
    let (value, (low, high)) = (effect.get(knob), knob.bounds());
    let mut name = knob.name().replace('_', " ");
    name[..1].make_ascii_uppercase();
    let (label, hint) = match knob.range() {
        KnobRange::Number(.., unit) => (name.clone(), format!("{name}, in {unit}")),
        KnobRange::Note => (format!("{name} {}", knob.word(value)), name),
        _ => (name.clone(), name),
    };
    let control = command("", &hint, "", knob.help());
    if knob.range() == KnobRange::Switch {
        return effect.set(knob, value ^ i32::from(ui.toggle(area, control, value != 0)));
    }
    let label_area = area.cut_left(LABEL_WIDTH);
    ui.label(label_area, &label);
    ui.hint(label_area, command("", &format!("Click to reset to {}", knob.word(knob.default())), "", knob.help()));
    let changed = match knob.range() {
        KnobRange::Choice(words) => ui
            .dropdown(area, control, &knob.word(value), || words.iter().map(|&word| Item::new(word)))
            .map(|index| index as i32),
        _ if high - low > WIDE_RANGE => ui.curved_slider(area, control, value, low..=high),
        _ => ui.slider(area, control, value, low..=high),
    };
    effect.set(knob, changed.or(ui.clicked(label_area).then(|| knob.default())).unwrap_or(value));
}
