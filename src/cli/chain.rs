//! `chain new` and `chain join`.

use std::path::PathBuf;

use super::{Failed, Force};
use crate::cart::text::counted;
use crate::host::{chain, terminal};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a car
    New {
        /// A file if it ends in .cart, and otherwise a folder
        path: PathBuf,
        /// An organiser's template, in place of Railcart's
        #[arg(long, value_name = "TEMPLATE")]
        from: Option<PathBuf>,
        #[command(flatten)]
        force: Force,
    },
    /// Check cars against their template, and join them into one game
    Join {
        /// A car, or a folder of cars
        #[arg(value_name = "CAR", required = true)]
        cars: Vec<PathBuf>,
        /// The chainwreck to write, which takes its title from this name
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// The template that the cars were started from, if not Railcart's
        #[arg(long, value_name = "TEMPLATE")]
        from: Option<PathBuf>,
        #[command(flatten)]
        force: Force,
    },
}

pub fn chain(command: Command) -> Result<(), Failed> {
    match command {
        Command::New { path, from, force } => {
            chain::new(&path, from.as_deref(), force.into())?;
            terminal::out(format_args!("Made {}. Make it your own with \"railcart edit\".", path.display()));
        }
        Command::Join { cars, output, from, force } => {
            let count = chain::join(&cars, from.as_deref(), &output, force.into())?;
            terminal::out(format_args!("Joined {} into {}.", counted(count, "car"), output.display()));
        }
    }
    Ok(())
}
