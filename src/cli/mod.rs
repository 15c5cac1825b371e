//! The command line. `docs/commands.md` is its manual.

mod chain;
mod check;
mod collection;
mod events;
mod export;
mod flc;
mod import;
mod lua;
mod make;
mod parts;
mod run;
mod setup;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand};

use crate::cart::CartError;
use crate::host::carts::{self, Opened};
use crate::host::files::Existing;
use crate::host::{bundled, interrupt, terminal};

const CART_HELP: &str = "A .cart file, a cart folder, a .lua file, or the name of a bundled cart";

/// A fantasy console. With no arguments it boots to the shelf.
#[derive(Parser)]
#[command(name = "railcart", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(help = CART_HELP)]
    cart: Option<PathBuf>,
    /// If the cart cannot be opened, say why in a window. For launchers, which show no standard error
    #[arg(long, conflicts_with = "headless")]
    launched: bool,
    #[command(flatten)]
    flags: run::RunFlags,
}

/// A game made with Railcart.
#[derive(Parser)]
#[command(name = "game", version)]
struct GameLine {
    /// The flags require a cart. Here that is the program itself, so this is always given.
    #[arg(long, hide = true)]
    cart: bool,
    #[command(flatten)]
    flags: run::RunFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Play a cart
    Run {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        #[command(flatten)]
        flags: run::RunFlags,
    },
    /// Open a cart in the editors
    Edit {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        #[command(flatten)]
        flags: run::RunFlags,
    },
    /// Start a cart from a template
    New {
        /// A file if it ends in .cart, and otherwise a folder
        path: PathBuf,
        /// What to start from
        #[arg(long, value_name = "NAME", default_value = "lua", ignore_case = true)]
        #[arg(value_parser = PossibleValuesParser::new(bundled::TEMPLATES.names()))]
        template: String,
        #[command(flatten)]
        force: Force,
    },
    /// Write a cart as one file, to share
    Pack {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Write a cart as a folder, for git and outside editors
    Unpack {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        /// The folder to write
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Write a cart as a web page, a picture or a program
    Export {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        #[command(flatten)]
        flags: export::Flags,
    },
    /// Make a chainwreck: one game from many people's cars
    #[command(subcommand)]
    Chain(chain::Command),
    /// Show a cart's events as Lua, or turn them into Lua for good
    Events {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        #[command(flatten)]
        flags: events::Flags,
    },
    /// Compile a cart and show how much of each limit it uses
    Check {
        #[arg(help = CART_HELP)]
        cart: PathBuf,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Bring maps, art, palettes, sound and film into a cart
    Import {
        /// A .cart file or a cart folder
        cart: PathBuf,
        /// Each is named after its file, and updates what a file of that name made before
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        flags: import::Flags,
    },
    /// Publish a collection of carts, or use other people's
    #[command(subcommand)]
    Collection(collection::Command),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Add Railcart to the Linux desktop's menu, and have it open .cart files
    Desktop {
        /// Undo that
        #[arg(long)]
        remove: bool,
    },
    /// Encode, decode or describe FLI and FLC films
    #[command(subcommand)]
    Flc(flc::Command),
    /// Run plain Lua on the console's VM, with no cycle or memory limit
    Lua {
        file: PathBuf,
        /// What the script gets in `arg` and `...`
        #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

#[derive(Args, Clone, Copy)]
struct Force {
    /// Replace what is already there
    #[arg(long)]
    force: bool,
}

impl From<Force> for Existing {
    fn from(Force { force }: Force) -> Existing {
        if force { Existing::Replace } else { Existing::Keep }
    }
}

/// Reads one of some named things. The flag should have `ignore_case`.
fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    let find = move |given: String| all.iter().copied().find(|&item| name(item).eq_ignore_ascii_case(&given));
    PossibleValuesParser::new(all.iter().map(|&item| name(item)))
        .map(move |given| find(given).expect("clap has checked it"))
}

/// For flags that do not go together in a way that clap cannot see.
fn misuse(advice: &str) -> ! {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{advice}\n")).exit()
}

/// A command has failed, and has said why.
struct Failed;

impl From<CartError> for Failed {
    fn from(error: CartError) -> Failed {
        terminal::err(error);
        Failed
    }
}

/// Exits with 0, with 1 for a bad file or a cart's error, or with 2 for a bad command line.
/// `is_windowed` says that nobody will see standard error.
pub fn main(is_windowed: bool) -> ExitCode {
    if let Some(program) = std::env::current_exe().ok().filter(|program| carts::is_program(program)) {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        arguments.insert(arguments.len().min(1), "--cart".into());
        return exit(run::run(Some(&program), run::Mode::StandAlone, GameLine::parse_from(arguments).flags));
    }
    let CommandLine { command, cart, launched, flags } = CommandLine::parse();
    let outcome = match command {
        None if launched || is_windowed => run::run(cart.as_deref(), run::Mode::Launched, flags),
        None => run::run(cart.as_deref(), run::Mode::Play, flags),
        Some(Command::Run { cart, flags }) => run::run(Some(&cart), run::Mode::Play, flags),
        Some(Command::Edit { cart, flags }) => run::run(Some(&cart), run::Mode::Edit, flags),
        Some(Command::New { path, template, force }) => make::new(&path, &template, force.into()),
        Some(Command::Pack { cart, output, force }) => make::pack(&cart, &output, force.into()),
        Some(Command::Unpack { cart, output, force }) => make::unpack(&cart, &output, force.into()),
        Some(Command::Export { cart, flags }) => export::export(&cart, &flags),
        Some(Command::Chain(command)) => chain::chain(command),
        Some(Command::Events { cart, flags }) => events::events(&cart, &flags),
        Some(Command::Check { cart, json }) => check::check(&cart, json),
        Some(Command::Collection(command)) => collection::run(command),
        Some(Command::Flc(command)) => flc::flc(command),
        Some(Command::Import { cart, files, flags }) => import::import(&cart, &files, &flags),
        Some(Command::Completions { shell }) => setup::completions(shell),
        Some(Command::Desktop { remove }) => setup::desktop(remove),
        Some(Command::Lua { file, arguments }) => return lua::lua(&file, &arguments),
    };
    exit(outcome)
}

fn exit(outcome: Result<(), Failed>) -> ExitCode {
    interrupt::obey();
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Opens a cart, and says what had to be altered on the way in.
fn open(name: &Path) -> Result<Opened, CartError> {
    let opened = carts::open(name)?;
    terminal::warn(&opened.notes);
    Ok(opened)
}
