//! The files and the clipboard that the editors work with.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use super::carts::{self, Form};
use super::copies::Copies;
use super::files::{self, Existing, failed};
use super::home::Home;
use super::{bundled, imports, pieces};
use crate::cart::{Cart, CartError, CartId, Origin, Result, text};
use crate::editor::kit::{Clipboard, MemoryClipboard};
use crate::editor::{Desk, Disk, Entry, Habits, Job, Kept, Shared, Task};
use crate::import::export::Part;
use crate::import::{self, Options, Report, Source};

const HABITS_FILE: &str = "editors.toml";

pub struct HomeDesk {
    disk: Arc<HomeDisk>,
    clipboard: Rc<dyn Clipboard>,
    worker: Option<Sender<Job>>,
}

struct HomeDisk {
    home: Home,
    copies: Copies,
    /// False with no window, where a script must do the same on every computer and leave the user's habits alone.
    is_personal: bool,
}

impl HomeDisk {
    fn new(home: Home, is_personal: bool) -> Arc<HomeDisk> {
        Arc::new(HomeDisk { copies: Copies::new(&home.0), home, is_personal })
    }
}

impl HomeDesk {
    /// For runs with no window: it has a clipboard of its own, and does each job at once.
    pub fn headless(home: Home) -> HomeDesk {
        HomeDesk { disk: HomeDisk::new(home, false), clipboard: Rc::<MemoryClipboard>::default(), worker: None }
    }

    /// It does its jobs on a thread.
    pub fn in_window(home: Home, clipboard: Rc<dyn Clipboard>) -> HomeDesk {
        let (worker, jobs) = channel::<Job>();
        thread::spawn(move || jobs.into_iter().for_each(|job| job()));
        HomeDesk { disk: HomeDisk::new(home, true), clipboard, worker: Some(worker) }
    }
}

impl Desk for HomeDesk {
    fn clipboard(&self) -> Rc<dyn Clipboard> {
        self.clipboard.clone()
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.disk.clone()
    }

    fn run(&self, job: Job) {
        match &self.worker {
            Some(worker) => worker.send(job).unwrap_or_else(|unsent| unsent.0()),
            None => job(),
        }
    }

    fn run_aside(&self, job: Job) {
        if self.worker.is_some() { _ = super::with_main_stack().spawn(job) } else { job() }
    }
}

impl Disk for HomeDisk {
    fn open(&self, path: &Path) -> Result<(Cart, Origin)> {
        carts::open(path).map(|opened| (opened.cart, opened.origin))
    }

    fn read(&self, path: &Path) -> Result<Cart> {
        if pieces::is_list(path) { pieces::read(path) } else { self.open(path).map(|(cart, _)| cart) }
    }

    fn write(&self, path: &Path, cart: &Cart) -> Result<PathBuf> {
        carts::save(path, cart)?;
        path.canonicalize().map_err(failed(path))
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        files::stamp(path)
    }

    fn is_cart(&self, path: &Path) -> bool {
        // A cart file may have any name.
        carts::is_cart(path) || (path.is_file() && carts::read_header(&Origin::Local(path.to_owned())).is_ok())
    }

    fn import(
        &self,
        cart: &mut Cart,
        path: &Path,
        options: Options,
        goes_on: &dyn Fn(f32) -> bool,
    ) -> (Result<Report>, Source) {
        imports::import(cart, path, options, goes_on)
    }

    fn forms(&self, path: &Path) -> &'static [import::Form] {
        imports::forms(path)
    }

    fn sources(&self, cart: &Path, id: Option<CartId>) -> Vec<Source> {
        self.home.sources(cart, id)
    }

    fn keep_sources(&self, cart: &Path, id: Option<CartId>, sources: &[Source]) -> Result<()> {
        self.home.keep_sources(cart, id, sources)
    }

    fn export(&self, cart: &Cart, part: &Part, path: &Path, may_replace: bool) -> Result<(Vec<PathBuf>, Vec<String>)> {
        imports::export(cart, part, path, if may_replace { Existing::Replace } else { Existing::Keep })
    }

    fn share(&self, task: Task, path: &Path, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Shared> {
        super::sharing::share(&self.home.0, task, path, progress)
    }

    fn is_sketch(&self, path: &Path) -> bool {
        Form::found(path) == Form::Lua
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path, has_all_files: bool) -> Result<Vec<Entry>> {
        if folder == self.carts_folder() {
            fs::create_dir_all(folder).map_err(failed(folder))?;
        }
        let entries = fs::read_dir(folder).map_err(failed(folder))?.flatten().filter_map(|entry| {
            let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
            let is_cart = if has_all_files { path.is_file() } else { carts::is_cart(&path) };
            (!name.starts_with('.') && (is_cart || path.is_dir())).then_some(Entry { name, is_cart })
        });
        let mut entries: Vec<Entry> = entries.collect();
        entries.sort_by_cached_key(|entry| (entry.is_cart, text::fold(&entry.name)));
        Ok(entries)
    }

    fn carts_folder(&self) -> PathBuf {
        // With no links in it, as the path of a cart in it has none.
        let folder = self.home.carts_folder();
        folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
    }

    fn user_folder(&self) -> PathBuf {
        std::env::home_dir().filter(|_| self.is_personal).unwrap_or_else(|| self.carts_folder())
    }

    fn habits(&self) -> Result<Habits> {
        if self.is_personal { self.home.read_toml(HABITS_FILE, Habits::from_toml) } else { Ok(Habits::default()) }
    }

    fn keep_habits(&self, habits: &Habits) -> Result<()> {
        if !self.is_personal {
            return Ok(());
        }
        self.habits()?;
        files::write(&self.home.0.join(HABITS_FILE), habits.to_toml()?.as_bytes(), Existing::Replace)
    }

    fn templates(&self) -> Vec<(String, Cart)> {
        let read = |name: &str| Ok::<_, CartError>((name.to_owned(), bundled::TEMPLATES.read(name, &mut Vec::new())?));
        bundled::TEMPLATES.names().flat_map(read).collect()
    }

    fn new_id(&self) -> Result<CartId> {
        carts::new_id()
    }

    fn keep_save(&self, path: &Path, cart: &Cart) -> Result<()> {
        self.copies.keep_save(path, cart)
    }

    fn earlier_saves(&self, path: &Path) -> Vec<Kept> {
        self.copies.earlier_saves(path)
    }

    fn reserve_room(&self) {
        self.copies.reserve_room();
    }

    fn keep_recovery(&self, origin: Option<&Origin>, cart: &Cart) -> Result<()> {
        self.copies.keep_recovery(origin, cart)
    }

    fn drop_recovery(&self) {
        self.copies.drop_recovery();
    }

    fn recoveries(&self) -> Vec<Kept> {
        self.copies.recoveries()
    }

    fn forget(&self, recovery: &Kept) {
        self.copies.forget(recovery);
    }
}
