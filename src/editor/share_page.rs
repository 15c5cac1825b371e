//! The Share page: exporting, chainwrecks and collections, with no terminal. The host does the work in the background.

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use super::document::Request;
use super::files::{Chooser, Purpose, ask_to_replace, file_name};
use super::kit::*;
use super::progress::Aside;
use super::{Document, Editor};
use crate::cart::{Cart, Result};
use crate::share::chain::check_template;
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

const PAGE: Command = command("", "Web page", "w", "One file that plays in any browser, even offline.");
const ZIP: Command = command("", "Zip", "z", "The web page, laid out to upload to itch.io.");
const PICTURE: Command = command("", "Picture", "p", "A PNG of the label, which Railcart also plays.");
const PROGRAM: Command = command("", "Program", "g", "A program that starts straight into the game.");
const FILE: Command = command("", "Cart file", "f", "One .cart file, for anyone who has Railcart.");
const NEW_CAR: Command = command("", "Start a car", "c", "Makes a new cart that is your part, and opens it.");
const JOIN: Command = command("", "Join cars", "j", "Couples a folder of everyone's cars into one game.");
const TEMPLATE: Command = command("", "Template", "t", "What every car starts from, and must keep to.");
const START: Command = command("", "Start one", "s", "Makes a folder for carts, ready for git if you like.");
const BUILD: Command = command("", "Build", "b", "Checks a folder of carts, and makes its web site.");
const OPEN: Command = command("", "Open it", "o", "Goes on to the game that was joined.");
const SHELVE: Command =
    command("", "Add to my shelf", "a", "Shows the collection on the shelf, as players will see it.");
const COPY_PATH: Command = command("", "Copy its path", "ctrl+c", "To paste into a browser or a file manager.");

/// Each with what it is for, its buttons, and their width.
const SECTIONS: [(&str, &str, &[Command], i32); 3] = [
    ("This cart", "as one file. Most need no Railcart to play", &[PAGE, ZIP, PICTURE, PROGRAM, FILE], 60),
    ("Chainwrecks", "one game by many people, who each make a car", &[NEW_CAR, JOIN, TEMPLATE], 75),
    ("Collections", "many carts as a web site, for any shelf", &[START, BUILD], 75),
];
const TEMPLATES: [&str; 2] = ["Railcart's", "An organiser's cart"];
const MOST_LINES: usize = 200;

/// What the open dialog is asking for.
enum Question {
    /// Where a task's result goes, and the ending that its name must have.
    Output(Task, &'static str),
    Replace(Task, PathBuf),
    Console,
    Template,
    Cars,
    Collection,
    Carts,
}

struct Running {
    task: Task,
    path: PathBuf,
    job: Aside<Result<Shared>>,
}

#[derive(Default)]
pub struct SharePage {
    template: Option<PathBuf>,
    /// The one that was last started or built.
    collection: Option<PathBuf>,
    question: Option<Question>,
    running: Option<Running>,
    /// What the last task had to say, and what may be done next with the path that it wrote.
    report: Vec<(String, u8)>,
    next: Option<(Command<'static>, PathBuf)>,
    list: List,
}

impl Editor for SharePage {
    const TAB: Command<'static> = command(
        "share",
        "Share",
        "ctrl+k",
        "Turns the cart into something to send, starts and joins chainwrecks, and builds collections. An export is of \
         the cart as it is now, saved or not.",
    );

    type View = List;

    fn view(&mut self) -> &mut List {
        &mut self.list
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        self.take_answers(ui, document);
        self.take_outcome(document);
        let mut page = BODY.inset(6, 4);
        ui.enabled(self.running.is_none(), |ui| {
            (0..SECTIONS.len()).for_each(|section| self.show_section(ui, document, &mut page, section));
        });
        self.show_report(ui, document, page);
    }
}

impl SharePage {
    fn show_section(&mut self, ui: &mut Ui, document: &Document, page: &mut Rect, section: usize) {
        let ((heading, purpose, commands, width), mut line) = (SECTIONS[section], page.cut_top(ROW));
        ui.paint(|canvas| {
            line.cut_left(canvas.label(line, heading, TEXT) + FONT.width() - line.x);
            canvas.label(line, purpose, FAINT);
        });
        let mut row = page.cut_top(BUTTON);
        page.cut_top(2 * GAP + 1);
        for &command in commands {
            let area = row.cut_left(if command == TEMPLATE { row.width } else { width });
            row.cut_left(GAP);
            if command == TEMPLATE {
                self.show_template(ui, document, area);
            } else if ui.button(area, command) {
                self.press(ui, document, command, area);
            }
            ui.hint(area, Command { name: command.help.trim_end_matches('.'), help: "", ..command });
        }
    }

