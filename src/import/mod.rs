//! Other tools' files as edits to a cart, and parts of a cart as other tools' files. What a file is goes by its
//! content, not its name.
//!
//! An import leaves a [`record`] in the cart. With that, the next import of the file can tell what changed in the
//! file from what changed in the console, and takes only the first.

mod art;
mod aseprite;
mod bitmap;
pub mod export;
pub mod film;
mod merge;
mod palette;
mod record;
mod report;
mod sound;
mod sprites;
mod tiled;

use std::io::{BufRead, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::film::{FilmOptions, Footage};
pub use self::report::{Made, Report, counted};
use crate::cart::property::choices;
use crate::cart::text::{self, quoted, steers_terminal};
use crate::cart::{Cart, CartError, Result, refuse, sound_file};
use crate::limits::{Limit, NAME_BYTES, described};
use crate::sound::Recording;

/// How much of a file is looked at to tell what it is.
pub const START_BYTES: usize = 4096;

/// What an import needs from a host. A path is the file to import, or one that it names: a tileset, an image or a template.
pub trait Files {
    /// The first [`START_BYTES`]. A folder has none.
    fn start(&self, path: &Path) -> Result<Vec<u8>>;

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>>;

    /// For a film's source, which may be too long to hold.
    fn stream(&self, path: &Path) -> Result<Box<dyn Stream>>;

    /// What is in a folder. `None` if it is not one.
    fn list(&self, path: &Path) -> Result<Option<Vec<PathBuf>>>;

    /// Video that only another program can decode, already as the options would have it.
    fn video(&self, path: &Path, options: &FilmOptions) -> Result<Footage<'_>>;

    fn soundtrack(&self, path: &Path, seconds: Range<f64>) -> Result<Option<Recording>>;

    /// Hears how far a long import has got, from 0 to 1. False stops it.
    fn goes_on(&self, _done: f32) -> bool {
        true
    }
}

pub trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

choices! {
    /// What an image becomes.
    Form { Sprites "sprites" Bank "bank" Picture "picture" Palette "palette" Film "film" }
}

/// What is not given is as it was the last time, or else goes by the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub form: Option<Form>,
    pub bank: Option<usize>,
    pub film: FilmOptions,
}

/// An import in progress.
struct Import<'a> {
    cart: Cart,
    /// What the file's contents are called in the cart.
    name: String,
    /// Keeps apart the records of an Aseprite file and of the image that was exported from it.
    family: &'static str,
    path: &'a Path,
    files: &'a dyn Files,
    options: Options,
    report: Report,
}

/// A file that a maker has imported, with the stamp that it and each file that it names had then.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Source {
    pub path: PathBuf,
    pub stamps: Vec<(PathBuf, Option<u64>)>,
}

impl Source {
    /// It takes the place of any file of its name, as its import did.
    pub fn add_to(self, sources: &mut Vec<Source>) {
        let name = |source: &Source| text::fold(&source.path.file_name().unwrap_or_default().to_string_lossy());
        sources.retain(|other| name(other) != name(&self));
        sources.push(self);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Film,
    Soundtrack,
    Recording,
    Aseprite,
    Midi,
    Sfxr,
    AnimatorPalette,
    Bitmap(bitmap::Format),
    /// XML or JSON.
    Markup,
    Palette,
    SfxrList,
}

impl Sort {
    fn of(start: &[u8]) -> Option<Sort> {
        let (text, _, _) = encoding_rs::UTF_8.decode(start);
        Some(match start {
            _ if film::is_video(start) || crate::flic::Header::recognises(start) => Sort::Film,
            _ if sound_file::is_sound(start) => Sort::Recording,
            _ if aseprite::is_aseprite(start) => Sort::Aseprite,
            _ if sound::midi::is_midi(start) => Sort::Midi,
            [100..=102, 0, 0, 0, _, 0, 0, 0, ..] => Sort::Sfxr,
            [_, _, _, _, 0x23, 0xb1, 0, 0, ..] => Sort::AnimatorPalette,
            _ if let Some(format) = bitmap::Format::of(start) => Sort::Bitmap(format),
            _ if text.trim_start().starts_with(['<', '{']) => Sort::Markup,
            _ if palette::is_palette(&text) => Sort::Palette,
            _ if sound::patch::is_list(&text) => Sort::SfxrList,
            _ => return None,
        })
    }
}

/// Brings a file in, and says what went where. On an error the cart is as it was.
pub fn import(cart: &mut Cart, path: &Path, options: Options, files: &dyn Files) -> Result<Report> {
    let stem: String = path.file_stem().unwrap_or_default().to_string_lossy().trim().nfc().collect();
    let mut import =
        Import { cart: cart.clone(), name: stem, family: "", path, files, options, report: Report::default() };
    let outcome =
        import.take().and_then(|()| import.cart.check_edit_of(cart).map_err(|error| CartError::new(error.cause)));
    outcome.map_err(|error| error.or_within(path.display()))?;
    *cart = import.cart;
    Ok(import.report.finish())
}

/// What a file that starts like this can become, if there is a choice.
pub fn forms(start: &[u8]) -> &'static [Form] {
    match Sort::of(start) {
        Some(Sort::Bitmap(_)) => Form::ALL,
        Some(Sort::Aseprite) => &[Form::Sprites, Form::Bank, Form::Picture, Form::Palette],
        _ => &[],
    }
}

