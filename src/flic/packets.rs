//! Spelling a frame out as chunks, without loss, in the forms that every known reader accepts.

use super::{CHUNK_HEAD, FRAME_HEAD, chunk, chunk_head};
use crate::gfx::{Image, Palette};

const LONGEST_PACKET: usize = 127;
const LONGEST_SKIP: usize = 255;
const WHOLE_PALETTE: usize = CHUNK_HEAD + 4 + 3 * 256;
/// Pillow refuses a shorter chunk.
const SHORTEST_CHUNK: usize = 10;
/// A run or a gap shorter than these costs less inside a literal.
const SHORTEST_RUN: usize = 3;
const SHORTEST_GAP: usize = 3;

/// A key frame comes once those since the last have taken this many times its bytes.
const KEY_SPACING: usize = 12;

/// Spells out one frame after another, with key frames often enough that any frame is quick to reach.
#[derive(Default)]
pub struct Speller {
    latest: Option<(Image, Palette)>,
    frames_since_key: usize,
    bytes_until_key: usize,
    frame: Vec<u8>,
}

impl Speller {
    /// From one key frame to the next there are never more frames than this.
    pub const MOST_FRAMES: usize = 240;
    /// How much of a frame [`Speller::is_key`] needs.
    pub const KEY_FRONT: usize = FRAME_HEAD + WHOLE_PALETTE + CHUNK_HEAD;

    /// Whether a frame starts as our key frames do, with the whole palette and then the whole picture.
    pub fn is_key(frame: &[u8]) -> bool {
        let kind_at = |at: usize| chunk_head(frame.get(at..)?);
        kind_at(FRAME_HEAD) == Some((WHOLE_PALETTE, chunk::COLOUR_256))
            && frame[FRAME_HEAD + CHUNK_HEAD..].starts_with(&[1, 0, 0, 0])
            && kind_at(FRAME_HEAD + WHOLE_PALETTE).is_some_and(|(_, kind)| kind == chunk::BRUN)
    }

    /// Makes the next frame a key frame.
    pub fn restart(&mut self) {
        self.latest = None;
    }

    pub fn spell(&mut self, image: &Image, palette: &Palette) -> &[u8] {
        self.latest.take_if(|_| self.bytes_until_key == 0 || self.frames_since_key == Speller::MOST_FRAMES);
        let before = self.latest.replace((image.clone(), palette.clone()));
        self.frame.clear();
        write_frame(&mut self.frame, before.as_ref().map(|(old, colours)| (old, colours)), image, palette);
        (self.frames_since_key, self.bytes_until_key) = match before {
            Some(_) => (self.frames_since_key + 1, self.bytes_until_key.saturating_sub(self.frame.len())),
            None => (1, KEY_SPACING * self.frame.len()),
        };
        &self.frame
    }

    /// The frame that leads from the latest back to the first.
    pub fn ring(latest: (&Image, &Palette), first: (&Image, &Palette)) -> Vec<u8> {
        let mut frame = Vec::new();
        write_frame(&mut frame, Some(latest), first.0, first.1);
        frame
    }

    pub fn latest(&self) -> Option<(&Image, &Palette)> {
        self.latest.as_ref().map(|(image, palette)| (image, palette))
    }
}

/// Appends the frame that leads from `before` to `image` and `palette`. With nothing before it, it is a key frame.
fn write_frame(out: &mut Vec<u8>, before: Option<(&Image, &Palette)>, image: &Image, palette: &Palette) {
    write_chunk(out, chunk::FRAME, |out| {
        let count_at = out.len();
        out.extend([0; FRAME_HEAD - CHUNK_HEAD]);
        let (old_image, old_palette) = before.unzip();
        if old_palette != Some(palette) {
            write_chunk(out, chunk::COLOUR_256, |out| write_colours(out, old_palette, palette));
            out[count_at] += 1;
        }
        match old_image {
            Some(old) if old == image => return,
            Some(old) => write_chunk(out, chunk::LC, |out| write_changes(out, old, image)),
            None => write_chunk(out, chunk::BRUN, |out| write_runs(out, image)),
        }
        out[count_at] += 1;
    });
}

