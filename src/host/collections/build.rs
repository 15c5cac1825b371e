//! Building a folder of carts into a collection, and doing again only what has changed.
//!
//! A cart's files are written before the index that lists them, and old ones are removed after it, so a site that is
//! being served is whole at every moment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::trial;
use crate::cart::{CartError, Result, folder, text};
use crate::host::carts::{self, Opened};
use crate::host::check::examine;
use crate::host::files::{self, Existing, failed};
use crate::host::home::children;
use crate::host::{cart_folder, headless};
use crate::limits::{ABOUT_BYTES, COLLECTION_CARTS, DOWNLOAD_BYTES, described};
use crate::share::collection::{Entry, FileHash, INDEX_FILE, Index, Inputs, MANIFEST_FILE, Manifest, Name, site};

/// Marks a folder as a site, and remembers what each cart in it was built from.
const RECORD_FILE: &str = ".railcart-build.json";
const DEEPEST_FOLDER: usize = 4;

/// What a curator starts with.
const STARTER: [(&str, &str); 5] = [
    (MANIFEST_FILE, include_str!("../../../bios/collection/collection.toml")),
    ("README.md", include_str!("../../../bios/collection/README.md")),
    (".github/workflows/collection.yml", include_str!("../../../bios/collection/workflow.yml")),
    (".gitignore", "/site/\n"),
    ("carts/.gitkeep", ""),
];

/// Adds to a folder those of the starting files that it lacks.
pub fn init(folder: &Path) -> Result<()> {
    let mut missing = STARTER.iter().filter(|(name, _)| !folder.join(name).exists());
    missing.try_for_each(|(name, text)| files::write(&folder.join(name), text.as_bytes(), Existing::Keep))
}

#[derive(Debug, Default)]
pub struct Built {
    /// How many the site lists.
    pub carts: usize,
    pub rebuilt: usize,
    pub removed: usize,
    /// Each of these carts is left out, or stays as it was last built.
    pub refused: Vec<CartError>,
    pub warnings: Vec<String>,
}

impl Built {
    pub fn summary(&self) -> String {
        let Built { carts, rebuilt, removed, .. } = self;
        let counts = [(*rebuilt, "new or changed"), (*removed, "removed"), (self.refused.len(), "refused")];
        let changes: Vec<String> =
            counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect();
        let changes = if changes.is_empty() { "none changed".to_owned() } else { changes.join(", ") };
        format!("{}: {changes}", text::counted(*carts, "cart"))
    }
}

/// Without it, or with one that cannot be read, every cart is built again.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    format: u16,
    /// A hash of each cart's files, and of all else that decides what is made from them.
    sources: BTreeMap<Name, FileHash>,
}

struct Builder<'a> {
    site: &'a Path,
    test_frames: u16,
    now: u64,
    old: HashMap<&'a Name, &'a Entry>,
    record: &'a Record,
}

struct Made {
    entry: Entry,
    source: FileHash,
    /// `None` if it was not built again.
    warnings: Option<Vec<String>>,
}

/// `progress` hears how many carts are done, and of how many.
pub fn build(
    source: &Path,
    site: &Path,
    existing: Existing,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Built> {
    let mut built = Built::default();
    let (manifest, sources) = (read_manifest(source)?, find_carts(source, &mut built)?);
    let Manifest { title, description, suggests, test_frames, .. } = manifest;
    let index = Index { title, description, suggests, carts: Vec::new() };
    let mut index = index.checked().map_err(|error| error.within(source.join(MANIFEST_FILE).display()))?;
    let record = claim(site, source, existing)?;
    let old = fs::read(site.join(INDEX_FILE)).ok().and_then(|bytes| Index::read(&bytes).ok()).unwrap_or_default();
    let builder = Builder {
        site,
        test_frames,
        now: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
        old: old.carts.iter().map(|entry| (&entry.name, entry)).collect(),
        record: &record,
    };

    let mut next_record = Record { format: 1, ..Record::default() };
    for ((name, _), made) in
        sources.iter().zip(in_parallel(&sources, progress, |(name, path)| builder.make(name, path)))
    {
        match made {
            Ok(Made { entry, source, warnings }) => {
                built.rebuilt += usize::from(warnings.is_some());
                built.warnings.extend(warnings.into_iter().flatten());
                next_record.sources.insert(name.clone(), source);
                index.carts.push(entry);
            }
            Err(error) => {
                built.refused.push(error);
                index.carts.extend(builder.old.get(name).copied().filter(|old| builder.is_whole(old)).cloned());
            }
        }
    }

    let index_text = index.write().map_err(|error| error.within(site.join(INDEX_FILE).display()))?;
    for entry in &index.carts {
        put(&site.join(entry.name.page_path()), site::cart_page(&index, entry).as_bytes())?;
    }
    site::shared_files(&index).iter().try_for_each(|(name, bytes)| put(&site.join(name), bytes))?;
    put(&site.join(INDEX_FILE), index_text.as_bytes())?;
    put(&site.join(RECORD_FILE), &serde_json::to_vec_pretty(&next_record).map_err(CartError::new)?)?;
    Ok(Built { carts: index.carts.len(), removed: sweep(site, &old, &index)?, ..built })
}

fn read_manifest(source: &Path) -> Result<Manifest> {
    let whole_path = source.canonicalize().map_err(failed(source))?;
    let is_manifest = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST_FILE));
    let mut manifest = Manifest::default();
    if let Some(path) = children(source).into_iter().find(is_manifest) {
        let bytes = files::read(&path, ABOUT_BYTES, described::ABOUT_BYTES)?;
        let read = text::decode(&bytes).and_then(|text| Manifest::from_toml(&text));
        manifest = read.map_err(|error| error.within(path.display()))?;
    }
    if manifest.title.trim().is_empty() {
        manifest.title = whole_path.file_name().unwrap_or_default().display().to_string();
    }
    Ok(manifest)
}

