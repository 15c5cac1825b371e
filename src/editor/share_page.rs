//! The Share page: exporting, chainwrecks and collections, with no terminal. The host does the work in the background.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use super::document::Request;
use super::files::Chooser;
use super::kit::*;
use super::{Desk, Document, Tab, Target};
use crate::cart::{Cart, Origin, Result};
use crate::share::collection::Name;

/// Something for the host to make.
#[derive(Clone)]
pub enum Task {
    /// The ending of the path says as what.
    Export(Arc<Cart>),
    /// From this Railcart, or from the one named.
    Program(Arc<Cart>, Option<PathBuf>),
    /// With no template, Railcart's own is meant.
    NewCar {
        template: Option<PathBuf>,
    },
    Join {
        cars: PathBuf,
        template: Option<PathBuf>,
    },
    StartCollection,
    BuildCollection {
        carts: PathBuf,
    },
    ShelveCollection,
}

/// What came of a task.
#[derive(Default)]
pub struct Shared {
    pub summary: String,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

const TAB: Command = command(
    "share",
    "Share",
    "ctrl+k",
    "Turns the cart into something to send, starts and joins chainwrecks, and builds collections. An export is of \
     the cart as it is now, saved or not.",
);
const PAGE: Command = command("", "Web page", "w", "One file that plays in any browser, even offline.");
const ZIP: Command = command("", "Zip", "z", "The web page, laid out to upload to itch.io.");
const PICTURE: Command = command("", "Picture", "p", "A PNG of the label, which Railcart also plays.");
const PROGRAM: Command = command("", "Program", "g", "A program that starts straight into the game.");
const FILE: Command = command("", "Cart file", "f", "One .cart file, for anyone who has Railcart.");
const NEW_CAR: Command = command("", "Start a car", "c", "Makes a new cart that is your part, and opens it.");
const JOIN: Command = command("", "Join cars", "j", "Couples a folder of everyone's cars into one game.");
const TEMPLATE: Command = command("", "Template", "t", "What all cars start from: Railcart's, or an organiser's.");
const START: Command = command("", "Start one", "s", "Makes a folder for carts, ready for git if you like.");
const BUILD: Command = command("", "Build", "b", "Checks a folder of carts, and makes its site in \"site\".");
const OPEN: Command = command("", "Open it", "o", "Goes on to the game that was joined.");
const SHELVE: Command =
    command("", "Add to my shelf", "a", "Shows the collection on the shelf, as players will see it.");

const SECTIONS: [(&str, &str, &[Command]); 3] = [
    ("This cart", "Send one file. Most need no Railcart to play.", &[PAGE, ZIP, PICTURE, PROGRAM, FILE]),
    ("Chainwrecks", "One game by many people, who each make a car of it.", &[NEW_CAR, JOIN, TEMPLATE]),
    ("Collections", "Many carts as a web site, which any shelf can add.", &[START, BUILD]),
];
const BUTTON_WIDTH: i32 = 60;

/// What the open dialog is asking for.
enum Question {
    /// Where a task's result goes, and the ending that its name must have.
    Output(Task, &'static str),
    Replace(Task, PathBuf),
    Console,
    Template,
    Cars,
    Carts,
}

struct Running {
    task: Task,
    path: PathBuf,
    /// How many steps are done, and of how many.
    progress: Arc<Mutex<(usize, usize)>>,
    outcome: Receiver<Result<Shared>>,
}

pub struct SharePage {
    desk: Rc<dyn Desk>,
    template: Option<PathBuf>,
    question: Option<Question>,
    running: Option<Running>,
    /// What the last task had to say, and what may be done next with the path that it wrote.
    report: Vec<(String, u8)>,
    next: Option<(Command<'static>, PathBuf)>,
    list: List,
}

impl SharePage {
    pub fn new(desk: Rc<dyn Desk>) -> SharePage {
        let (template, question, running, report, next, list) = Default::default();
        SharePage { desk, template, question, running, report, next, list }
    }

