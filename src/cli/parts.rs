//! `export`'s flags for one part of a cart.

use std::path::Path;

use super::{Failed, open};
use crate::host::files::Existing;
use crate::host::{imports, terminal};
use crate::import::export::Part;

#[derive(clap::Args)]
#[group(id = "part", multiple = false, conflicts_with = "native")]
#[command(next_help_heading = "One part of the cart")]
pub struct Flags {
    /// A scene, as a .tmj or .json map for Tiled or as a .png
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// A scene as a .png of its tiles and backdrops alone
    #[arg(long, value_name = "NAME")]
    tiles: Option<String>,
    /// A sprite bank, as a .png
    #[arg(long, value_name = "N")]
    bank: Option<usize>,
    /// A picture, as a .png
    #[arg(long, value_name = "NAME")]
    picture: Option<String>,
    /// An effect or a recording, by name or number, as a .wav
    #[arg(long, value_name = "NAME")]
    effect: Option<String>,
    /// A song played once, by name or number, as a .wav
    #[arg(long, value_name = "NAME")]
    song: Option<String>,
    /// A film, as an .flc with its sound in a .wav beside it, or as a .gif
    #[arg(long, value_name = "NAME")]
    film: Option<String>,
}

impl Flags {
    /// The ways that the part asked for can be written. There are none if it is the whole cart.
    pub fn parts(&self) -> Vec<Part> {
        let picture = |name: &Option<String>, is_bare| name.clone().map(|name| Part::Scene { name, is_bare });
        let film = |is_gif| self.film.clone().map(|name| Part::Film { name, is_gif });
        let parts = [
            self.scene.clone().map(Part::Map),
            picture(&self.scene, false),
            picture(&self.tiles, true),
            self.bank.map(Part::Bank),
            self.picture.clone().map(Part::Picture),
            self.effect.clone().map(Part::Effect),
            self.song.clone().map(Part::Song),
            film(false),
            film(true),
        ];
        parts.into_iter().flatten().collect()
    }
}

pub fn export(name: &Path, parts: &[Part], output: &Path, existing: Existing) -> Result<(), Failed> {
    let Some(part) = parts.iter().find(|part| part.suits(output)) else {
        let endings: Vec<&str> = parts.iter().flat_map(Part::endings).copied().collect();
        super::misuse(&format!("for that, OUT must end in .{}", endings.join(" or .")))
    };
    let outcome = imports::export(&open(name)?.cart, part, output, existing);
    let (paths, notes) = outcome.map_err(|error| error.or_within(name.display()))?;
    terminal::warn(&notes);
    paths.iter().for_each(|path| terminal::out(format_args!("Wrote {}", path.display())));
    Ok(())
}
