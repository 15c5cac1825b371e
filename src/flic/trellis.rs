//! Cutting each row into skips, runs and literals, so that squared error plus `price` times bits is least.
//!
//! It is a shortest path along the row. Rows do not depend on one another, so [`LANES`] of them go side by side, in
//! arrays that the compiler turns into vectors. Only IEEE arithmetic is used, so every host cuts alike.

use super::Rgba;
use super::quantise::{CELLS, Matcher, cell_of, distance, middle_of};
use crate::gfx::{Image, Palette, Rgb};

const LANES: usize = 8;
type Lanes = [f32; LANES];

/// What things cost once a cart has compressed them, in bits.
const PIXEL_BITS: f32 = 6.0;
const LITERAL_BITS: f32 = 5.0;
const RUN_BITS: f32 = 14.0;
const SKIP_BITS: f32 = 8.0;
/// A run's colour is about as far from its pixels' mean as a pixel is from its own nearest entry.
const RUN_ROUNDING: f32 = 0.85;
/// How much of the error that skipping a pixel added is held against skipping it again, which clears away trails.
const GRUDGE: f32 = 0.5;
/// More error than any saving is worth.
const BARRED: f32 = 1e7;
/// The index of a transparent pixel.
const CLEAR: u8 = 0;

/// A palette, with a memory of which entry is nearest to what.
pub struct Paints {
    pub palette: Palette,
    matcher: Matcher,
    /// By cell: one more than the entry, or 0 until it is asked for.
    known: Vec<u16>,
}

impl Paints {
    /// Only the `usable` entries are painted with.
    pub fn new(palette: Palette, usable: impl Iterator<Item = u8>) -> Paints {
        Paints { matcher: Matcher::new(usable.map(|entry| (entry, palette[entry]))), known: vec![0; CELLS], palette }
    }

    pub fn exactly_nearest(&self, colour: Rgb) -> u8 {
        self.matcher.nearest(colour)
    }

    #[inline]
    pub fn nearest(&mut self, colour: Rgb) -> u8 {
        let known = &mut self.known[cell_of(colour)];
        if *known == 0 {
            *known = u16::from(self.matcher.nearest(middle_of(colour))) + 1;
        }
        (*known - 1) as u8
    }
}

#[inline]
pub fn opaque([red, green, blue, alpha]: Rgba) -> Option<Rgb> {
    (alpha >= 128).then_some([red, green, blue])
}

/// A frame as it will be shown.
#[derive(Clone)]
pub struct Attempt {
    pub image: Image,
    /// For each pixel.
    grudges: Vec<f32>,
    /// Squared, and summed over every channel of every pixel.
    pub error: u64,
}

#[derive(Clone, Copy, Default)]
struct Column {
    channels: [Lanes; 3],
    literal_error: Lanes,
    skip_error: Lanes,
    /// [`BARRED`] where a run may not go.
    run_toll: Lanes,
    nearest: [u8; LANES],
    /// The last piece of the best way to get here: four times its start, plus its kind.
    last_piece: Lanes,
}

const SKIP: usize = 0;
const LITERAL: usize = 1;
const RUN: usize = 2;

/// A piece that is still open, and the cost of the row if it ended here.
#[derive(Clone, Copy)]
struct Open {
    cost: Lanes,
    piece: Lanes,
}

#[derive(Clone, Copy)]
struct Run {
    open: Open,
    length: Lanes,
    mean: [Lanes; 3],
}

pub struct Trellis<'a> {
    pub paints: &'a mut Paints,
    pub source: &'a [Rgba],
    pub width: usize,
    /// The frame before, if it has the same palette.
    pub before: Option<&'a Attempt>,
    pub allows_runs: bool,
    /// Whether index 0 means transparent, and so may not stand for black.
    pub has_clear: bool,
}