    /// Gives the button that was pressed, with its area.
    fn show_section(&self, ui: &mut Ui, page: &mut Rect, section: usize) -> Option<(Command<'static>, Rect)> {
        let (heading, mut help, commands) = SECTIONS[section];
        ui.heading(page.cut_top(ROW), heading);
        let (mut row, mut pressed) = (page.cut_top(BUTTON), None);
        for &command in commands {
            let (face, width) = match (command, &self.template) {
                (TEMPLATE, None) => ("Template: Railcart's".to_owned(), 2 * BUTTON_WIDTH + GAP),
                (TEMPLATE, Some(path)) => (format!("Template: {}", file_name(path)), 2 * BUTTON_WIDTH + GAP),
                _ => (command.name.to_owned(), BUTTON_WIDTH),
            };
            let area = row.cut_left(width);
            row.cut_left(GAP);
            help = if ui.hover(area) { command.help } else { help };
            if ui.enabled(self.running.is_none(), |ui| ui.button_with(area, &face, command, false)) {
                pressed = Some((command, area));
            }
        }
        let line = page.cut_top(ROW + GAP);
        ui.paint(|canvas| _ = canvas.label(line, help, FAINT));
        pressed
    }

    fn show_report(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect) {
        if let Some(Running { progress, path, .. }) = &self.running {
            let (done, all) = *progress.lock().unwrap_or_else(PoisonError::into_inner);
            let count = if all > 0 { format!(": {done} of {all} carts") } else { "…".to_owned() };
            ui.wake_in(4);
            return ui.paint(|canvas| {
                canvas.fill_rect(area, WELL);
                let mut inside = area.inset(6, 8);
                canvas.label(inside.cut_top(ROW + GAP), &format!("Making {}{count}", file_name(path)), TEXT);
                let bar = inside.cut_top(5);
                canvas.rounded(bar, RAISED);
                canvas.fill_rect(Rect { width: (bar.width as usize * done / all.max(1)) as i32, ..bar }, GOOD);
            });
        }
        if let Some((command, path)) = self.next.clone() {
            let button = area.cut_bottom(BUTTON).cut_right(text_width(command.name) + 11);
            area.cut_bottom(GAP);
            match (ui.button(button, command), command) {
                (true, OPEN) => document.request = Some(Request::Open(path)),
                (true, _) => self.start(Task::ShelveCollection, path),
                (false, _) => {}
            }
        }
        let advice = if self.report.is_empty() { advice(&document.cart()) } else { Vec::new() };
        let lines = if self.report.is_empty() { &advice } else { &self.report };
        ui.list(area, &mut self.list, (lines.len(), LINE + 1), None, |ui, index, row| {
            ui.paint(|canvas| _ = canvas.label(row.inset(3, 0), &lines[index].0, lines[index].1));
        });
    }

    fn folder(&self, document: &Document) -> PathBuf {
        match &document.origin {
            Some(Origin::Local(path)) => path.parent().unwrap_or(path).to_owned(),
            _ => self.desk.disk().carts_folder(),
        }
    }

    fn ask(&mut self, ui: &mut Ui, question: Question, chooser: Chooser) {
        self.question = Some(question);
        ui.open("share path", chooser);
    }

    fn ask_where(&mut self, ui: &mut Ui, folder: PathBuf, task: Task, stem: &str, ending: &'static str) {
        let chooser = Chooser::to_export(self.desk.disk(), folder, &format!("{stem}{ending}"));
        self.ask(ui, Question::Output(task, ending), chooser);
    }

    fn export(&mut self, ui: &mut Ui, document: &Document, task: Task, ending: &'static str) {
        let stem = match (&document.origin, document.cart().about.title.trim()) {
            (None, "") => "game".to_owned(),
            (Some(origin), "") => {
                Name::from_stem(super::name_of(Some(origin)).split('.').next().unwrap_or("")).to_string()
            }
            (_, title) => Name::from_stem(title).to_string(),
        };
        self.ask_where(ui, self.folder(document), task, &stem, ending);
    }

