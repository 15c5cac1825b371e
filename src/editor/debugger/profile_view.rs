//! The profiler: a graph of frames against the budget, and one frame's cycles by function or by event.

use std::collections::BTreeMap;
use std::task::Poll;

use super::{Debugger, Pace, Subject, View};
use crate::console::{Profile, api};
use crate::editor::Desk;
use crate::editor::code::page::BUILT_IN;
use crate::editor::kit::*;
use crate::editor::progress::Aside;
use crate::limits::CYCLES_PER_FRAME;
use crate::lua::{Cost, Place};
use crate::stage::compile;

const BUDGET: u64 = CYCLES_PER_FRAME as u64;
/// How many sixtieths of a second a profile stays on show while the game plays.
const READING_TIME: u64 = 24;
const GRAPH_HEIGHT: i32 = 44;
const BAR_WIDTH: i32 = 2;
/// What the top of the graph may stand for, in hundredths of the budget.
const SCALES: [u64; 11] = [1, 2, 5, 10, 25, 50, 125, 200, 400, 1000, 10_000];

const TABLES: [Command; 2] = [command("", "Functions", "", ""), command("", "Events", "", "")];
const COLUMNS: [(Command, i32); 3] = [
    (command("", "Calls", "", "How often it ran in this frame. Click to sort by it."), 34),
    (command("", "Own", "", "Its cycles, without those of the functions that it called. Click to sort by it."), 50),
    (command("", "Total", "", "Its cycles, with those of the functions that it called. Click to sort by it."), 50),
];

/// The console's own work, by the names of the functions that do it.
const CHORES: [(&str, &str); 6] = [
    ("begin_frame", "(moving objects)"),
    ("show", "(drawing the scene)"),
    ("dialogue", "(drawing dialogue)"),
    ("__index", "(reading objects)"),
    ("__newindex", "(changing objects)"),
    ("compile", "(compiling events)"),
];

pub struct ProfileView {
    by_event: bool,
    /// Its place in `COLUMNS`.
    order: usize,
    list: List,
    /// The frame at the right of the graph, which stays put while one in sight is chosen.
    last_frame: u64,
    /// The count that is under way.
    counting: Option<Aside<Option<Profile>>>,
    /// The debugger's moment and the interface's frame at which the last count began.
    asked: (u64, u64),
    profile: Option<Profile>,
    /// Those of the profile, by function and by event.
    tables: [Vec<Cost>; 2],
}

impl Default for ProfileView {
    fn default() -> ProfileView {
        let (list, counting, asked, profile, tables) = Default::default();
        ProfileView { by_event: false, order: 1, list, last_frame: 0, counting, asked, profile, tables }
    }
}

impl ProfileView {
    /// The profile of the last complete frame, if that has been counted at this moment.
    pub fn at(&self, moment: u64) -> Option<&Profile> {
        self.profile.as_ref().filter(|_| self.asked.0 == moment && self.counting.is_none())
    }

    fn set_profile(&mut self, profile: Option<Profile>) {
        self.tables = profile.as_ref().map(|profile| [by_function(profile), by_event(profile)]).unwrap_or_default();
        (self.profile, self.counting) = (profile, None);
    }
}

fn with_commas(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}

fn of_budget(cycles: u64) -> String {
    format!("{} cycles, {:.1}% of the budget", with_commas(cycles), 100.0 * cycles as f64 / BUDGET as f64)
}

/// What the cart could not have named is gathered under a few headings.
fn by_function(profile: &Profile) -> Vec<Cost> {
    let (cart, mut rows) = (&profile.cart, BTreeMap::<_, Cost>::new());
    for cost in profile.tally.functions().iter().filter(|cost| cost.own > 0) {
        let is_sheet = cost
            .place
            .as_ref()
            .is_some_and(|place| !cart.code.contains_key(&place.chunk) && place.chunk.ends_with(".events"));
        let chore = CHORES.iter().find(|(name, _)| *name == cost.name).map(|(_, chore)| *chore);
        let is_known = api::functions().any(|function| function.name() == cost.name)
            || api::is_given(cost.name.split('.').next().unwrap_or_default());
        let (name, total) = match (&cost.place, chore) {
            (Some(place), _) if is_sheet => (&*place.chunk, cost.total),
            (None, Some(chore)) => (chore, cost.total),
            (None, None) if !is_known => ("(other built-in code)", cost.own),
            _ => (&*cost.name, cost.total),
        };
        let key = (name.to_owned(), cost.place.as_ref().filter(|_| !is_sheet).map(ToString::to_string));
        let row = rows.entry(key).or_insert_with(|| Cost {
            name: name.to_owned(),
            place: cost.place.clone(),
            ..Cost::default()
        });
        (row.calls, row.own, row.total) = (row.calls + cost.calls, row.own + cost.own, row.total + total);
    }
    rows.into_values().collect()
}