impl Trellis<'_> {
    /// `price` is the squared error that saving one bit is worth.
    pub fn attempt(&mut self, price: f32) -> Attempt {
        let image = Image::new(self.width, self.source.len() / self.width);
        let mut attempt = Attempt { grudges: vec![0.0; self.source.len()], error: 0, image };
        let mut columns = vec![Column::default(); self.width];
        for top in (0..attempt.image.height).step_by(LANES) {
            let rows = (top..attempt.image.height).take(LANES);
            rows.clone().for_each(|y| self.measure(y, &mut columns));
            find_paths(&mut columns, price);
            rows.for_each(|y| self.follow_path(y, &columns, &mut attempt));
        }
        attempt
    }

    /// Works out what each pixel of a row would lose as a literal, and by being skipped.
    fn measure(&mut self, y: usize, columns: &mut [Column]) {
        let (lane, row) = (y % LANES, y * self.width..(y + 1) * self.width);
        let before = self.before.map(|before| (&before.image.pixels[row.clone()], &before.grudges[row.clone()]));
        let toll = if self.allows_runs { 0.0 } else { BARRED };
        for (x, (column, &pixel)) in columns.iter_mut().zip(&self.source[row]).enumerate() {
            let old = before.map(|(pixels, grudges)| (pixels[x], grudges[x]));
            let Some(colour) = opaque(pixel) else {
                (column.nearest[lane], column.literal_error[lane], column.run_toll[lane]) = (CLEAR, 0.0, BARRED);
                column.skip_error[lane] = if old.is_some_and(|old| old.0 == CLEAR) { 0.0 } else { BARRED };
                continue;
            };
            let nearest = self.paints.nearest(colour);
            (0..3).for_each(|channel| column.channels[channel][lane] = colour[channel].into());
            (column.nearest[lane], column.run_toll[lane]) = (nearest, toll);
            column.literal_error[lane] = distance(colour, self.paints.palette[nearest]) as f32;
            column.skip_error[lane] = match old.filter(|old| !self.has_clear || old.0 != CLEAR) {
                Some((entry, grudge)) => distance(colour, self.paints.palette[entry]) as f32 + grudge,
                None => BARRED,
            };
        }
    }

    /// Paints a row's pieces, from the last to the first.
    fn follow_path(&mut self, y: usize, columns: &[Column], attempt: &mut Attempt) {
        let (lane, row) = (y % LANES, y * self.width..(y + 1) * self.width);
        let (source, pixels) = (&self.source[row.clone()], &mut attempt.image.pixels[row.clone()]);
        let grudges = &mut attempt.grudges[row];
        let mut end = self.width;
        while end > 0 {
            let piece = columns[end - 1].last_piece[lane] as usize;
            let span = piece / 4..end;
            end = span.start;
            match (piece % 4, self.before) {
                (SKIP, Some(before)) => {
                    pixels[span.clone()].copy_from_slice(&before.image.row(y)[span.clone()]);
                    for (grudge, column) in grudges[span.clone()].iter_mut().zip(&columns[span]) {
                        *grudge = GRUDGE * (column.skip_error[lane] - column.literal_error[lane]).max(0.0);
                    }
                }
                (RUN, _) => pixels[span.clone()].fill(self.paints.nearest(mean(&source[span]))),
                _ => span.for_each(|x| pixels[x] = columns[x].nearest[lane]),
            }
        }
        let missed = |(&pixel, &entry)| opaque(pixel).map_or(0, |colour| distance(colour, self.paints.palette[entry]));
        attempt.error += u64::from(source.iter().zip(&*pixels).map(missed).sum::<u32>());
    }
}

fn mean(pixels: &[Rgba]) -> Rgb {
    let sums = pixels.iter().fold([0; 4], |sums, pixel| std::array::from_fn(|at| sums[at] + u32::from(pixel[at])));
    let share = 1.0 / pixels.len() as f32;
    std::array::from_fn(|channel| (sums[channel] as f32 * share + 0.5) as u8)
}

#[inline(always)]
fn each(lane: impl FnMut(usize) -> f32) -> Lanes {
    std::array::from_fn(lane)
}

