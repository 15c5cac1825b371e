//! `collection`: publishing collections, and using them from a terminal.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::{Failed, Force, one_of};
use crate::cart::text::{counted, quoted};
use crate::cart::{CartError, Result, file, refuse};
use crate::gfx::shortened;
use crate::host::collections::{Collections, build, locate};
use crate::host::files::{self, Existing, failed};
use crate::host::home::Home;
use crate::host::{bundled, terminal};
use crate::limits::PLAYERS;
use crate::share::collection::{Address, Card, Controls, Entry, Index, Inputs, Name, Query, Sort};

const SAMPLES: &str = "Sample carts";
const SOURCE_HELP: &str = "A collection's address, or its title";

#[derive(Subcommand)]
pub enum Command {
    /// Check and test-run a folder of carts, and write their index and web site
    Build {
        dir: PathBuf,
        /// The folder to write. Only what has changed is built again
        #[arg(short, long, value_name = "SITE")]
        output: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Start a folder of carts that publishes itself from a git repository
    Init { dir: PathBuf },
    /// Put a collection on the shelf
    Add {
        /// A URL or a folder
        source: String,
    },
    /// Take a collection and its downloads off the shelf. Saved data stays
    Remove {
        #[arg(help = SOURCE_HELP)]
        source: String,
    },
    /// Show the collections that have been added
    List,
    /// Fetch the index of each collection, or of one
    Update {
        #[arg(help = SOURCE_HELP)]
        source: Option<String>,
        /// Also fetch the new versions of carts that have been downloaded
        #[arg(long)]
        carts: bool,
    },
    /// List the carts that have all of some words. It needs no network
    Search {
        /// Looked for in titles, authors, descriptions and tags. #WORD is a whole tag
        #[arg(value_name = "WORD")]
        words: Vec<String>,
        /// Only carts that can be played with this
        #[arg(long, default_value = "any", ignore_case = true, value_parser = one_of(Controls::ALL, Controls::name))]
        controls: Controls,
        /// Only carts for at least N players
        #[arg(long, value_name = "N", default_value = "1", value_parser = 1..=PLAYERS as i64)]
        players: i64,
        #[arg(long, default_value = "listed", ignore_case = true, value_parser = one_of(Sort::ALL, Sort::name))]
        sort: Sort,
        /// Only this collection
        #[arg(long, value_name = "SOURCE")]
        from: Option<String>,
        /// Print a line of JSON for each cart
        #[arg(long)]
        json: bool,
    },
    /// Download a cart for the shelf, and write a copy if asked
    Get {
        /// As the first column of a search gives it, or the cart's title
        name: String,
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Which collection, if several have a cart of this name
        #[arg(long, value_name = "SOURCE")]
        from: Option<String>,
        #[command(flatten)]
        force: Force,
    },
}

pub fn run(command: Command) -> std::result::Result<(), Failed> {
    let collections = || Home::find().map(|home| Collections::new(&home.0));
    let troubles = match command {
        Command::Build { dir, output, force } => publish(&dir, &output, force.into())?,
        Command::Init { dir } => init(&dir).map(|()| Vec::new())?,
        Command::Add { source } => add(&collections()?, &source).map(|()| Vec::new())?,
        Command::Remove { source } => remove(&collections()?, &source).map(|()| Vec::new())?,
        Command::List => list(&collections()?).map(|()| Vec::new())?,
        Command::Update { source, carts } => update(&collections()?, source.as_deref(), carts)?,
        Command::Search { words, controls, players, sort, from, json } => {
            let query = Query { words: words.join(" "), controls, players: players as u8, sort };
            search(&collections()?, &query, from.as_deref(), json).map(|()| Vec::new())?
        }
        Command::Get { name, output, from, force } => {
            get(&collections()?, &name, from.as_deref(), output.as_deref(), force.into()).map(|()| Vec::new())?
        }
    };
    troubles.iter().for_each(terminal::err);
    if troubles.is_empty() { Ok(()) } else { Err(Failed) }
}

fn publish(source: &Path, site: &Path, existing: Existing) -> Result<Vec<CartError>> {
    let bar = terminal::progress_bar("{pos} of {len} carts");
    let built = build::build(source, site, existing, &|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    })?;
    drop(bar);
    terminal::warn(&built.warnings);
    terminal::out(format_args!("Built {} with {}.", site.display(), built.summary()));
    Ok(built.refused)
}

