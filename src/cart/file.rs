//! The file form, `game.cart`: the sections `description`, `label` and `content`, then the blobs of its media,
//! and then the files of its parts, which a section `parts` lists.

use std::io::Read;
use std::sync::Arc;

use super::entries::{self, Assembly, Entry, Media};
use super::error::{CartError, Result, refuse};
use super::film::Reel;
use super::names::Role;
use super::sections::{Format, Reader};
use super::text::{self, quoted};
use super::{About, Cart, FORMAT_VERSION, Header, parts};
use crate::limits::{
    ABOUT_BYTES, MEDIA_BYTES, PART_BYTES, PICTURE_HEIGHT, PICTURE_WIDTH, UNPACKED_CART_BYTES, described,
};
use crate::media::{Blob, Store, StoreReader};

/// The first bytes of every cart file.
pub const MAGIC: &[u8; 8] = b"RAILCART";

const FORMAT: Format = Format { magic: MAGIC, version: FORMAT_VERSION, wrong_magic: "this is not a Railcart cart" };

/// The pixels, and room for the few numbers in front of them.
const LABEL_BYTES: usize = PICTURE_WIDTH * PICTURE_HEIGHT + 16;

/// The least that a tile takes in a scene's text as we write it.
const FEWEST_TILE_BYTES: usize = 4;

/// The same cart always gives the same bytes.
pub fn write(cart: &Cart) -> Result<Vec<u8>> {
    write_after(write_sections(cart)?, cart)
}

/// Makes the whole file from what [`write_sections`] gave.
pub fn write_after(mut sections: Vec<u8>, cart: &Cart) -> Result<Vec<u8>> {
    blobs(cart).try_for_each(|blob| blob.map(|blob| sections.extend_from_slice(&blob)))?;
    Ok(sections)
}

/// The same bytes in pieces: the sections, and then each of the media and the parts, which seldom change.
pub fn write_pieces(cart: &Cart) -> Result<Vec<Vec<u8>>> {
    [write_sections(cart)].into_iter().chain(blobs(cart)).collect()
}

fn blobs(cart: &Cart) -> impl Iterator<Item = Result<Vec<u8>>> {
    let media = entries::media(cart).map(|(role, media)| {
        let piece = match media {
            Media::Sound(sound) => entries::read_sound(sound),
            Media::Pictures(film) => film.reel.to_packed(),
        };
        piece.map_err(|error| error.within(role.path()))
    });
    media.chain(cart.parts.iter().map(|part| part.read_file()))
}

/// Reads all the media, which opening a cart does not, to see that none is damaged.
pub fn check_media(cart: &Cart) -> Result<()> {
    cart.check_films()?;
    entries::media(cart).try_for_each(|(role, media)| {
        let checked = match media {
            Media::Sound(sound) => entries::read_sound(sound).map(drop),
            Media::Pictures(film) => film.reel.check(),
        };
        checked.map_err(|error| error.within(role.path()))
    })
}

/// Takes the media and the parts into memory. A cart that is being edited could not be saved without them, and
/// copying another file over its own would take them away.
pub fn keep_media(cart: &Cart) {
    entries::media(cart).for_each(|(_, media)| match media {
        Media::Sound(sound) => sound.blob().keep(),
        Media::Pictures(film) => film.reel.keep(),
    });
    cart.parts.iter().for_each(|part| part.file().keep());
}

/// All but the media and the parts, which is what the limit on a packed cart counts. This is the slow half of writing.
pub fn write_sections(cart: &Cart) -> Result<Vec<u8>> {
    let about = cart.about.to_toml(cart.format_version())?;
    let label = cart.label.as_deref().map(|label| postcard::to_stdvec(&Entry::from(label)));
    let label = label.transpose().map_err(CartError::new)?;
    let content = entries::serialise(&entries::split_checked(cart)?);
    if content.len() > UNPACKED_CART_BYTES {
        refuse!("too large: {}", described::UNPACKED_CART_BYTES);
    }
    let mut sections = vec![("description", about.as_bytes())];
    sections.extend(label.as_deref().map(|label| ("label", label)));
    sections.push(("content", &content));
    let parts = (!cart.parts.is_empty()).then(|| parts::write_list(&cart.parts));
    sections.extend(parts.as_deref().map(|parts| ("parts", parts)));
    Format { version: cart.format_version(), ..FORMAT }.write(&sections)
}