/// An event's cycles are those of its lines, with all that they call.
fn by_event(profile: &Profile) -> Vec<Cost> {
    let (cart, mut rows) = (&profile.cart, Vec::new());
    for (scene, sheet) in compile::sheets(cart) {
        let file = compile::chunk_name(scene);
        let lines: BTreeMap<u32, u64> = profile.tally.lines_of(&file).collect();
        if lines.is_empty() {
            continue;
        }
        let (compiled, mut totals) = (compile::for_running(cart, scene), BTreeMap::<usize, (u32, u64)>::new());
        lines
            .into_iter()
            .filter(|(line, _)| *line > 1)
            .for_each(|(line, cycles)| totals.entry(compiled.event_at(line as usize)).or_insert((line, 0)).1 += cycles);
        for (number, event) in (1..).zip(sheet.events()) {
            let Some(&(line, total)) = totals.get(&number).filter(|_| !event.is_off) else { continue };
            let about = event.conditions.first().map_or("always".to_owned(), ToString::to_string);
            let name = format!("{number}. {about}{}", if scene.is_none() { " (every scene)" } else { "" });
            rows.push(Cost { name, place: Some(Place { chunk: file.clone(), line }), calls: 0, own: total, total });
        }
    }
    rows
}

impl Debugger {
    /// Has the host count the last frame, one count at a time, so that neither the game nor the window waits for it.
    fn count(&mut self, subject: &Subject, desk: &dyn Desk, is_settled: bool) {
        let (view, now) = (&mut self.profile, self.ui.frame());
        let is_due = match self.pace {
            Pace::Paused => is_settled,
            Pace::Playing => view.profile.is_none() || now >= view.asked.1 + READING_TIME,
            Pace::Stepping | Pace::Hurrying(_) => false,
        };
        if is_due && view.asked.0 != self.moment && view.counting.is_none() {
            view.asked = (self.moment, now);
            match subject.timeline.last_frame() {
                Some(frame) => view.counting = Some(Aside::start(desk, move |job| frame.profile(|| !job.is_over()))),
                None => view.set_profile(None),
            }
        }
        let Some(counting) = &view.counting else { return };
        let is_outdated = self.pace == Pace::Paused && view.asked.0 != self.moment;
        if is_outdated {
            counting.progress.end();
        }
        match counting.poll() {
            Poll::Ready(_) if counting.progress.is_over() => (view.counting, view.asked.0) = (None, 0),
            Poll::Ready(profile) => view.set_profile(profile.flatten()),
            Poll::Pending => {}
        }
        self.ui.wake_in(1);
    }

    pub(super) fn show_profile(&mut self, subject: &mut Subject, desk: &dyn Desk) {
        let mut area = BODY.inset(2, 0);
        area.cut_top(2);
        let graph = area.cut_top(GRAPH_HEIGHT);
        self.show_graph(subject, graph);
        self.count(subject, desk, self.ui.held(graph).is_none());
        let (view, mut heading) = (&mut self.profile, area.cut_top(ROW + 1));
        let counting = format!("Counting frame {}…", subject.machine().frames());
        let Some(profile) = &view.profile else {
            let text = if view.counting.is_some() { &counting } else { "Run a frame to see where its cycles go." };
            return self.ui.paint(|canvas| canvas.centred_label(area, text, FAINT));
        };
        if view.counting.is_some() && self.pace == Pace::Paused {
            self.ui.status(counting, ACCENT);
        }
        let cart = &profile.cart;
        self.ui.paint(|canvas| {
            heading.cut_left(canvas.label(heading.moved(1, 0), &format!("Frame {}:", profile.frame), TEXT) + 4);
            canvas.label(heading, &of_budget(profile.cycles), if profile.cycles > BUDGET { BAD } else { SOFT });
        });

        let mut head = area.cut_top(ROW);
        if let Some(index) = self.ui.tabs(head.cut_left(96), &TABLES, usize::from(view.by_event)) {
            view.by_event = index == 1;
        }
        head.cut_right(SCROLL_BAR + 2);
        let columns = || COLUMNS.into_iter().enumerate().rev().take(if view.by_event { 1 } else { 3 });
        let mut order = if view.by_event { 2 } else { view.order };
        for (index, (column, width)) in columns() {
            let place = head.cut_right(width);
            self.ui.paint(|canvas| canvas.right_label(place, column.name, if index == order { ACCENT } else { FAINT }));
            order = if self.ui.pressable(place, column) { index } else { order };
        }
        let figure = |cost: &Cost, column: usize| [cost.calls, cost.own, cost.total][column];
        let rows = &mut view.tables[usize::from(view.by_event)];
        rows.sort_by_key(|cost| std::cmp::Reverse(figure(cost, order)));
        area.cut_top(1);
        let right = area.right() - SCROLL_BAR - 2;
        let clicked = self.ui.list(area, &mut view.list, (rows.len(), LINE), None, |ui, index, row| {
            let (cost, mut rest) = (&rows[index], Rect { x: row.x + 2, width: right - row.x - 2, ..row });
            let share = figure(cost, order.max(1)) as f64 / profile.cycles.max(1) as f64;
            ui.paint(|canvas| {
                canvas.fill_rect(
                    Rect { width: (share * f64::from(row.width)).ceil() as i32, height: LINE - 1, ..row },
                    SELECTED,
                );
                for (column, (_, width)) in columns() {
                    canvas.right_label(
                        rest.cut_right(width),
                        &with_commas(figure(cost, column)),
                        if column == order { TEXT } else { FAINT },
                    );
                }
                canvas.label(rest, &cost.name, if cost.place.is_some() { TEXT } else { BUILT_IN });
            });
            let place = cost.place.as_ref().filter(|place| cart.code.contains_key(&place.chunk));
            let place = place.map_or(String::new(), |place| format!(", in {place}"));
            ui.hint(row, &format!("{:.1}% of this frame{place}", 100.0 * share));
            if cost.place.is_some() {
                ui.cursor(row, Cursor::Hand);
            }
        });
        if rows.is_empty() {
            self.ui.paint(|canvas| canvas.centred_label(area, "Nothing of this sort ran in this frame.", FAINT));
        }
        if let Some(place) = clicked.and_then(|index| rows[index].place.as_ref()) {
            self.code.turn_to(cart, place);
            self.view = View::Code;
        }
        view.order = if view.by_event { view.order } else { order };
    }

