//! What the editors need from a host.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::Habits;
use crate::cart::{Cart, CartId, Origin, Result};
use crate::editor::kit::Clipboard;
use crate::editor::{Shared, Task};
use crate::import::export::Part;
use crate::import::{Form, Options, Report, Source};

pub type Job = Box<dyn FnOnce() + Send>;

pub trait Desk {
    fn clipboard(&self) -> Rc<dyn Clipboard>;

    fn disk(&self) -> Arc<dyn Disk>;

    /// Runs jobs one at a time, in order. With a window that is in the background, so that no frame waits for a disk.
    fn run(&self, job: Job);

    /// Runs a job that may be long, and that a save should not have to wait for.
    fn run_aside(&self, job: Job) {
        self.run(job);
    }
}

pub trait Disk: Send + Sync {
    fn open(&self, path: &Path) -> Result<(Cart, Origin)>;

    fn read(&self, path: &Path) -> Result<Cart> {
        self.open(path).map(|(cart, _)| cart)
    }

    /// A failure leaves what was there whole. Gives the path with no links in it.
    fn write(&self, path: &Path, cart: &Cart) -> Result<PathBuf>;

    /// Changes whenever the cart at a path may have. `None` if nothing is there.
    fn stamp(&self, path: &Path) -> Option<u64>;

    fn is_cart(&self, path: &Path) -> bool;

    /// `goes_on` hears how far it has got. Also gives what was read, whether or not it could be imported.
    fn import(
        &self,
        cart: &mut Cart,
        path: &Path,
        options: Options,
        goes_on: &dyn Fn(f32) -> bool,
    ) -> (Result<Report>, Source);

    /// What a file can be imported as, if there is a choice.
    fn forms(&self, path: &Path) -> &'static [Form];

    /// The files that this user has imported into the cart at a path.
    fn sources(&self, cart: &Path, id: Option<CartId>) -> Vec<Source>;

    fn keep_sources(&self, cart: &Path, id: Option<CartId>, sources: &[Source]) -> Result<()>;

    /// Gives the files that it wrote, and what they could not hold.
    fn export(&self, cart: &Cart, part: &Part, path: &Path, may_replace: bool) -> Result<(Vec<PathBuf>, Vec<String>)>;

    /// Makes something at a path, replacing any file there. `progress` hears how many carts are done, and of how many.
    fn share(&self, task: Task, path: &Path, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Shared>;

    /// Whether a path is for a lone Lua file, which holds nothing else.
    fn is_sketch(&self, path: &Path) -> bool;

    fn is_folder(&self, path: &Path) -> bool;

    /// The folders and carts in a folder, in order. If it `has_all_files`, every file counts as a cart and no folder does.
    fn list(&self, folder: &Path, has_all_files: bool) -> Result<Vec<Entry>>;

    /// The folder that the shelf shows.
    fn carts_folder(&self) -> PathBuf;

    /// Where this user's own files are.
    fn user_folder(&self) -> PathBuf;

    fn habits(&self) -> Result<Habits>;

    /// It does not replace what it cannot read, such as a newer release's.
    fn keep_habits(&self, habits: &Habits) -> Result<()>;

    fn templates(&self) -> Vec<(String, Cart)>;

    fn new_id(&self) -> Result<CartId>;

    /// Adds to the saves that are kept of the cart at a path, unless it is the same as the last.
    fn keep_save(&self, path: &Path, cart: &Cart) -> Result<()>;

    /// Newest first.
    fn earlier_saves(&self, path: &Path) -> Vec<Kept>;

    /// Sets room aside for recovery copies, in case the disk fills.
    fn reserve_room(&self);

    /// Replaces this program's one recovery copy.
    fn keep_recovery(&self, origin: Option<&Origin>, cart: &Cart) -> Result<()>;

    fn drop_recovery(&self);

    /// The recovery copies left by programs that are no longer running, newest first.
    fn recoveries(&self) -> Vec<Kept>;

    fn forget(&self, recovery: &Kept);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    /// If not, it is a folder to look in.
    pub is_cart: bool,
}

/// A copy of a cart that the host keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    pub file: PathBuf,
    /// What it is a copy of, unless that was never saved.
    pub origin: Option<Origin>,
    pub age: Duration,
}

impl Kept {
    /// Such as "5 minutes ago".
    pub fn when(&self) -> String {
        let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
        match units
            .into_iter()
            .map(|(seconds, unit)| (self.age.as_secs() / seconds, unit))
            .find(|(count, _)| *count > 0)
        {
            Some((1, unit)) => format!("1 {unit} ago"),
            Some((count, unit)) => format!("{count} {unit}s ago"),
            None => "just now".to_owned(),
        }
    }
}

/// What a cart goes by: the name of its file.
pub fn name_of(origin: Option<&Origin>) -> String {
    match origin {
        Some(Origin::Local(path)) => file_name(path),
        Some(Origin::Bundled(name) | Origin::Collection { name, .. }) => name.clone(),
        None => "new cart".to_owned(),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