    fn show_template(&mut self, ui: &mut Ui, document: &Document, area: Rect) {
        let face = format!("Template: {}", self.template.as_deref().map_or(TEMPLATES[0].to_owned(), file_name));
        match ui.dropdown(area, TEMPLATE, &face, || TEMPLATES) {
            Some(0) => self.template = None,
            Some(_) => {
                let chooser = Chooser::new(document, Purpose::OpenCart, "Where is the organiser's template?");
                self.ask(ui, Question::Template, chooser.starting_in(document.files_folder(None)));
            }
            None => {}
        }
    }

    fn show_report(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect) {
        if let Some(Running { job, path, .. }) = &self.running {
            let percent = job.progress.percent() as i32;
            let count = if percent > 0 { format!(": {percent}%") } else { "…".to_owned() };
            ui.wake_in(4);
            return ui.paint(|canvas| {
                canvas.fill_rect(area, WELL);
                let mut inside = area.inset(6, 8);
                canvas.label(inside.cut_top(ROW + GAP), &format!("Making {}{count}", file_name(path)), TEXT);
                let bar = inside.cut_top(5);
                canvas.rounded(bar, RAISED);
                canvas.fill_rect(Rect { width: bar.width * percent / 100, ..bar }, GOOD);
            });
        }
        if let Some((command, path)) = self.next.clone() {
            let button = area.cut_bottom(BUTTON).cut_right(text_width(command.name) + 11);
            area.cut_bottom(GAP);
            match (ui.button(button, command), command) {
                (true, OPEN) => document.request = Some(Request::Open(path)),
                (true, SHELVE) => self.start(document, Task::ShelveCollection, path),
                (true, _) => {
                    ui.copy_text(path.display().to_string());
                    ui.notify("Copied the path");
                }
                (false, _) => {}
            }
        }
        let advice = if self.report.is_empty() { advice(&document.cart()) } else { Vec::new() };
        let lines = if self.report.is_empty() { &advice } else { &self.report };
        ui.list(area, &mut self.list, (lines.len(), LINE + 1), None, |ui, index, row| {
            ui.paint(|canvas| _ = canvas.label(row.inset(3, 0), &lines[index].0, lines[index].1));
        });
    }

    fn ask(&mut self, ui: &mut Ui, question: Question, chooser: Chooser) {
        self.question = Some(question);
        ui.open("share path", chooser);
    }

    /// A new cart goes on the shelf, unless the maker chooses another place.
    fn ask_for_cart(&mut self, ui: &mut Ui, document: &Document, task: Task, title: &'static str, name: &str) {
        let chooser =
            Chooser::new(document, Purpose::WriteFile, title).starting_in(document.desk.disk().carts_folder());
        self.ask(ui, Question::Output(task, ".cart"), chooser.named(name));
    }

    fn export(&mut self, ui: &mut Ui, document: &Document, task: Task, ending: &'static str) {
        let stem = match (&document.origin, document.cart().about.title.trim()) {
            (None, "") => "game".to_owned(),
            (Some(origin), "") => {
                Name::from_stem(super::name_of(Some(origin)).split('.').next().unwrap_or("")).to_string()
            }
            (_, title) => Name::from_stem(title).to_string(),
        };
        let chooser = Chooser::new(document, Purpose::WriteFile, "Export");
        // The plain name is often that of the cart itself.
        let plain = chooser.folder().join(format!("{stem}{ending}"));
        let is_taken = document.path() == Some(&plain) || document.desk.disk().is_folder(&plain);
        let name = format!("{stem}{}{ending}", if is_taken { "-export" } else { "" });
        self.ask(ui, Question::Output(task, ending), chooser.named(&name));
    }

    fn press(&mut self, ui: &mut Ui, document: &Document, command: Command, area: Rect) {
        let (export, folder) = (Task::Export(document.cart()), |title| Chooser::new(document, Purpose::Folder, title));
        match command {
            PAGE => self.export(ui, document, export, ".html"),
            ZIP => self.export(ui, document, export, ".zip"),
            PICTURE => self.export(ui, document, export, ".png"),
            FILE => self.export(ui, document, export, ".cart"),
            PROGRAM => {
                let other = Item::new("For another system").help("It is made from that system's download of Railcart");
                ui.open("share program", Menu::new(area, [Item::new("For this kind of computer"), other]));
            }
            NEW_CAR => {
                let task = Task::NewCar { template: self.template.clone() };
                self.ask_for_cart(ui, document, task, "Name your car", "my car.cart");
            }
            JOIN => self.ask(ui, Question::Cars, folder("Which folder has the cars?")),
            BUILD => {
                let chooser = self
                    .collection
                    .clone()
                    .into_iter()
                    .fold(folder("Which folder has the carts?"), Chooser::starting_in);
                self.ask(ui, Question::Carts, chooser);
            }
            _ => self.ask(ui, Question::Collection, folder("Choose a folder, or name a new one")),
        }
    }