    fn press(&mut self, ui: &mut Ui, document: &Document, command: Command, area: Rect) {
        let (disk, folder, export) = (self.desk.disk(), self.folder(document), Task::Export(document.cart()));
        match command {
            PAGE => self.export(ui, document, export, ".html"),
            ZIP => self.export(ui, document, export, ".zip"),
            PICTURE => self.export(ui, document, export, ".png"),
            FILE => self.export(ui, document, export, ".cart"),
            PROGRAM => ui.open(
                "share program",
                Menu::new(area, ["For this kind of computer", "From another system's Railcart"]),
            ),
            TEMPLATE => ui.open("share template", Menu::new(area, ["Railcart's", "An organiser's cart"])),
            NEW_CAR => self.ask_where(
                ui,
                disk.carts_folder(),
                Task::NewCar { template: self.template.clone() },
                "my car",
                ".cart",
            ),
            JOIN => self.ask(ui, Question::Cars, Chooser::to_pick_folder(disk, folder, "Which folder has the cars?")),
            BUILD => {
                self.ask(ui, Question::Carts, Chooser::to_pick_folder(disk, folder, "Which folder has the carts?"))
            }
            _ => {
                let chooser = Chooser::to_pick_folder(disk, folder, "Choose a folder, or name a new one");
                self.ask(ui, Question::Output(Task::StartCollection, ""), chooser);
            }
        }
    }

    fn take_answers(&mut self, ui: &mut Ui, document: &Document) {
        let disk = self.desk.disk();
        match ui.chosen("share program") {
            Some(0) => self.export(ui, document, Task::Program(document.cart(), None), std::env::consts::EXE_SUFFIX),
            Some(_) => self.ask(ui, Question::Console, Chooser::to_import(disk.clone(), self.folder(document))),
            None => {}
        }
        match ui.chosen("share template") {
            Some(0) => self.template = None,
            Some(_) => self.ask(ui, Question::Template, Chooser::to_open(disk.clone(), self.folder(document))),
            None => {}
        }
        if ui.chosen("share replace") == Some(0)
            && let Some(Question::Replace(task, path)) = self.question.take()
        {
            self.start(task, path);
        }
        let Some(path) = ui.entered("share path").map(PathBuf::from) else { return };
        match self.question.take() {
            Some(Question::Output(task @ Task::StartCollection, _)) => self.start(task, path),
            Some(Question::Output(task, ending)) => self.write(ui, document, task, with_ending(path, ending)),
            Some(Question::Console) => {
                let is_for_windows = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"));
                self.export(
                    ui,
                    document,
                    Task::Program(document.cart(), Some(path)),
                    if is_for_windows { ".exe" } else { "" },
                );
            }
            Some(Question::Template) => self.template = Some(path),
            Some(Question::Cars) => {
                let task = Task::Join { cars: path, template: self.template.clone() };
                self.ask_where(ui, disk.carts_folder(), task, "our chainwreck", ".cart");
            }
            Some(Question::Carts) => self.start(Task::BuildCollection { carts: path.clone() }, path.join("site")),
            Some(Question::Replace(..)) | None => {}
        }
    }

    /// Starts a task that writes one file, after asking if one is there.
    fn write(&mut self, ui: &mut Ui, document: &Document, task: Task, path: PathBuf) {
        if document.origin == Some(Origin::Local(path.clone())) {
            ui.warn("That is the cart that is open. Save it with Ctrl+S, or choose another name");
        } else if self.desk.disk().stamp(&path).is_some() {
            let text = format!("{} is already there.", tail(&path.display().to_string(), 90));
            ui.ask("share replace", "Replace it?", &text, &["Replace", "Cancel"]);
            self.question = Some(Question::Replace(task, path));
        } else {
            self.start(task, path);
        }
    }

