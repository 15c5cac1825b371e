//! Does the tasks of the editors' Share page. The page has already asked before anything is replaced.

use std::path::Path;

use super::collections::{Collections, build, locate};
use super::export::{self, Target};
use super::files::Existing;
use super::{carts, chain, check};
use crate::cart::{CartError, Result};
use crate::editor::{Shared, Task};

/// `home` is the data folder.
pub fn share(home: &Path, task: Task, path: &Path, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Shared> {
    let summary = match task {
        Task::Export(cart) => {
            match Target::named(path) {
                Some(target) => export::write(&cart, path, &target, Existing::Replace),
                None => check::fit_to_send(&cart)
                    .and_then(|file| carts::write_packed(path, &cart, &file, Existing::Replace)),
            }?;
            "Exported. This one file is all that you need to send:".to_owned()
        }
        Task::Program(cart, from) => {
            export::write(&cart, path, &Target::Program(from), Existing::Replace)?;
            "Exported. This program starts straight into the game:".to_owned()
        }
        Task::NewCar { template } => {
            chain::new(path, template.as_deref(), Existing::Replace)?;
            "Started a car:".to_owned()
        }
        Task::Join { cars, template } => match chain::join(&[cars], template.as_deref(), path, Existing::Replace)? {
            1 => "Made a game of 1 car:".to_owned(),
            count => format!("Joined {count} cars into one game:"),
        },
        Task::StartCollection => {
            build::init(path)?;
            "Started a collection. Put carts in its \"carts\" folder, name it in collection.toml, and then Build:"
                .to_owned()
        }
        Task::BuildCollection { carts } => {
            let built = build::build(&carts, path, Existing::Keep, progress)?;
            // The folder's own path would fill the page.
            let brief = |text: &str| {
                text.strip_prefix(&*carts.to_string_lossy()).unwrap_or(text).trim_start_matches(['/', '\\']).to_owned()
            };
            return Ok(Shared {
                summary: format!("Built with {}. Upload this folder to any web host:", built.summary()),
                faults: built.refused.iter().map(CartError::to_string).map(|fault| brief(&fault)).collect(),
                warnings: built.warnings.iter().map(|warning| brief(warning)).collect(),
            });
        }
        Task::ShelveCollection => {
            let index = Collections::new(home).add(&locate(&path.to_string_lossy())?)?;
            format!("{} is on your shelf, from:", index.title)
        }
    };
    Ok(Shared { summary, ..Shared::default() })
}