/// In order of name. Hidden folders and built sites are passed over.
fn find_carts(source: &Path, built: &mut Built) -> Result<Vec<(Name, PathBuf)>> {
    let refusal = |cause: &str, path: &Path| CartError::new(cause).within(path.display());
    if !source.is_dir() || cart_folder::has_file(source, folder::is_about) {
        return Err(refusal("a collection is built from a folder that has carts in it", source));
    }
    let mut found = BTreeMap::<Name, PathBuf>::new();
    let mut walk = WalkDir::new(source).min_depth(1).max_depth(DEEPEST_FOLDER).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| refusal(&error.to_string(), source))?;
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let is_passed_over = files::is_hidden(path) || path.join(RECORD_FILE).exists();
        let is_cart = !is_passed_over && carts::is_cart(path);
        if is_folder && (is_cart || is_passed_over) {
            walk.skip_current_dir();
        }
        if !is_cart {
            continue;
        }
        let stem = if is_folder { path.file_name() } else { path.file_stem() };
        let name = Name::from_stem(&stem.unwrap_or_default().to_string_lossy());
        if entry.path_is_symlink() {
            // A submitted link could publish any file of the curator's.
            built.refused.push(refusal("this is a link. Copy the cart in instead", path));
        } else if let Some(other) = found.insert(name.clone(), path.to_owned()) {
            // The name carries players' saved data, so it is never given to one of the two by chance.
            let cause = format!("this and {} would both be called {name}. Rename one", other.display());
            return Err(refusal(&cause, path));
        } else if found.len() > COLLECTION_CARTS {
            return Err(refusal(&format!("too many carts: {}", described::COLLECTION_CARTS), source));
        }
    }
    Ok(found.into_iter().collect())
}

/// Makes sure that a folder is ours to write in.
fn claim(site: &Path, source: &Path, existing: Existing) -> Result<Record> {
    let refuse = |cause: &str| Err(CartError::new(cause).within(site.display()));
    if site.canonicalize().is_ok_and(|site| source.canonicalize().is_ok_and(|source| source.starts_with(site))) {
        return refuse("the site needs a folder of its own, which does not hold the carts that it is built from");
    }
    if let Ok(bytes) = fs::read(site.join(RECORD_FILE)) {
        return Ok(serde_json::from_slice(&bytes).unwrap_or_default());
    }
    if existing == Existing::Keep && cart_folder::has_file(site, |name| !name.starts_with('.')) {
        return refuse("it has other files in it. Choose an empty folder, or add --force to build among them");
    }
    put(&site.join(RECORD_FILE), b"")?;
    Ok(Record::default())
}