pub fn read(source: impl Read) -> Result<Cart> {
    let mut bytes = Vec::new();
    source
        .take(2 * (UNPACKED_CART_BYTES + MEDIA_BYTES + PART_BYTES) as u64)
        .read_to_end(&mut bytes)
        .map_err(CartError::new)?;
    open(Arc::new(bytes))
}

/// Leaves the media in the store, to be read as they are played.
pub fn open(store: Arc<dyn Store>) -> Result<Cart> {
    let mut front = StoreReader::new(&*store);
    let mut sections = FORMAT.open(&mut front)?;
    let mut assembly = Assembly::new(header(&mut sections)?)?;
    let content = sections.required("content", UNPACKED_CART_BYTES)?;
    let part_list = sections.optional("parts", parts::LIST_BYTES)?;
    sections.refuse_unknown()?;
    let (mut rest, mut end) = (&content[..], front.position);
    while !rest.is_empty() {
        let (path, entry): (&str, Entry);
        ((path, entry), rest) = postcard::take_from_bytes(rest).map_err(garbled)?;
        let Some(role) = Role::of(path) else { refuse!("{} is not a file that a cart can hold", quoted(path)) };
        match entry {
            Entry::Media { size, .. } if size as u64 > store.size() - end => refuse!("damaged: the file is cut short"),
            Entry::Media { hash, size } => {
                assembly.add_media(path, role, Blob::stored(hash, size, store.clone(), end))?;
                end += size as u64;
            }
            Entry::Reel { hash } => {
                let reel = Reel::open_packed(&store, &mut end).map_err(|error| error.within(path))?;
                if reel.hash() != hash {
                    return Err(CartError::new("damaged: its table of frames fails its checksum").within(path));
                }
                assembly.add_reel(path, role, reel)?;
            }
            entry => assembly.add(path, role, entry)?,
        }
    }
    // A layer with no rows is short for an empty one, but we never write that, so no true cart file has more than this.
    if assembly.cart.tiles() * FEWEST_TILE_BYTES > UNPACKED_CART_BYTES {
        refuse!("too large: {}", described::UNPACKED_CART_BYTES);
    }
    if let Some(list) = part_list {
        assembly.cart.parts = parts::read_list(&list, &store, &mut end)?;
    }
    if end < store.size() {
        refuse!("damaged: there are bytes after its end");
    }
    assembly.finish()
}

/// What the sections take as they are stored, and what the content unpacks to.
pub(super) fn sizes(store: &dyn Store) -> Result<(usize, usize)> {
    let mut front = StoreReader::new(store);
    let sections = FORMAT.open(&mut front)?;
    let (stored, content) = (sections.stored_bytes(), sections.plain_bytes("content"));
    Ok((front.position as usize + stored, content))
}

/// How much [`open`] would have to unpack, at most.
pub fn unpacked_bytes(store: &dyn Store) -> u64 {
    let claimed = FORMAT.open(StoreReader::new(store)).map_or(0, |sections| sections.claimed_bytes());
    claimed.min(UNPACKED_CART_BYTES as u64)
}

/// Reads only the front of the file.
pub fn read_header(source: impl Read) -> Result<Header> {
    header(&mut FORMAT.open(source)?)
}

/// The same, from a store.
pub fn open_header(store: &dyn Store) -> Result<Header> {
    read_header(StoreReader::new(store))
}

fn header(sections: &mut Reader<impl Read>) -> Result<Header> {
    let about = sections.required("description", ABOUT_BYTES)?;
    let about = text::decode(&about).and_then(|text| About::from_toml(&text));
    let about = Arc::new(about.map_err(|error| error.within(Role::About.path()))?);
    let label = sections.optional("label", LABEL_BYTES)?;
    let label = label.map(|bytes| postcard::from_bytes::<Entry>(&bytes).map_err(garbled)?.into_image(&Role::Label));
    Ok(Header { about, label: label.transpose()?.map(Arc::new) })
}

fn garbled(_: postcard::Error) -> CartError {
    CartError::new("damaged: its content is garbled")
}