fn init(folder: &Path) -> Result<()> {
    build::init(folder)?;
    terminal::out(format_args!("Made {}. Its README.md says how to add carts and publish them.", folder.display()));
    Ok(())
}

fn describe(address: &Address, index: &Index) -> String {
    format!("{} ({}) at {address}", index.title, counted(index.carts.len(), "cart"))
}

fn add(collections: &Collections, source: &str) -> Result<()> {
    let address = locate(source)?;
    let index = collections.add(&address)?;
    terminal::out(format_args!("Added {}", describe(&address, &index)));
    let added = collections.library()?.collections;
    for other in index.suggests.iter().filter(|other| !added.contains(&other.address)) {
        terminal::out(format_args!("It suggests {}, which has not been added: {}", other.title, other.address));
    }
    Ok(())
}

/// The added collection that the user means, or all of them.
fn chosen(collections: &Collections, source: Option<&str>) -> Result<Vec<Address>> {
    let mut all = collections.library()?.collections;
    let Some(source) = source else { return Ok(all) };
    // A folder that has gone can no longer be located.
    let whole_path = std::path::absolute(source).ok().map(Address::Folder);
    if let Some(address) = locate(source).ok().or(whole_path).filter(|address| all.contains(address)) {
        return Ok(vec![address]);
    }
    all.retain(|address| {
        collections.index(address).is_ok_and(|index| index.title.to_lowercase() == source.to_lowercase())
    });
    match all.len() {
        1 => Ok(all),
        0 => refuse!(
            "{} is not a collection that has been added. \"railcart collection list\" shows them",
            quoted(source)
        ),
        _ => refuse!("several collections are called {}. Give the address of one", quoted(source)),
    }
}

/// The sample carts have no address, and come first. A collection whose cache cannot be read gets a warning.
fn indexes(collections: &Collections, source: Option<&str>) -> Result<Vec<(Option<Address>, Index)>> {
    if source.is_some_and(|source| source.eq_ignore_ascii_case(SAMPLES)) {
        return Ok(vec![(None, samples()?)]);
    }
    let mut all = if source.is_none() { vec![(None, samples()?)] } else { Vec::new() };
    for address in chosen(collections, source)? {
        match collections.index(&address) {
            Ok(index) => all.push((Some(address), index)),
            Err(error) => terminal::warn(&[format!("{address} needs \"railcart collection update\": {error}")]),
        }
    }
    Ok(all)
}

/// They are not packed until one is asked for, so their hashes and sizes mean nothing.
fn samples() -> Result<Index> {
    let entry = |name| {
        let cart = bundled::CARTS.read(name, &mut Vec::new())?;
        Ok(Entry::new(Name::from_stem(name), &[], &cart.about, Inputs::of(&cart)))
    };
    Ok(Index {
        title: SAMPLES.to_owned(),
        carts: bundled::CARTS.names().map(entry).collect::<Result<_>>()?,
        ..Index::default()
    })
}

fn remove(collections: &Collections, source: &str) -> Result<()> {
    for address in chosen(collections, Some(source))? {
        collections.remove(&address)?;
        terminal::out(format_args!("Removed {address}"));
    }
    Ok(())
}

fn list(collections: &Collections) -> Result<()> {
    terminal::out(format_args!("{SAMPLES} ({} carts), built in", bundled::CARTS.names().count()));
    for address in collections.library()?.collections {
        match collections.index(&address) {
            Ok(index) => terminal::out(describe(&address, &index)),
            Err(_) => terminal::out(format_args!("{address}, which needs \"railcart collection update\"")),
        }
    }
    Ok(())
}

/// One collection's trouble does not hold up the others.
fn update(collections: &Collections, source: Option<&str>, with_carts: bool) -> Result<Vec<CartError>> {
    let mut troubles = Vec::new();
    let addresses = chosen(collections, source)?;
    if addresses.is_empty() {
        terminal::out("No collection has been added, so there is nothing to update.");
    }
    for address in addresses {
        let Ok(index) = collections.update(&address).map_err(|error| troubles.push(error)) else { continue };
        terminal::out(format_args!("Updated {}", describe(&address, &index)));
        let downloads = collections.downloads(&address);
        for entry in
            index.carts.iter().filter(|entry| downloads.get(&entry.name).is_some_and(|old| old.hash != entry.hash))
        {
            match with_carts.then(|| download(collections, &address, entry)) {
                None => terminal::out(format_args!("  {} has a new version. Add --carts to fetch it", entry.name)),
                Some(Ok(_)) => terminal::out(format_args!("  {} is now its newest version", entry.name)),
                Some(Err(error)) => troubles.push(error),
            }
        }
    }
    Ok(troubles)
}

