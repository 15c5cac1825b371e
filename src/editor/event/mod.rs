//! The event editor: sheets of *when* and *then*, put together from menus.

mod browser;
mod builder;
mod choices;
mod commands;
mod filler;
mod last_run;
mod layout;
mod lua_page;
mod names_page;
mod outline;
mod recipes;
mod sentence;
mod sheet;
mod work;

use std::rc::Rc;

use self::builder::{Builder, Progress};
use self::layout::Plan;
use self::lua_page::LuaPage;
use self::names_page::NamesPage;
use self::outline::{SheetId, Side};
use self::sheet::Hit;
use self::work::Work;
use super::kit::*;
use super::object::kinds::counted;
use super::{Document, Editor, Target};
use crate::cart::Cart;
use crate::limits::described;
use crate::sound::{Play, Sounds};

const WHOLE_CART: &str = "Every scene";
const SHEETS: Command =
    command("", "Which sheet of events", "s", "The cart's events run in every scene, before the scene's own.");
const PAGES: [Command; 3] = [
    command("event", "The events", "e", ""),
    command(
        "rule_flag",
        "Name values, flags and items",
        "k",
        "What the whole game remembers, and what each starts as.",
    ),
    command("code", "Show as Lua", "l", "Events run as this Lua. Read it to learn the language."),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Sheet,
    Names,
    Lua,
}

#[derive(Clone, Default)]
pub struct View {
    page: Page,
    /// It shows the sheet of the scene in focus, and not the cart's.
    is_scene: bool,
    /// The rows at the two ends of the selection.
    anchor: usize,
    caret: usize,
    /// One clause of the caret's event is selected instead.
    clause: Option<(Side, usize)>,
    scroll: i32,
    /// The names of the groups that are folded.
    folded: Vec<String>,
}

#[derive(Default)]
pub struct EventEditor {
    view: View,
    plan: Rc<Plan>,
    /// The sheet is to scroll to the selection.
    must_reveal: bool,
    /// What the mouse went down on, and whether it has been dragged since.
    grip: Option<(Hit, bool)>,
    builder: Option<Builder>,
    names: NamesPage,
    lua: LuaPage,
}

impl Editor for EventEditor {
    const TAB: Command<'static> = command(
        "event",
        "Events",
        "ctrl+6",
        "The rules of the game. In every frame, each event whose conditions hold runs its actions. Click a coloured \
         word to change it, and + to add more. After a run, the number of each event that fired is green.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        Work { ui, document, state: self }.show();
    }

    fn reveal(&mut self, target: &Target, cart: &Cart) -> bool {
        let &Target::Event { scene, number } = target else { return false };
        let id = SheetId(scene.filter(|index| *index < cart.scenes.len()));
        let row = Plan::new(id.of(cart), &[], &self.plan).row_of(number).unwrap_or(0);
        self.view = View { is_scene: id.0.is_some(), anchor: row, caret: row, ..View::default() };
        (self.must_reveal, self.builder) = (true, None);
        true
    }
}

impl Work<'_> {
    fn show(&mut self) {
        let mut area = BODY;
        let mut bar = area.cut_top(BUTTON + 2 * GAP).inset(GAP, GAP);
        self.show_sheet_menu(bar.cut_left(90));
        bar.cut_left(4);
        let page = self.ui.tabs(bar.cut_right(3 * (BUTTON + 4)), &PAGES, self.state.view.page as usize);
        let page = page.map(|index| [Page::Sheet, Page::Names, Page::Lua][index]);
        let is_leaving =
            self.state.view.page != Page::Sheet && (page == Some(self.state.view.page) || self.ui.key("escape"));
        self.state.view.page = if is_leaving { Page::Sheet } else { page.unwrap_or(self.state.view.page) };
        self.state.grip.take_if(|_| page.is_some());
        let (id, plan) = (self.id(), self.plan());
        match self.state.view.page {
            Page::Sheet => {
                self.show_toolbar(bar);
                self.show_sheet(area);
                self.ui.meter(
                    if id.0.is_some() { described::SCENE_EVENTS } else { described::CART_EVENTS },
                    plan.event_count(),
                );
            }
            Page::Names => {
                self.ui.paint(|canvas| _ = canvas.label(bar, "These are shared by all scenes", FAINT));
                self.state.names.show(self.ui, self.document, area.inset(3, 1));
            }
            Page::Lua => {
                let selected = plan.number(self.state.view.caret);
                let clicked = self.state.lua.show(self.ui, self.document, [bar, area], id, selected);
                if page.is_some() {
                    self.state.lua.turn_to(selected);
                }
                if let Some(row) = clicked.and_then(|number| plan.row_of(number)) {
                    self.state.view.page = Page::Sheet;
                    self.select_rows(row, row);
                }
            }
        }
        self.show_builder();
    }

    fn show_sheet_menu(&mut self, area: Rect) {
        let cart = self.document.cart();
        let names = || [WHOLE_CART].into_iter().chain(cart.scenes.iter().map(|scene| &*scene.name));
        let items = || {
            let item = |(index, name)| Item::new(name).picture(Picture::Icon(if index == 0 { "cart" } else { "map" }));
            let counts = cart.event_sheets().map(|sheet| counted(sheet.events().count(), "event"));
            names().enumerate().map(item).zip(counts).map(|(item, count)| item.detail(count))
        };
        let current = self.id().scene(&cart).map_or(WHOLE_CART, |scene| &scene.name);
        if let Some(index) = self.ui.dropdown(area, SHEETS, current, items) {
            self.state.view = View { page: self.state.view.page, is_scene: index > 0, ..View::default() };
            self.document.focus.scene = index.checked_sub(1).unwrap_or(self.document.focus.scene);
        }
    }

    fn play_sound(&mut self, sounds: &Sounds, name: &str) {
        let chip = &mut self.document.chip;
        chip.stop_all();
        if let Some(recording) = sounds.recording_named(name) {
            chip.play_recording(recording, Play::default());
        } else if let Some(effect) = sounds.effect_named(name).and_then(|number| sounds.effect(number)) {
            chip.play(effect, Play::default());
        }
    }

    fn show_builder(&mut self) {
        let revision = self.document.revision();
        let Some(mut builder) = self.state.builder.take().filter(|builder| builder.revision == revision) else {
            return;
        };
        let cart = self.document.cart();
        let progress = builder.show(self.ui, &cart);
        if let Some(name) = builder.take_sound() {
            self.play_sound(&cart.sounds, &name);
        }
        match progress {
            Progress::Open => self.state.builder = Some(builder),
            Progress::Dismissed => {}
            Progress::Built(clause) => self.accept(builder.purpose, clause),
        }
    }
}
