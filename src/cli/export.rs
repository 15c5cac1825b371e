//! `export`.

use std::path::{Path, PathBuf};

use super::{Failed, Force, misuse, open};
use crate::host::export::{self, Target};
use crate::host::terminal;

#[derive(clap::Args)]
pub struct Flags {
    /// .html is a web player, .zip is that for itch.io, and .png is a picture that is also the cart
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write a program that starts straight into the game. For another platform, name its railcart program
    #[arg(long, value_name = "RAILCART")]
    native: Option<Option<PathBuf>>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    part: super::parts::Flags,
}

pub fn export(name: &Path, flags: &Flags) -> Result<(), Failed> {
    if let parts @ [_, ..] = &flags.part.parts()[..] {
        return super::parts::export(name, parts, &flags.output, flags.force.into());
    }
    let target = match (flags.native.clone(), Target::named(&flags.output)) {
        (Some(from), None) => Target::Program(from),
        (None, Some(target)) => target,
        (Some(_), Some(_)) => misuse("--native writes a program, so OUT cannot end in .html, .zip or .png"),
        (None, None) => misuse("OUT must end in .html, .zip or .png. For a program, add --native"),
    };
    let cart = open(name)?.cart;
    export::write(&cart, &flags.output, &target, flags.force.into())
        .map_err(|error| error.or_within(name.display()))?;
    terminal::out(format_args!("Exported {} to {}.", name.display(), flags.output.display()));
    Ok(())
}