fn write_chunk(out: &mut Vec<u8>, kind: u16, write_body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; 4]);
    out.extend(kind.to_le_bytes());
    write_body(out);
    let size = (out.len() - start).max(SHORTEST_CHUNK).next_multiple_of(2);
    out.resize(start + size, 0);
    out[start..start + 4].copy_from_slice(&(size as u32).to_le_bytes());
}

/// From the first of `count` things that differs to the last.
fn changed_range(count: usize, differs: impl Fn(&usize) -> bool) -> std::ops::Range<usize> {
    (0..count).find(&differs).unwrap_or(0)..(0..count).rfind(&differs).map_or(0, |last| last + 1)
}

fn write_colours(out: &mut Vec<u8>, old: Option<&Palette>, new: &Palette) {
    let entries = changed_range(new.0.len(), |&entry| old.is_none_or(|old| old.0[entry] != new.0[entry]));
    out.extend([1, 0, entries.start as u8, entries.len() as u8]);
    out.extend(new.0[entries].as_flattened());
}

enum Packet<'a> {
    Run { length: usize, colour: u8 },
    Literal(&'a [u8]),
}

/// Cuts `pixels` into packets.
fn each_packet(mut pixels: &[u8], mut emit: impl FnMut(Packet)) {
    while let Some(&colour) = pixels.first() {
        let most = &pixels[..pixels.len().min(LONGEST_PACKET)];
        let mut length = most.iter().take_while(|&&pixel| pixel == colour).count();
        if length >= SHORTEST_RUN || (length > 1 && length == pixels.len()) {
            emit(Packet::Run { length, colour });
        } else {
            let mut windows = most.array_windows::<SHORTEST_RUN>();
            length = windows.position(|window| *window == [window[0]; SHORTEST_RUN]).unwrap_or(most.len());
            emit(Packet::Literal(&pixels[..length]));
        }
        pixels = &pixels[length..];
    }
}

fn write_runs(out: &mut Vec<u8>, image: &Image) {
    for row in image.pixels.chunks_exact(image.width) {
        let count_at = out.len();
        out.push(0);
        each_packet(row, |packet| {
            out[count_at] = out[count_at].wrapping_add(1);
            match packet {
                Packet::Run { length, colour } => out.extend([length as u8, colour]),
                Packet::Literal(pixels) => {
                    out.push((pixels.len() as u8).wrapping_neg());
                    out.extend(pixels);
                }
            }
        });
    }
}

fn write_changes(out: &mut Vec<u8>, old: &Image, new: &Image) {
    let rows = changed_range(new.height, |&y| old.row(y) != new.row(y));
    out.extend((rows.start as u16).to_le_bytes());
    out.extend((rows.len() as u16).to_le_bytes());
    for y in rows {
        let (count_at, row) = (out.len(), new.row(y));
        out.push(0);
        let mut packets = if old.row(y) == row { 0 } else { write_row_changes(out, old.row(y), row) };
        // One byte must count them, which a very wide and busy row can only manage as plain pixels.
        if packets > usize::from(u8::MAX) {
            out.truncate(count_at + 1);
            row.chunks(LONGEST_PACKET).for_each(|pixels| write_change(out, 0, Packet::Literal(pixels)));
            packets = row.len().div_ceil(LONGEST_PACKET);
        }
        out[count_at] = packets as u8;
    }
}

/// Gives the number of packets.
fn write_row_changes(out: &mut Vec<u8>, old: &[u8], new: &[u8]) -> usize {
    let (mut x, mut packets) = (0, 0);
    while let Some(same) = old[x..].iter().zip(&new[x..]).position(|(old, new)| old != new) {
        let mut skip = same.min(LONGEST_SKIP);
        let start = x + skip;
        x = start + 1;
        for at in start + 1..new.len() {
            if old[at] != new[at] {
                x = at + 1;
            } else if at + 1 - x >= SHORTEST_GAP {
                break;
            }
        }
        each_packet(&new[start..x], |packet| {
            write_change(out, std::mem::take(&mut skip), packet);
            packets += 1;
        });
    }
    packets
}

fn write_change(out: &mut Vec<u8>, skip: usize, packet: Packet) {
    match packet {
        Packet::Run { length, colour } => out.extend([skip as u8, (length as u8).wrapping_neg(), colour]),
        Packet::Literal(pixels) => {
            out.extend([skip as u8, pixels.len() as u8]);
            out.extend(pixels);
        }
    }
}
