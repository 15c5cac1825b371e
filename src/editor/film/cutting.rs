//! Making a film out of pieces of others. Trimming, moving, copying, reversing and retiming are all this.
//!
//! No picture loses anything, and a block that stays whole is shared. Markers, captions and sound go with their frames.

use std::ops::Range;
use std::sync::Arc;

use super::soundtrack::{Splicer, Stretch};
use crate::cart::film::{Block, Caption, Marker, ReelBuilder, Script, Viewer};
use crate::cart::{Film, Result, refuse};
use crate::flic::Picture;
use crate::gfx::{Image, Palette};
use crate::limits::{FILM_FRAMES, described};

/// A smaller block is joined to its neighbours, or a film drawn a frame at a time would be all key frames.
const SMALL_BLOCK_BYTES: usize = 8 << 10;

pub type GoesOn<'a> = &'a dyn Fn(f32) -> bool;

#[derive(Clone)]
pub struct Piece {
    pub film: Arc<Film>,
    pub frames: Range<usize>,
    /// How many frames it becomes.
    pub length: usize,
    pub is_backwards: bool,
    pub starts_clip: bool,
}

impl Piece {
    /// It starts a clip if it did in its film.
    pub fn of(film: &Arc<Film>, frames: Range<usize>) -> Piece {
        let starts_clip = film.script.cuts.contains(&frames.start);
        Piece { film: film.clone(), length: frames.len(), frames, is_backwards: false, starts_clip }
    }

    /// The frame of its film that is shown so far into it.
    fn source(&self, offset: usize) -> usize {
        let step = (offset as u64 * self.frames.len() as u64 / self.length as u64) as usize;
        if self.is_backwards { self.frames.end - 1 - step } else { self.frames.start + step }
    }

    /// How far into it some frames of its film come, if any of them are in it. They are never squeezed out.
    fn place(&self, frames: &Range<usize>) -> Option<Range<usize>> {
        let (start, end) = (frames.start.max(self.frames.start), frames.end.min(self.frames.end));
        let steps = match self.is_backwards {
            _ if start >= end => return None,
            true => [self.frames.end - end, self.frames.end - start],
            false => [start - self.frames.start, end - self.frames.start],
        };
        let [start, end] =
            steps.map(|step| (step as u64 * self.length as u64).div_ceil(self.frames.len() as u64) as usize);
        let start = start.min(self.length - 1);
        Some(start..end.max(start + 1))
    }
}

pub fn clips(film: &Film) -> Vec<Range<usize>> {
    let cuts = || film.script.cuts.iter().copied().filter(|cut| *cut < film.frames());
    [0].into_iter().chain(cuts()).zip(cuts().chain([film.frames()])).map(|(start, end)| start..end).collect()
}

/// One for each clip.
pub fn pieces(film: &Arc<Film>) -> Vec<Piece> {
    clips(film).into_iter().map(|clip| Piece { starts_clip: true, ..Piece::of(film, clip) }).collect()
}

/// The film's pieces before and after some frames, with others between them.
pub fn replacing(film: &Arc<Film>, frames: Range<usize>, between: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    let (before, mut after) = (Piece::of(film, 0..frames.start), Piece::of(film, frames.end..film.frames()));
    after.starts_clip |= !frames.is_empty() && film.script.cuts.contains(&frames.start);
    [before].into_iter().chain(between).chain([after]).collect()
}

/// A film of so many copies of one picture.
pub fn still(image: &Image, palette: &Palette, frames: usize, script: Script) -> Result<Film> {
    let mut builder = ReelBuilder::new(image.width, image.height)?;
    (0..frames).try_for_each(|_| builder.push(image, palette, false))?;
    Ok(Film { reel: Arc::new(builder.finish()?), sound: None, script })
}

/// The pieces' films are all of one size. The rate and colours are those of `like`.
pub fn splice(like: &Script, mut pieces: Vec<Piece>, splicer: &Splicer, goes_on: GoesOn) -> Result<Film> {
    pieces.retain(|piece| !piece.frames.is_empty());
    let total: usize = pieces.iter().map(|piece| piece.length).sum();
    let Some(first) = pieces.first().map(|piece| piece.film.clone()) else {
        refuse!("a film needs at least one frame")
    };
    if total > FILM_FRAMES {
        refuse!("{}", described::FILM_FRAMES);
    }
    let (mut builder, mut palette) = (ReelBuilder::new(first.reel.width, first.reel.height)?, None);
    for piece in &pieces {
        let mut offset = 0;
        while offset < piece.length {
            if !goes_on(builder.frames() as f32 / total as f32) {
                refuse!("it was stopped");
            }
            offset += copy_block(piece, offset, &mut builder, &mut palette)?;
        }
    }
    let rate = like.rate.unwrap_or(first.rate());
    let stretch = |piece: &Piece| {
        let [from, to] = [piece.frames.start, piece.frames.end].map(|frame| piece.film.rate().seconds_of(frame));
        let (from, to) = if piece.is_backwards { (to, from) } else { (from, to) };
        Stretch { sound: piece.film.sound.clone(), from, to, seconds: rate.seconds_of(piece.length) }
    };
    let sound = splicer.splice(pieces.iter().map(stretch));
    Ok(Film {
        reel: Arc::new(builder.finish()?),
        sound,
        script: Script { rate: Some(rate), ..script_of(like, &pieces) },
    })
}

