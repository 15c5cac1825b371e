//! The web player: as one page that holds a cart, or as files that the pages of a site share.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::label;
use crate::cart::{Cart, CartError, Result, text};

const PAGE: &str = include_str!("../../bios/web/page.html");
const STYLE: &str = include_str!("../../bios/web/player.css");
const SCRIPT: &str = include_str!("../../bios/web/player.js");
/// The console as gzipped wasm. Some hosts unpack a file named `.gz` on the way, so it is not named that.
const CORE: &[u8] = include_bytes!("../../bios/web/player.wasmz");

/// These go in one folder of a site, for [`embed`] to point at.
pub const PLAYER_FILES: [(&str, &[u8]); 3] =
    [("player.css", STYLE.as_bytes()), ("player.js", SCRIPT.as_bytes()), ("player.wasmz", CORE)];

/// Makes text safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&text::printable(text)).into_owned()
}

/// The HTML that puts a player on a page. It is as wide as its parent.
pub fn embed(player_folder_url: &str, cart_url: &str, download_name: &str) -> String {
    let [folder, cart, name] = [player_folder_url.trim_end_matches('/'), cart_url, download_name].map(escape);
    format!(
        "<link rel=\"stylesheet\" href=\"{folder}/player.css\">\n\
         <div class=\"railcart\" data-name=\"{name}\" data-cart=\"{cart}\" data-core=\"{folder}/player.wasmz\"></div>\n\
         <script src=\"{folder}/player.js\" defer></script>\n"
    )
}

/// One file that plays the cart with no network. `file` is the cart's.
/// `stem` names the cart's download, and the page if it has no title.
pub fn page(cart: &Cart, file: &[u8], stem: &str) -> String {
    let about = &cart.about;
    let icon = label::icon(cart);
    let value = |name| match name {
        "title" => escape(if about.title.trim().is_empty() { stem } else { &about.title }),
        "author" => escape(&about.author),
        "description" => escape(&about.description),
        "name" => escape(&format!("{stem}.cart")),
        "icon" => STANDARD.encode(&icon),
        "cart" => STANDARD.encode(file),
        "core" => STANDARD.encode(CORE),
        "style" => STYLE.to_owned(),
        "script" => SCRIPT.to_owned(),
        _ => unreachable!("page.html has no other places"),
    };
    // In one pass, so that a title which looks like a place stays a title.
    let fill = |piece: &'static str| piece.split_once("}}").map_or(piece.to_owned(), |(name, rest)| value(name) + rest);
    PAGE.split("{{").map(fill).collect()
}

/// The page as `index.html`, which is what itch.io and its like look for.
pub fn zip(cart: &Cart, file: &[u8], stem: &str) -> Result<Vec<u8>> {
    zip_one("index.html", page(cart, file, stem).as_bytes()).map_err(CartError::new)
}

fn zip_one(name: &str, contents: &[u8]) -> std::result::Result<Vec<u8>, rawzip::Error> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    // The first day that a zip can hold, so that the same cart gives the same bytes.
    let file = archive
        .new_file(name)
        .last_modified(UtcDateTime::from_unix(315_532_800))
        .compression_method(CompressionMethod::DEFLATE)
        .unix_permissions(0o644);
    let (mut entry, config) = file.start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::default()));
    writer.write_all(contents)?;
    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    archive.finish()?;
    Ok(bytes)
}