impl Builder<'_> {
    fn make(&self, name: &Name, path: &Path) -> Result<Made> {
        let (source, old) = (self.fingerprint(path)?, self.old.get(name).copied());
        if let Some(old) = old.filter(|old| self.record.sources.get(name) == Some(&source) && self.is_whole(old)) {
            return Ok(Made { entry: old.clone(), source, warnings: None });
        }
        let in_cart = |error: CartError| error.within(path.display());
        let Opened { cart, root, notes, .. } = carts::open(path)?;
        let (report, cart) = (examine(&cart, &root), Arc::new(cart));
        report.errors(path).into_iter().next().map_or(Ok(()), Err)?;
        let (mut warnings, packed) = ([notes, report.warnings.clone()].concat(), report.into_file()?);
        let picture = trial::run(cart.clone(), self.test_frames).map_err(in_cart)?;
        if packed.len() > DOWNLOAD_BYTES {
            return Err(in_cart(CartError::new(format!("too large: {}", described::DOWNLOAD_BYTES))));
        }
        let is_blank = picture.image.pixels.windows(2).all(|pair| pair[0] == pair[1]);
        let label = cart.label.as_deref().map(folder::write_label).transpose().map_err(in_cart)?;
        let label = label.or_else(|| (!is_blank).then(|| headless::screenshot(&picture)));

        let mut entry = Entry::new(name.clone(), &packed, &cart.about, Inputs::of(&cart));
        entry.updated = old.filter(|old| old.hash == entry.hash).map_or(self.now, |old| old.updated);
        entry.label = label.as_deref().map(FileHash::of);
        put(&self.site.join(entry.hash.cart_path()), &packed)?;
        if let (Some(hash), Some(label)) = (entry.label, label) {
            put(&self.site.join(hash.label_path()), &label)?;
        }
        if entry.licence.is_empty() {
            warnings.push(format!(
                "{}: it gives no licence, so players cannot tell whether they may remix it",
                path.display()
            ));
        }
        Ok(Made { entry, source, warnings: Some(warnings) })
    }

    /// By content, because a fresh checkout gives every file a new date.
    fn fingerprint(&self, path: &Path) -> Result<FileHash> {
        let mut summary = format!("{} {} {:?}\n", env!("CARGO_PKG_VERSION"), self.test_frames, path.file_name());
        let parts = if path.is_dir() { cart_folder::own_files(path) } else { vec![path.to_owned()] };
        for part in parts.iter().filter(|part| part.is_file()) {
            let mut hasher = blake3::Hasher::new();
            let read =
                File::open(part).and_then(|file| hasher.update_reader(io::Read::take(file, DOWNLOAD_BYTES as u64)));
            summary += &format!("{} {:?}\n", read.map_err(failed(part))?.finalize(), part.strip_prefix(path));
        }
        Ok(FileHash::of(summary.as_bytes()))
    }

    fn is_whole(&self, entry: &Entry) -> bool {
        let size = |name: String| self.site.join(name).metadata().map_or(0, |metadata| metadata.len());
        size(entry.hash.cart_path()) == entry.size as u64
            && entry.label.is_none_or(|label| size(label.label_path()) > 0)
    }
}

/// Gives the results in the order of the items.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    progress: &(dyn Fn(usize, usize) + Sync),
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let take = || {
        let at = next.fetch_add(1, Ordering::Relaxed);
        let result = work(items.get(at)?);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
        Some((at, result))
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let count = thread::available_parallelism().map_or(1, usize::from);
        let spawn =
            |_| crate::host::with_main_stack().spawn_scoped(scope, || std::iter::from_fn(take).collect::<Vec<_>>());
        let threads: Vec<_> = (1..count).flat_map(spawn).collect();
        let own: Vec<_> = std::iter::from_fn(take).collect();
        let joined = threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(own).collect()
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Leaves a file alone if it is right already, so that an upload sends only what has changed. A site can be built
/// again, so its thousands of files are not each synced to the disk.
fn put(path: &Path, bytes: &[u8]) -> Result<()> {
    let is_same_size = path.metadata().is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
    if is_same_size && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let mut temporary = files::begin(path)?;
    temporary.as_file_mut().write_all(bytes).map_err(failed(path))?;
    temporary.persist(path).map(drop).map_err(|failure| failed(path)(failure.error))
}

/// Removes the pages of carts that have gone, and files named by a hash that nothing lists. Counts the carts.
fn sweep(site: &Path, old: &Index, new: &Index) -> Result<usize> {
    let names: HashSet<&Name> = new.carts.iter().map(|entry| &entry.name).collect();
    let used: HashSet<FileHash> =
        new.carts.iter().flat_map(|entry| [Some(entry.hash), entry.label]).flatten().collect();
    let gone: Vec<_> = old.carts.iter().filter(|entry| !names.contains(&entry.name)).collect();
    let is_unused = |path: &PathBuf| {
        let hash = path.file_stem().and_then(|stem| FileHash::try_from(stem.to_str()?.to_owned()).ok());
        hash.is_some_and(|hash| !used.contains(&hash))
    };
    let unused = ["carts", "labels"].into_iter().flat_map(|folder| children(&site.join(folder))).filter(is_unused);
    for path in unused.chain(gone.iter().map(|entry| site.join(entry.name.page_path()))).filter(|path| path.is_file()) {
        fs::remove_file(&path).map_err(failed(&path))?;
    }
    Ok(gone.len())
}