/// `then` where `left` is less than `right`. It masks bits, since a branch would keep the lanes apart.
#[inline(always)]
fn if_less(left: Lanes, right: Lanes, then: Lanes, otherwise: Lanes) -> Lanes {
    each(|lane| {
        let mask = u32::from(left[lane] < right[lane]).wrapping_neg();
        f32::from_bits(then[lane].to_bits() & mask | otherwise[lane].to_bits() & !mask)
    })
}

impl Open {
    #[inline(always)]
    fn or_cheaper(self, other: Open) -> Open {
        let cost = each(|lane| if other.cost[lane] < self.cost[lane] { other.cost[lane] } else { self.cost[lane] });
        Open { cost, piece: if_less(other.cost, self.cost, other.piece, self.piece) }
    }

    #[inline(always)]
    fn plus(self, cost: Lanes) -> Open {
        Open { cost: each(|lane| self.cost[lane] + cost[lane]), ..self }
    }
}

impl Run {
    /// Takes in one more pixel. The cost grows by what that adds to the spread about the mean.
    #[inline(always)]
    fn lengthened(self, column: &Column) -> Run {
        let length = each(|lane| self.length[lane] + 1.0);
        let share = each(|lane| 1.0 / length[lane]);
        let offsets: [Lanes; 3] =
            std::array::from_fn(|at| each(|lane| column.channels[at][lane] - self.mean[at][lane]));
        let spread = each(|lane| offsets.iter().map(|offset| offset[lane] * offset[lane]).sum());
        let rounding = each(|lane| RUN_ROUNDING * column.literal_error[lane] + column.run_toll[lane]);
        let open = self.open.plus(each(|lane| spread[lane] * (1.0 - share[lane]) + rounding[lane]));
        let mean = std::array::from_fn(|at| each(|lane| self.mean[at][lane] + offsets[at][lane] * share[lane]));
        Run { open, length, mean }
    }

    #[inline(always)]
    fn or_cheaper(self, other: Run) -> Run {
        let choose = |then, otherwise| if_less(other.open.cost, self.open.cost, then, otherwise);
        let mean = std::array::from_fn(|channel| choose(other.mean[channel], self.mean[channel]));
        Run { open: self.open.or_cheaper(other.open), length: choose(other.length, self.length), mean }
    }
}

/// Of all the places where the open run might have begun, two are kept: the best so far, and a younger challenger.
fn find_paths(columns: &mut [Column], price: f32) {
    let unreachable = Open { cost: [BARRED; LANES], piece: [LITERAL as f32; LANES] };
    let (mut skip, mut literal, mut best) = (unreachable, unreachable, [0.0; LANES]);
    let mut leader = Run { open: unreachable, length: [1.0; LANES], mean: [[0.0; LANES]; 3] };
    let mut challenger = leader;
    for (x, column) in columns.iter_mut().enumerate() {
        let begun = |kind: usize, bits: f32| Open {
            cost: each(|lane| best[lane] + price * bits),
            piece: [(4 * x + kind) as f32; LANES],
        };
        skip = skip.or_cheaper(begun(SKIP, SKIP_BITS)).plus(column.skip_error);
        literal = literal.or_cheaper(begun(LITERAL, LITERAL_BITS));
        literal = literal.plus(each(|lane| column.literal_error[lane] + price * PIXEL_BITS));
        let first_pixel = each(|lane| column.literal_error[lane] + column.run_toll[lane]);
        let fresh = Run { open: begun(RUN, RUN_BITS).plus(first_pixel), length: [1.0; LANES], mean: column.channels };
        (leader, challenger) = (leader.lengthened(column), challenger.lengthened(column).or_cheaper(fresh));
        let promoted = if_less(challenger.open.cost, leader.open.cost, [BARRED; LANES], [0.0; LANES]);
        leader = leader.or_cheaper(challenger);
        challenger.open = challenger.open.plus(promoted);
        let winner = skip.or_cheaper(literal).or_cheaper(leader.open);
        (best, column.last_piece) = (winner.cost, winner.piece);
    }
}