impl Import<'_> {
    fn take(&mut self) -> Result<()> {
        let start = self.files.start(self.path)?;
        let wants_film = self.options.form == Some(Form::Film);
        let sort = match Sort::of(&start) {
            Some(Sort::Bitmap(_)) | None if wants_film => Sort::Film,
            Some(Sort::Recording) if wants_film => Sort::Soundtrack,
            Some(sort) => sort,
            None if self.files.list(self.path)?.is_some() => Sort::Film,
            None if start.is_empty() => refuse!("this file is empty"),
            None => refuse!("{UNKNOWN}"),
        };
        let choices = match sort {
            Sort::Film | Sort::Soundtrack => &[Form::Film],
            Sort::Palette | Sort::AnimatorPalette => &[Form::Palette],
            _ => forms(&start),
        };
        if let Some(form) = self.options.form.filter(|form| !choices.contains(form)) {
            refuse!("this kind of file cannot become {}", sprites::described_as(form));
        }
        let bytes = match sort {
            // It is read as it is encoded.
            Sort::Film => Vec::new(),
            Sort::Markup | Sort::Palette | Sort::SfxrList => {
                self.files.read(self.path, described::IMPORTED_TEXT_BYTES)?
            }
            _ => self.files.read(self.path, described::IMPORTED_FILE_BYTES)?,
        };
        let name = fit_name(&self.name);
        if name != self.name && sort != Sort::Recording {
            self.report.note(format!(
                "it goes by {}, since a name is up to {NAME_BYTES} bytes and safe on any disk",
                quoted(&name)
            ));
            self.name = name;
        }
        match sort {
            Sort::Film => film::import(self),
            Sort::Soundtrack => film::import_soundtrack(self, bytes),
            Sort::Recording => sound::recording::import(self, bytes),
            Sort::Aseprite => aseprite::import(self, &bytes),
            Sort::Midi => sound::midi::import(self, &bytes),
            Sort::Sfxr => sound::effect::import(self, &[sound::patch::from_binary(&bytes)?]),
            Sort::SfxrList => sound::effect::import(self, &sound::patch::from_list(&bytes)?),
            Sort::AnimatorPalette => palette::import(self, palette::from_animator(&bytes)),
            Sort::Palette => palette::import(self, palette::from_text(&text::decode(&bytes)?)?),
            Sort::Bitmap(format) => bitmap::import(self, format, &bytes),
            Sort::Markup => {
                let document = tiled::parse(&bytes)?;
                match sound::patch::from_json(&document) {
                    Some(patches) => sound::effect::import(self, &patches?),
                    None => tiled::import(self, &document),
                }
            }
        }
    }
}

const UNKNOWN: &str = "this kind of file cannot be imported. These can: Tiled maps and tilesets; Aseprite, PNG, GIF, \
    JPEG, TGA and PCX art; GIMP, JASC and hex palettes; sfxr and Bfxr effects; MIDI, WAV, Ogg Vorbis and FLAC sound; \
    FLI, FLC, video and folders of frames. For rarer kinds of video, add --as film";

/// A name that will do for a kind or an effect, and for a file in a cart on any disk.
fn fit_name(wanted: &str) -> String {
    let is_unsafe = |character: char| steers_terminal(character) || "\n\t\\/<>:\"|?*".contains(character);
    let name: String = wanted.nfc().map(|character| if is_unsafe(character) { '_' } else { character }).collect();
    let name = name.trim_matches(|character: char| character == '.' || character.is_whitespace());
    if name.len() > NAME_BYTES {
        // The hash keeps apart long names that start alike.
        format!("{}~{:.4}", &name[..name.floor_char_boundary(NAME_BYTES - 5)], blake3::hash(name.as_bytes()).to_hex())
    } else if name.is_empty() || crate::cart::is_windows_device(name) {
        fit_name(&format!("_{name}"))
    } else {
        name.to_owned()
    }
}

/// The first of `name`, `name 2`, `name 3` and so on that is not taken.
fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| fit_name(&format!("{name} {number}")));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).expect("the numbers never run out")
}

/// How many of the console's frames each of a run of pictures is held for. Rounding errors do not add up.
fn holds(milliseconds: impl IntoIterator<Item = u32>, report: &mut Report) -> Vec<u16> {
    const LONGEST: i64 = 3600;
    let (mut elapsed, mut shown) = (0, 0);
    let hold = |milliseconds: u32| {
        let exact = i64::from(milliseconds) * 60;
        elapsed += exact;
        let hold = ((elapsed + 500) / 1000 - shown).clamp(1, LONGEST);
        shown += hold;
        if (hold * 1000 - exact).abs() > 60 {
            report.note("the timing of animations was rounded to the console's 60 frames a second");
        }
        hold as u16
    };
    milliseconds.into_iter().map(hold).collect()
}
