//! `import`.

use std::path::{Path, PathBuf};

use super::{Failed, one_of, open};
use crate::cart::{CartError, Origin};
use crate::host::carts::{self, Form};
use crate::host::home::Home;
use crate::host::{imports, terminal};
use crate::import::film::{Colouring, FilmOptions};
use crate::import::{self, Options};
use crate::limits::BANKS;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// What an image becomes, in place of what its size suggests. A large one is shrunk to a picture, or cut over banks
    #[arg(long = "as", value_name = "FORM", ignore_case = true)]
    #[arg(value_parser = one_of(import::Form::ALL, import::Form::name))]
    form: Option<import::Form>,
    /// The bank for sprites and tiles. A sheet takes the place of what is there
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..BANKS as i64))]
    bank: Option<u8>,
    #[command(flatten)]
    film: super::flc::Flags,
    /// How many of the cart's spare entries a film may own, or "all" for a whole palette of its own [default: 112]
    #[arg(long, alias = "colors", value_name = "N", value_parser = super::flc::read_colouring)]
    colours: Option<Colouring>,
    /// Leave a video's sound out
    #[arg(long)]
    silent: bool,
}

/// The cart is written only if every file comes in.
pub fn import(name: &Path, paths: &[PathBuf], flags: &Flags) -> Result<(), Failed> {
    let mut opened = open(name)?;
    let refuse = |cause: &str| Err(CartError::new(cause).within(name.display()).into());
    let path = match opened.origin {
        Origin::Local(path) if path.is_dir() || Form::named(&path) != Form::Lua => path,
        Origin::Local(_) => {
            return refuse("a lone Lua file holds only code. Make a cart of it with \"railcart unpack\"");
        }
        _ => return refuse("a bundled cart cannot be changed. Make a copy of it with \"railcart unpack\""),
    };
    let film = FilmOptions { colouring: flags.colours, is_silent: flags.silent, ..flags.film.options() };
    let options = Options { form: flags.form, bank: flags.bank.map(usize::from), film };
    let (mut lines, mut notes, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    for file in paths {
        let progress = terminal::Progress::new(file);
        let (outcome, source) = imports::import(&mut opened.cart, file, options, &|done| progress.show(done));
        drop(progress);
        let (report, named) = (outcome?, |line: &String| format!("{}: {line}", file.display()));
        lines.extend(report.lines.iter().map(named));
        notes.extend(report.notes.iter().map(named));
        sources.push(source);
    }
    carts::save(&path, &opened.cart)?;
    if let Err(error) = Home::find().and_then(|home| home.keep_sources(&path, opened.cart.about.id, &sources)) {
        notes.push(format!("the editors will not watch these files for changes: {error}"));
    }
    lines.iter().for_each(terminal::out);
    terminal::warn(&notes);
    Ok(())
}
