//! Choosing colours for the palette entries that are free, around those that may not change.
//!
//! General quantisers choose a whole palette. Here the TED colours and the art's are there already, and a new colour
//! should go only where none of them serves. All of it is integer arithmetic, so every host chooses alike.

use crate::gfx::Rgb;
pub(super) use crate::gfx::distance;
use std::collections::BTreeMap;

/// A picture of no more colours than this is counted exactly.
const EXACT_COLOURS: usize = 512;
/// Beyond that, colours that agree in this many bits of each channel are counted together.
const CELL_BITS: usize = 6;
pub(super) const CELLS: usize = 1 << (3 * CELL_BITS);
const REFINING_ROUNDS: usize = 5;

#[inline]
pub(super) fn cell_of(colour: Rgb) -> usize {
    colour.iter().fold(0, |cell, &level| cell << CELL_BITS | usize::from(level) >> (8 - CELL_BITS))
}

/// The middle of a colour's cell.
#[inline]
#[cfg(not(target_family = "wasm"))]
pub(super) fn middle_of(colour: Rgb) -> Rgb {
    const SIDE: u8 = 1 << (8 - CELL_BITS);
    colour.map(|level| level / SIDE * SIDE + SIDE / 2)
}

#[derive(Clone, Copy, Default)]
struct Mass {
    sums: [u64; 3],
    count: u64,
}

impl Mass {
    #[inline]
    fn add(&mut self, colour: Rgb, count: u64) {
        (0..3).for_each(|channel| self.sums[channel] += u64::from(colour[channel]) * count);
        self.count += count;
    }

    fn mean(&self) -> Option<Rgb> {
        (self.count > 0).then(|| self.sums.map(|sum| ((sum + self.count / 2) / self.count) as u8))
    }
}

/// How often each colour is used.
pub struct Histogram {
    exact: Option<BTreeMap<Rgb, u64>>,
    /// For each cell, one more than its place in `masses`, or 0.
    places: Vec<u32>,
    masses: Vec<Mass>,
}

impl Default for Histogram {
    fn default() -> Histogram {
        Histogram { exact: Some(BTreeMap::new()), places: vec![0; CELLS], masses: Vec::new() }
    }
}

impl Extend<Rgb> for Histogram {
    fn extend<I: IntoIterator<Item = Rgb>>(&mut self, colours: I) {
        for colour in colours {
            if let Some(exact) = &mut self.exact {
                *exact.entry(colour).or_default() += 1;
                self.exact.take_if(|exact| exact.len() > EXACT_COLOURS);
            }
            let place = &mut self.places[cell_of(colour)];
            if *place == 0 {
                self.masses.push(Mass::default());
                *place = self.masses.len() as u32;
            }
            self.masses[*place as usize - 1].add(colour, 1);
        }
    }
}

impl FromIterator<Rgb> for Histogram {
    fn from_iter<I: IntoIterator<Item = Rgb>>(colours: I) -> Histogram {
        let mut histogram = Histogram::default();
        histogram.extend(colours);
        histogram
    }
}

impl Histogram {
    /// At most `free` colours, dark to light, that best show the picture when added to `fixed`. If that is room for
    /// every colour that `fixed` lacks, they are exactly those.
    pub fn fit(&self, fixed: &[Rgb], free: usize) -> Vec<Rgb> {
        let counted: Vec<(Rgb, u64)> = match &self.exact {
            Some(exact) => exact.iter().map(|(&colour, &count)| (colour, count)).collect(),
            None => self.masses.iter().filter_map(|mass| Some((mass.mean()?, mass.count))).collect(),
        };
        let mut lacking: Vec<Rgb> = counted.iter().map(|point| point.0).filter(|rgb| !fixed.contains(rgb)).collect();
        if lacking.len() > free {
            let mut clusters = Clusters::new(&counted, fixed);
            while clusters.centres.len() < fixed.len() + free && clusters.split_worst().is_some() {}
            (0..REFINING_ROUNDS).for_each(|_| clusters.refine());
            lacking = clusters.centres.split_off(fixed.len());
            lacking.truncate(free);
        }
        lacking.sort_by_key(|&colour| (brightness(colour), colour));
        lacking.dedup();
        lacking
    }
}

struct Point {
    colour: Rgb,
    count: u64,
    centre: usize,
    distance: u32,
}

struct Clusters {
    points: Vec<Point>,
    /// The first `fixed` of them never move.
    centres: Vec<Rgb>,
    fixed: usize,
}

impl Clusters {
    fn new(counted: &[(Rgb, u64)], fixed: &[Rgb]) -> Clusters {
        let points = counted.iter().map(|&(colour, count)| Point { colour, count, centre: 0, distance: 0 }).collect();
        let centres = if fixed.is_empty() { vec![[128; 3]] } else { fixed.to_vec() };
        let mut clusters = Clusters { points, centres, fixed: fixed.len() };
        clusters.refine();
        clusters
    }