/// Adds as much of a piece, from `offset` on, as comes from one block. Gives how many frames that was.
fn copy_block(piece: &Piece, offset: usize, builder: &mut ReelBuilder, palette: &mut Option<Palette>) -> Result<usize> {
    let reel = &piece.film.reel;
    let (first, block) = reel.block_at(piece.source(offset));
    let in_block = *first..first + block.frames;
    let frames: Vec<usize> =
        (offset..piece.length).map(|at| piece.source(at)).take_while(|at| in_block.contains(at)).collect();
    if frames.iter().copied().eq(in_block.clone()) && block.size() >= SMALL_BLOCK_BYTES {
        return builder.share(block).map(|()| frames.len());
    }
    // Frames can only be decoded forwards.
    let mut viewer = Viewer::default();
    let needed = *first..=frames[0].max(frames[frames.len() - 1]);
    let pictures: Vec<Arc<Picture>> = needed.map(|frame| viewer.picture(reel, frame)).collect::<Result<_>>()?;
    for (index, frame) in frames.iter().enumerate() {
        let picture = &pictures[frame - first];
        let is_new_shot = palette.replace(picture.palette.clone()).as_ref() != Some(&picture.palette) && index == 0;
        builder.push(&picture.image, &picture.palette, is_new_shot)?;
    }
    Ok(frames.len())
}

fn script_of(like: &Script, pieces: &[Piece]) -> Script {
    let mut script = Script { colours: like.colours.clone(), transparent: like.transparent, ..Script::default() };
    let mut start = 0;
    for piece in pieces {
        let (old, place) =
            (&piece.film.script, |frames| piece.place(&frames).map(|at| start + at.start..start + at.end));
        let inner_cuts = old.cuts.iter().filter(|cut| **cut > piece.frames.start && **cut < piece.frames.end);
        script.cuts.extend(
            inner_cuts
                .filter_map(|&cut| place(cut..piece.frames.end))
                .map(|at| if piece.is_backwards { at.end } else { at.start }),
        );
        script.cuts.extend(piece.starts_clip.then_some(start));
        for Marker { frame, name } in &old.markers {
            // A copy of a clip does not take its markers, since each name stands for one place.
            if !script.markers.iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
                script
                    .markers
                    .extend(place(*frame..frame + 1).map(|at| Marker { frame: at.start, name: name.clone() }));
            }
        }
        for (frames, text) in old.captions.iter().filter_map(|it| Some((place(it.frames.clone())?, &it.text))) {
            match script.captions.iter_mut().find(|other| other.frames.end == frames.start && other.text == *text) {
                Some(other) => other.frames.end = frames.end,
                None => script.captions.push(Caption { frames, text: text.clone() }),
            }
        }
        start += piece.length;
    }
    script.put_in_order();
    script
}

/// The film with a change made to some of its pictures.
pub fn retouched(
    film: &Film,
    frames: Range<usize>,
    goes_on: GoesOn,
    change: impl Fn(usize, &mut Picture),
) -> Result<Film> {
    let (mut builder, mut viewer) = (ReelBuilder::new(film.reel.width, film.reel.height)?, Viewer::default());
    let is_spared = |first: usize, block: &Block| first >= frames.end || first + block.frames <= frames.start;
    for (first, block) in film.reel.blocks() {
        if !goes_on(*first as f32 / film.frames() as f32) {
            refuse!("it was stopped");
        }
        if is_spared(*first, block) {
            builder.share(block)?;
            continue;
        }
        for frame in *first..first + block.frames {
            let mut picture = viewer.picture(&film.reel, frame)?;
            if frames.contains(&frame) {
                change(frame, Arc::make_mut(&mut picture));
            }
            builder.push(&picture.image, &picture.palette, frame == *first)?;
        }
    }
    Ok(Film { reel: Arc::new(builder.finish()?), ..film.clone() })
}