    fn take_answers(&mut self, ui: &mut Ui, document: &mut Document) {
        match ui.chosen("share program") {
            Some(0) => self.export(ui, document, Task::Program(document.cart(), None), std::env::consts::EXE_SUFFIX),
            Some(_) => {
                let chooser = Chooser::new(document, Purpose::ReadFile, "Where is that system's Railcart program?");
                self.ask(ui, Question::Console, chooser);
            }
            None => {}
        }
        if ui.chosen("share replace") == Some(0)
            && let Some(Question::Replace(task, path)) = self.question.take()
        {
            self.start(document, task, path);
        }
        let Some(path) = ui.entered("share path").map(PathBuf::from) else { return };
        match self.question.take() {
            Some(Question::Output(task, ending)) => self.write(ui, document, task, with_ending(path, ending)),
            Some(Question::Console) => {
                let is_for_windows = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"));
                let task = Task::Program(document.cart(), Some(path));
                self.export(ui, document, task, if is_for_windows { ".exe" } else { "" });
            }
            Some(Question::Template) => self.choose_template(document, path),
            Some(Question::Cars) => {
                let task = Task::Join { cars: path, template: self.template.clone() };
                self.ask_for_cart(ui, document, task, "Name the joined game", "our chainwreck.cart");
            }
            Some(Question::Collection) => {
                self.collection = Some(path.clone());
                self.start(document, Task::StartCollection, path);
            }
            Some(Question::Carts) => {
                self.collection = Some(path.clone());
                self.start(document, Task::BuildCollection { carts: path.clone() }, path.join("site"));
            }
            Some(Question::Replace(..)) | None => {}
        }
    }

    /// A cart that is no template is refused now, and not only once a car has been named.
    fn choose_template(&mut self, document: &Document, path: PathBuf) {
        let name = file_name(&path);
        let checked = |cart: Cart| check_template(&cart).map_err(|error| error.within(&name));
        self.clear_report();
        match document.desk.disk().read(&path).and_then(checked) {
            Ok(()) => {
                self.report = lines(&format!("Cars will start from {name}, and be checked against it."), GOOD);
                self.template = Some(path);
            }
            Err(error) => self.report = lines(&error.to_string(), BAD),
        }
    }

    /// Starts a task that writes one file, after asking if one is there.
    fn write(&mut self, ui: &mut Ui, document: &mut Document, task: Task, path: PathBuf) {
        if matches!(task, Task::Export(_) | Task::Program(..)) {
            document.export_folder = path.parent().map(ToOwned::to_owned);
        }
        if document.path() == Some(&path) {
            ui.warn("That is the cart that is open. Save it with Ctrl+S, or choose another name");
        } else if document.desk.disk().stamp(&path).is_some() {
            ask_to_replace(ui, "share replace", &path.to_string_lossy());
            self.question = Some(Question::Replace(task, path));
        } else {
            self.start(document, task, path);
        }
    }

    fn start(&mut self, document: &Document, task: Task, path: PathBuf) {
        let (disk, (work, place)) = (document.desk.disk(), (task.clone(), path.clone()));
        let job = Aside::start(&*document.desk, move |progress| {
            disk.share(work, &place, &|done, all| _ = progress.goes_on(done as f32 / all.max(1) as f32))
        });
        self.running = Some(Running { task, path, job });
    }

    fn clear_report(&mut self) {
        (self.report, self.next, self.list) = Default::default();
    }

    fn take_outcome(&mut self, document: &mut Document) {
        let Some(Poll::Ready(outcome)) = self.running.as_ref().map(|running| running.job.poll()) else { return };
        let Some(Running { task, path, .. }) = self.running.take() else { return };
        self.clear_report();
        match outcome {
            Some(Ok(Shared { summary, faults, warnings })) => {
                self.report.extend(lines(&summary, if faults.is_empty() { GOOD } else { WARNING }));
                self.report.extend(lines(&path.display().to_string(), SOFT));
                self.report.extend(faults.iter().take(MOST_LINES).flat_map(|fault| lines(fault, BAD)));
                self.report.extend(warnings.iter().take(MOST_LINES).flat_map(|warning| lines(warning, FAINT)));
                match task {
                    Task::NewCar { .. } => document.request = Some(Request::Open(path)),
                    Task::Join { .. } => self.next = Some((OPEN, path)),
                    Task::BuildCollection { .. } => self.next = Some((SHELVE, path)),
                    Task::Export(_) | Task::Program(..) | Task::StartCollection => self.next = Some((COPY_PATH, path)),
                    Task::ShelveCollection => {}
                }
            }
            Some(Err(error)) => {
                self.report = lines(&format!("Not done: {error}"), BAD);
            }
            None => self.report = lines("The work stopped before it was done.", BAD),
        }
    }
}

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

fn with_ending(path: PathBuf, ending: &str) -> PathBuf {
    let name = file_name(&path);
    if name.to_lowercase().ends_with(ending) { path } else { path.with_file_name(name + ending) }
}