    /// Moves each free centre to the middle of the points nearest to it.
    fn refine(&mut self) {
        let sorted = Sorted::new(self.centres.iter().copied().enumerate());
        let mut masses = vec![Mass::default(); self.centres.len()];
        for point in &mut self.points {
            point.centre = sorted.nearest(point.colour);
            masses[point.centre].add(point.colour, point.count);
        }
        for (centre, mass) in self.centres.iter_mut().zip(masses).skip(self.fixed) {
            *centre = mass.mean().unwrap_or(*centre);
        }
        for point in &mut self.points {
            point.distance = distance(point.colour, self.centres[point.centre]);
        }
    }

    /// Cuts the cluster with the most error across its widest channel. `None` when no error is left.
    fn split_worst(&mut self) -> Option<()> {
        let mut errors = vec![0; self.centres.len()];
        self.points.iter().for_each(|point| errors[point.centre] += u64::from(point.distance) * point.count);
        let worst = (0..errors.len()).max_by_key(|&centre| errors[centre]).filter(|&centre| errors[centre] > 0)?;
        let centre = self.centres[worst];
        let members: Vec<&Point> = self.points.iter().filter(|point| point.centre == worst).collect();
        let offset = |point: &Point, channel: usize| u64::from(point.colour[channel].abs_diff(centre[channel]));
        let spread = |&channel: &usize| members.iter().map(|at| offset(at, channel).pow(2) * at.count).sum::<u64>();
        let channel = (0..3).max_by_key(spread)?;
        let mut sides = [(Mass::default(), 0); 2];
        for point in &members {
            let (mass, error) = &mut sides[usize::from(point.colour[channel] > centre[channel])];
            mass.add(point.colour, point.count);
            *error += offset(point, channel).pow(2) * point.count;
        }
        sides.sort_by_key(|side| side.1);
        // Where colours are only a level apart, a side's mean may round to the centre that it is to be cut from.
        let farthest =
            || members.iter().max_by_key(|point| u64::from(point.distance) * point.count).map(|point| point.colour);
        let added = sides[1].0.mean().filter(|mean| *mean != centre).or_else(farthest)?;
        let newest = self.centres.len();
        self.centres.push(added);
        if worst >= self.fixed {
            self.centres[worst] = sides[0].0.mean().unwrap_or(centre);
        }
        for point in &mut self.points {
            if point.centre == worst {
                point.distance = distance(point.colour, self.centres[worst]);
            }
            let to_added = distance(point.colour, added);
            if to_added < point.distance {
                (point.centre, point.distance) = (newest, to_added);
            }
        }
        Some(())
    }
}

#[inline]
fn brightness(colour: Rgb) -> u32 {
    colour.iter().map(|&level| u32::from(level)).sum()
}

/// Colours in order of brightness, so that a search can stop where brightness alone is too far off.
#[derive(Clone)]
struct Sorted(Vec<(u32, Rgb, usize)>);

impl Sorted {
    fn new(colours: impl Iterator<Item = (usize, Rgb)>) -> Sorted {
        let mut sorted: Vec<_> = colours.map(|(name, colour)| (brightness(colour), colour, name)).collect();
        sorted.sort_unstable();
        sorted.dedup_by_key(|entry| entry.1);
        Sorted(sorted)
    }

    fn nearest(&self, colour: Rgb) -> usize {
        let wanted = brightness(colour);
        let (darker, lighter) = self.0.split_at(self.0.partition_point(|entry| entry.0 < wanted));
        let mut best = (u32::MAX / 3, 0);
        let mut within_reach = |&(brightness, other, name): &(u32, Rgb, usize)| {
            best = best.min((distance(colour, other), name));
            brightness.abs_diff(wanted).pow(2) <= 3 * best.0
        };
        let (mut darker, mut lighter) = (darker.iter().rev(), lighter.iter());
        let (mut down, mut up) = (true, true);
        while down || up {
            down = down && darker.next().is_some_and(&mut within_reach);
            up = up && lighter.next().is_some_and(&mut within_reach);
        }
        best.1
    }
}

/// Finds the nearest of some palette entries. Of two that are as near, it gives the lower.
#[derive(Clone)]
pub struct Matcher(Sorted);

impl Matcher {
    pub fn new(entries: impl IntoIterator<Item = (u8, Rgb)>) -> Matcher {
        Matcher(Sorted::new(entries.into_iter().map(|(entry, colour)| (usize::from(entry), colour))))
    }

    /// 0 if there are no entries.
    pub fn nearest(&self, colour: Rgb) -> u8 {
        self.0.nearest(colour) as u8
    }
}