    fn show_graph(&mut self, subject: &mut Subject, area: Rect) {
        let (count, latest, now) =
            ((area.width / BAR_WIDTH) as u64, subject.timeline.latest(), subject.machine().frames());
        let last = &mut self.profile.last_frame;
        if now > *last || now + count <= *last {
            *last = (now + count / 2).min(latest);
        }
        *last = (*last).min(latest).max(count);
        let first = *last + 1 - count;
        let frame_at = |x: i32| (first + ((x - area.x) / BAR_WIDTH).clamp(0, count as i32 - 1) as u64).min(latest);
        if let Some(drag) = self.ui.drag(area) {
            self.ui.wake_in(1);
            if drag.began || drag.at != drag.before {
                self.seek(subject, frame_at(drag.at.0));
            }
        }
        let (probe, now) = (&*subject.probe, subject.machine().frames());
        let pointed = Some(frame_at(self.ui.mouse().0)).filter(|_| self.ui.hover(area));
        if let Some((frame, cycles)) = pointed.and_then(|frame| Some((frame, probe.cost(frame)?))) {
            self.ui.hint(area, &format!("Frame {frame}: {}", of_budget(cycles)));
            self.ui.cursor(area, Cursor::Hand);
        }
        let costs = || (first..=latest).take(count as usize).filter_map(|frame| Some((frame, probe.cost(frame)?)));
        let peak = costs().map(|(_, cycles)| cycles).max().unwrap_or(0);
        let scale =
            SCALES.into_iter().find(|scale| 9 * scale * BUDGET / 1000 >= peak).unwrap_or(SCALES[SCALES.len() - 1]);
        let height_of =
            |cycles: u64| ((cycles * 100 * area.height as u64).div_ceil(scale * BUDGET) as i32).min(area.height);
        self.ui.paint(|canvas| {
            canvas.fill_rect(area, WELL);
            for (frame, cycles) in costs() {
                let mut column = Rect { x: area.x + (frame - first) as i32 * BAR_WIDTH, width: BAR_WIDTH, ..area };
                let ink = [0x4f, WARNING, BAD][usize::from(cycles * 10 >= BUDGET * 9) + usize::from(cycles > BUDGET)];
                if frame == now || Some(frame) == pointed {
                    canvas.fill_rect(column, EDGE);
                }
                canvas.fill_rect(column.cut_bottom(height_of(cycles)), if frame == now { ACCENT } else { ink });
            }
            let (y, label) = match scale > 100 {
                true => (area.bottom() - height_of(BUDGET), "the budget".to_owned()),
                false => (area.y, format!("{scale}% of the budget")),
            };
            (area.x..area.right())
                .step_by(2)
                .for_each(|x| canvas.set_pixel(x, y, if scale > 100 { BAD } else { FAINT }));
            let tag = Rect::new(area.x, (y - LINE).max(area.y + 1), text_width(&label) + 3, LINE);
            canvas.fill_rect(tag, WELL);
            canvas.label(tag.moved(2, 0), &label, FAINT);
        });
    }
}