fn search(collections: &Collections, query: &Query, from: Option<&str>, as_json: bool) -> Result<()> {
    let indexes = indexes(collections, from)?;
    let entries =
        indexes.iter().flat_map(|(address, index)| index.carts.iter().map(move |entry| (address, index, entry)));
    let cards: Vec<_> = entries.map(|found| (found, Card::of_entry(found.2))).collect();
    let found = query.select(cards.iter().map(|(found, card)| (*found, card)));
    let widest = |width: fn(&Entry) -> usize| found.iter().map(|(.., entry)| width(entry)).max().unwrap_or(0);
    let name_width = widest(|entry| entry.name.to_string().len());
    let title_width = widest(|entry| entry.title.chars().count()).min(40);
    for (address, index, entry) in &found {
        if as_json {
            let mut line = serde_json::to_value(entry).map_err(CartError::new)?;
            match address {
                Some(address) => line["collection"] = address.to_string().into(),
                None => ["collection", "hash", "size"].into_iter().for_each(|key| line[key] = ().into()),
            }
            terminal::json(&line);
            continue;
        }
        let (name, title) = (&entry.name, shortened(&entry.title, title_width));
        let tags: String = entry.tags.iter().map(|tag| format!(" #{tag}")).collect();
        let place = if indexes.len() > 1 { format!("  in {}", index.title) } else { String::new() };
        terminal::out(format!("{name:name_width$}  {title:title_width$}  {}{tags}{place}", entry.author).trim_end());
    }
    if found.is_empty() {
        terminal::err("No cart matches.");
    }
    Ok(())
}

fn download(collections: &Collections, address: &Address, entry: &Entry) -> Result<PathBuf> {
    let bar = terminal::progress_bar("{bytes} of {total_bytes}");
    bar.set_length(entry.size as u64);
    let mut show = |done: usize| {
        bar.set_position(done as u64);
        true
    };
    Ok(collections.download(address, entry, &mut show)?.path)
}

fn get(
    collections: &Collections,
    name: &str,
    from: Option<&str>,
    output: Option<&Path>,
    existing: Existing,
) -> Result<()> {
    files::check_free(output, existing)?;
    let (indexes, wanted) = (indexes(collections, from)?, name.to_lowercase());
    let entries = || indexes.iter().flat_map(|(address, index)| index.carts.iter().map(move |entry| (address, entry)));
    let mut found: Vec<_> = entries().filter(|(_, entry)| entry.name.to_string() == wanted).collect();
    if found.is_empty() {
        found = entries().filter(|(_, entry)| entry.title.to_lowercase() == wanted).collect();
    }
    // A sample can always be run by its name, so another cart of that name is the one meant.
    if found.len() > 1 {
        found.retain(|(address, _)| address.is_some());
    }
    let (address, entry) = match found[..] {
        [one] => one,
        [] => refuse!("no collection has a cart called {}. \"railcart collection search\" lists them", quoted(name)),
        _ => {
            let place = |(address, entry): &(&Option<Address>, &Entry)| {
                Some(format!("\n  {} --from {}", entry.name, address.as_ref()?))
            };
            let places: Vec<_> = found.iter().filter_map(place).take(8).collect();
            refuse!("several carts are called {}. Ask for one of:{}", quoted(name), places.concat())
        }
    };
    let bytes = match address {
        Some(address) => {
            download(collections, address, entry).and_then(|path| fs::read(&path).map_err(failed(&path)))?
        }
        None => file::write(&bundled::CARTS.read(&entry.name.to_string(), &mut Vec::new())?)?,
    };
    match output {
        Some(output) => {
            files::write(output, &bytes, existing)?;
            terminal::out(format_args!("Wrote {} to {}.", entry.title, output.display()));
        }
        None => terminal::out(format_args!("{} is on the shelf, and plays offline.", entry.title)),
    }
    Ok(())
}