    fn start(&mut self, task: Task, path: PathBuf) {
        let (disk, (sender, outcome), progress) = (self.desk.disk(), channel(), Arc::<Mutex<_>>::default());
        self.running = Some(Running { task: task.clone(), path: path.clone(), progress: progress.clone(), outcome });
        self.desk.run_aside(Box::new(move || {
            let tell = |done, all| *progress.lock().unwrap_or_else(PoisonError::into_inner) = (done, all);
            // The editors may have closed by then.
            sender.send(disk.share(task, &path, &tell)).ok();
        }));
    }

    fn take_outcome(&mut self, document: &mut Document) {
        let Some(outcome) = self.running.as_ref().map(|running| running.outcome.try_recv()) else { return };
        let Some(Running { task, path, .. }) = self.running.take_if(|_| !matches!(outcome, Err(TryRecvError::Empty)))
        else {
            return;
        };
        (self.report, self.next, self.list) = Default::default();
        match outcome {
            Ok(Ok(Shared { summary, faults, warnings })) => {
                self.report.extend(lines(&summary, if faults.is_empty() { GOOD } else { WARNING }));
                self.report.extend(lines(&path.display().to_string(), SOFT));
                self.report.extend(faults.iter().take(MOST_LINES).flat_map(|fault| lines(fault, BAD)));
                self.report.extend(warnings.iter().take(MOST_LINES).flat_map(|warning| lines(warning, FAINT)));
                match task {
                    Task::NewCar { .. } => document.request = Some(Request::Open(path)),
                    Task::Join { .. } => self.next = Some((OPEN, path)),
                    Task::BuildCollection { .. } => self.next = Some((SHELVE, path)),
                    _ => {}
                }
            }
            Ok(Err(error)) => self.report = lines(&error.to_string(), BAD),
            Err(_) => self.report = lines("The work stopped before it was done.", BAD),
        }
    }
}

impl Tab for SharePage {
    fn command(&self) -> Command<'static> {
        TAB
    }

    /// Nothing on this page can be undone, so there is no view to come back to.
    fn copy_view(&mut self) -> Rc<dyn Any> {
        Rc::new(())
    }

    fn restore_view(&mut self, _: &dyn Any) {}

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        self.take_answers(ui, document);
        self.take_outcome(document);
        let mut page = BODY.inset(6, 4);
        for section in 0..SECTIONS.len() {
            if let Some((command, area)) = self.show_section(ui, &mut page, section) {
                self.press(ui, document, command, area);
            }
        }
        self.show_report(ui, document, page);
    }

    fn reveal(&mut self, _: &Target, _: &Cart) -> bool {
        false
    }
}

const MOST_LINES: usize = 200;

fn lines(text: &str, colour: u8) -> Vec<(String, u8)> {
    wrapped(text, columns(FONT, BODY.width - 24), MOST_LINES).into_iter().map(|line| (line, colour)).collect()
}

/// What people who get the cart will be told of it.
fn advice(cart: &Cart) -> Vec<(String, u8)> {
    let about = &cart.about;
    let texts = [("title", &about.title), ("author", &about.author), ("licence", &about.licence)];
    let missing = texts.into_iter().filter(|(_, text)| text.is_empty()).map(|(name, _)| name);
    let missing: Vec<&str> = missing.chain(cart.label.is_none().then_some("label")).collect();
    let mut advice = match missing.is_empty() {
        true => lines(&format!("{} by {} goes out under {}.", about.title, about.author, about.licence), SOFT),
        false => lines(&format!("Still to fill in on the Cart page: {}.", missing.join(", ")), WARNING),
    };
    for credit in about.remix_of.iter().take(MOST_LINES) {
        advice.extend(lines(&format!("It credits {credit}."), SOFT));
    }
    if about.remix_of.first().is_some_and(|original| original.licence != about.licence) {
        advice.extend(lines("Its licence is no longer the original's. See that the original allows that.", WARNING));
    }
    advice
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn with_ending(path: PathBuf, ending: &str) -> PathBuf {
    let name = file_name(&path);
    if name.to_lowercase().ends_with(ending) { path } else { path.with_file_name(name + ending) }
}
