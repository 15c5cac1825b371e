//! Which objects an event is about.
//!
//! Each kind that a condition has named has a set. Kinds that a condition about two objects has named are also
//! columns of a table whose rows are the pairs, or longer combinations if several such conditions are joined.

use super::actions::TileTest;
use super::contact::Touch;
use super::field::{Comparison, Field, Reading};
use super::object::{KindId, Kinds, Object, Slot};
use super::ranks::{Rank, Ranks};
use super::room::within;
use super::space::{Bounds, Fixed, Sides, real};
use super::terrain::Terrain;
use super::{Banks, Refusal, Stage};
use crate::limits::{PICKED_ROWS, described};

pub enum Test<'a> {
    All,
    Compare(Field, Comparison, Reading<'a>),
    /// The field is neither false nor nil.
    Is(Field),
    Hits(Option<Sides>),
    Reaches(Sides),
    Touches(TileTest),
    Inside(Bounds),
    /// With a random number.
    Random(u64),
    Nearest(KindId),
    Highest(Field),
    Lowest(Field),
    Touch(Touch, KindId),
    Within(Fixed, KindId),
}

#[derive(Clone, Debug, Default)]
pub struct Picks {
    /// The kinds that have been narrowed, and by kind what is left of them.
    narrowed: Kinds,
    pub(super) sets: Vec<Ranks>,
    /// Those of them that the event cannot run without. One that only some alternatives name is not among them.
    pub(super) named: Kinds,
    /// A kind that is paired with itself has two.
    columns: Vec<KindId>,
    /// Row after row.
    rows: Vec<Rank>,
    /// Kept only so that its memory is used again.
    pairs: Vec<[Rank; 2]>,
}

impl Picks {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.narrowed, self.named) = (0, 0);
        self.columns.clear();
        self.rows.clear();
    }

    #[inline(always)]
    pub(super) fn put(&mut self, kind: KindId, set: Ranks) {
        if self.sets.len() <= usize::from(kind) {
            self.sets.resize(usize::from(kind) + 1, Ranks::NONE);
        }
        self.narrowed |= 1 << kind;
        self.named |= 1 << kind;
        self.sets[usize::from(kind)] = set;
    }

    /// The column for the nth mention of a kind.
    fn column(&self, kind: KindId, nth: usize) -> Option<usize> {
        (0..self.columns.len()).filter(|column| self.columns[*column] == kind).nth(nth)
    }

    pub(super) fn each_row(&self) -> std::slice::ChunksExact<'_, Rank> {
        self.rows.chunks_exact(self.columns.len().max(1))
    }

    pub(super) fn cost_of_copying(&self) -> u64 {
        (10 + self.sets.len() + self.rows.len() + self.pairs.len() / 16) as u64
    }

    pub(super) fn keep_rows(&mut self, mut keep: impl FnMut(usize, &[Rank]) -> bool) {
        let (width, mut kept) = (self.columns.len(), 0);
        for index in 0..self.each_row().len() {
            if keep(index, &self.rows[index * width..][..width]) {
                self.rows.copy_within(index * width..(index + 1) * width, kept);
                kept += width;
            }
        }
        self.rows.truncate(kept);
        self.take_sets_from_rows();
    }

    fn take_sets_from_rows(&mut self) {
        for index in 0..self.columns.len() {
            let kind = self.columns[index];
            let (mut set, mut at) = (Ranks::NONE, index);
            while let Some(&rank) = self.rows.get(at) {
                set.insert(rank);
                at += self.columns.len();
            }
            if self.columns[..index].contains(&kind) {
                set |= self.sets[usize::from(kind)];
            }
            self.put(kind, set);
        }
    }

    /// Keeps the rows that agree with one of the `parts`, and gives them its columns.
    fn join<const N: usize>(&mut self, kinds: [KindId; N], parts: &[[Rank; N]], work: &mut u64) -> Result<(), Refusal> {
        let shared: [_; N] =
            std::array::from_fn(|n| self.column(kinds[n], kinds[..n].iter().filter(|kind| **kind == kinds[n]).count()));
        let (old, width) = (std::mem::take(&mut self.rows), self.columns.len());
        self.columns.extend((0..N).filter(|n| shared[*n].is_none()).map(|n| kinds[n]));
        let old_count = old.len().checked_div(width).unwrap_or(1);
        *work += (old_count * parts.len() * self.columns.len()) as u64;
        // Each row is tried with each part, so far more tries than rows can be kept are refused too.
        let mut count = old_count * parts.len() / 256;
        for row in (0..old_count)
            .map(|index| &old[index * width..][..width])
            .take_while(|_| old_count * parts.len() / 256 <= PICKED_ROWS)
        {
            for part in
                parts.iter().filter(|part| (0..N).all(|n| shared[n].is_none_or(|column| row[column] == part[n])))
            {
                self.rows.extend(row.iter().chain((0..N).filter(|n| shared[*n].is_none()).map(|n| &part[n])));
            }
            count = self.each_row().len();
            if count > PICKED_ROWS {
                break;
            }
        }
        within(count, described::PICKED_ROWS).inspect_err(|_| self.clear())?;
        self.take_sets_from_rows();
        Ok(())
    }
}

impl Stage {
    /// Starts an event, with every object picked.
    #[inline(always)]
    pub fn pick_afresh(&mut self) {
        self.picks.clear();
    }

    #[inline(always)]
    fn picked_ranks(&self, kind: KindId) -> Ranks {
        let sets = if self.picks.narrowed >> kind & 1 == 1 { &self.picks.sets } else { &self.room.by_kind };
        sets[usize::from(kind)]
    }

    #[inline(always)]
    fn ranked(&self, rank: Rank) -> &Object {
        self.room.object(&self.objects, rank)
    }

    /// Narrows what is picked by one condition, and says whether anything is left.
    #[inline]
    pub fn narrow(&mut self, kind: KindId, test: &Test, is_negated: bool, banks: &Banks) -> Result<bool, Refusal> {
        let before = self.picked_ranks(kind);
        let passing = match *test {
            Test::Touch(_, other) | Test::Within(_, other) => {
                let mut pairs = std::mem::take(&mut self.picks.pairs);
                pairs.clear();
                self.find_pairs(test, [kind, other], before, &mut pairs);
                if !is_negated {
                    let outcome = self.keep_pairs([kind, other], test, &mut pairs);
                    self.picks.pairs = pairs;
                    return outcome;
                }
                let paired = pairs.iter().map(|pair| pair[0]).collect();
                self.picks.pairs = pairs;
                paired
            }
            _ => self.passing(before, test, banks),
        };
        let left = if is_negated { before - passing } else { passing };
        self.picks.put(kind, left);
        if self.picks.columns.contains(&kind) {
            let columns = self.picks.columns.clone();
            self.work += 2 * self.picks.rows.len() as u64;
            self.picks.keep_rows(|_, row| {
                row.iter().zip(&columns).all(|(rank, column)| *column != kind || left.contains(*rank))
            });
            return Ok(!self.picks.rows.is_empty());
        }
        Ok(!left.is_empty())
    }

    #[inline(always)]
    fn find_pairs(&mut self, test: &Test, kinds: [KindId; 2], first: Ranks, pairs: &mut Vec<[Rank; 2]>) {
        let second = self.picked_ranks(kinds[1]);
        match *test {
            Test::Touch(touch, _) => self.touching(touch, kinds, [first, second], pairs),
            Test::Within(distance, _) => {
                let farthest = distance as f64 * distance as f64;
                self.work += (first.len() * (1 + second.len())) as u64;
                first.for_each(|a| {
                    let from = self.ranked(a).position;
                    let near = second.filter(|b| a != b && (self.ranked(b).position - from).squared() <= farthest);
                    near.for_each(|b| pairs.push([a, b]));
                });
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn keep_pairs(&mut self, kinds: [KindId; 2], test: &Test, pairs: &mut Vec<[Rank; 2]>) -> Result<bool, Refusal> {
        if kinds[0] == kinds[1] && !matches!(test, Test::Touch(Touch::Lands, _)) {
            pairs.retain(|[a, b]| a < b);
        }
        if pairs.is_empty() {
            self.picks.clear();
            kinds.into_iter().for_each(|kind| self.picks.put(kind, Ranks::NONE));
        } else if self.picks.columns.is_empty() {
            self.picks.columns.extend(kinds);
            self.picks.rows.extend(pairs.as_flattened());
            self.picks.take_sets_from_rows();
            self.work += 4 * pairs.len() as u64;
        } else {
            self.picks.join(kinds, pairs, &mut self.work)?;
        }
        Ok(!self.picks.rows.is_empty())
    }

    /// Those of `set` that pass a test about one object.
    #[inline(always)]
    fn passing(&mut self, set: Ranks, test: &Test, banks: &Banks) -> Ranks {
        let (live, objects, mut work) = (&self.room.live[..], &self.objects[..], 0);
        let mut object = |rank: Rank| {
            work += 1;
            &objects[usize::from(live[usize::from(rank)])]
        };
        let range = if let Test::Compare(_, comparison, Reading::Number(number)) = *test {
            comparison.range(number)
        } else {
            None
        };
        let is_within = |(low, high): (f64, f64), number: f64| (low <= number) & (number <= high);
        let passing = match (test, range) {
            (Test::Compare(Field::X, ..), Some(range)) => {
                set.filter(|rank| is_within(range, real(object(rank).position.x)))
            }
            (Test::Compare(Field::Y, ..), Some(range)) => {
                set.filter(|rank| is_within(range, real(object(rank).position.y)))
            }
            (&Test::Compare(Field::Value(index), ..), Some(range)) => {
                set.filter(|rank| is_within(range, object(rank).values[usize::from(index)]))
            }
            (&Test::Is(Field::Flag(index)), _) => set.filter(|rank| object(rank).flags >> index & 1 == 1),
            (&Test::Hits(sides), _) => (set & self.room.struck).filter(|rank| Stage::walls_hit(object(rank), sides)),
            (&Test::Inside(zone), _) => set.filter(|rank| zone.contains(object(rank).pixel())),
            _ => self.passing_slowly(set, test, banks, &mut work),
        };
        self.work += work;
        passing
    }

    #[inline(never)]
    fn passing_slowly(&self, set: Ranks, test: &Test, banks: &Banks, work: &mut u64) -> Ranks {
        *work += 3 * set.len() as u64;
        // Among equals, the oldest.
        let best = |score: &dyn Fn(&Object) -> Option<f64>| {
            let scored = set.iter().filter_map(|rank| Some((rank, score(self.ranked(rank))?)));
            scored
                .reduce(|best, next| if next.1 > best.1 { next } else { best })
                .map(|(rank, _)| rank)
                .into_iter()
                .collect()
        };
        let number = |object: &Object, field| {
            if let Reading::Number(number) = self.read(object, field) { Some(number) } else { None }
        };
        match *test {
            Test::Compare(field, comparison, ref value) => {
                set.filter(|rank| comparison.of(&self.read(self.ranked(rank), field), value))
            }
            Test::Is(field) => set.filter(|rank| {
                !matches!(self.read(self.ranked(rank), field), Reading::Nothing | Reading::Switch(false))
            }),
            Test::Reaches(sides) => set.filter(|rank| self.edges_reached(self.ranked(rank)) & sides != 0),
            Test::Touches(tile) => {
                let terrain = Terrain::new(&self.room.scene, banks);
                set.filter(|rank| self.touches_tile(self.ranked(rank), tile, &terrain, work))
            }
            Test::Random(roll) => {
                set.iter().nth((((roll >> 32) * set.len() as u64) >> 32) as usize).into_iter().collect()
            }
            Test::Highest(field) => best(&|object| number(object, field)),
            Test::Lowest(field) => best(&|object| number(object, field).map(|number| -number)),
            Test::Nearest(other) => {
                let others = self.picked_ranks(other);
                *work += (set.len() * others.len()) as u64;
                best(&|object| {
                    let others = others.iter().map(|rank| self.ranked(rank)).filter(|other| other.id != object.id);
                    others.map(|other| -(other.position - object.position).squared()).reduce(f64::max)
                })
            }
            _ => set,
        }
    }

    /// The picked objects of a kind, oldest first.
    pub fn picked(&self, kind: KindId) -> impl Iterator<Item = Slot> {
        self.picked_ranks(kind).iter().map(|rank| self.room.live[usize::from(rank)])
    }

    /// Adds to `slots` an object for each of `kinds`, for each time that the actions should run. Several kinds that are
    /// not yet paired are first combined in every way.
    pub fn picked_rows(&mut self, kinds: &[KindId], slots: &mut Vec<Slot>) -> Result<(), Refusal> {
        if let [kind] = *kinds {
            self.picked_ranks(kind).for_each(|rank| slots.push(self.room.live[usize::from(rank)]));
            return Ok(());
        }
        let nth = |n: usize| kinds[..n].iter().filter(|kind| **kind == kinds[n]).count();
        for (n, &kind) in kinds.iter().enumerate() {
            if self.picks.column(kind, 0).is_none() {
                let each: Vec<[Rank; 1]> = self.picked_ranks(kind).iter().map(|rank| [rank]).collect();
                self.picks.join([kind], &each, &mut self.work)?;
            } else if self.picks.column(kind, nth(n)).is_none() {
                return Err("a kind can be named twice only if it has been paired with itself".to_owned());
            }
        }
        if kinds == self.picks.columns {
            slots.extend(self.picks.rows.iter().map(|rank| self.room.live[usize::from(*rank)]));
            return Ok(());
        }
        for row in self.picks.each_row() {
            let ranks = (0..kinds.len()).filter_map(|n| self.picks.column(kinds[n], nth(n))).map(|column| row[column]);
            slots.extend(ranks.map(|rank| self.room.live[usize::from(rank)]));
        }
        Ok(())
    }

    /// Keeps those of the rows last given by [`Stage::picked_rows`] that `keep` wants, and says whether any is left.
    pub fn keep_rows(
        &mut self,
        kinds: &[KindId],
        mut keep: impl FnMut(usize) -> bool,
        banks: &Banks,
    ) -> Result<bool, Refusal> {
        if let [kind] = *kinds {
            let mut indices = 0..;
            let left = self.picked_ranks(kind).filter(|_| indices.next().is_some_and(&mut keep));
            self.picks.put(kind, left);
            return self.narrow(kind, &Test::All, false, banks);
        }
        self.work += 2 * self.picks.rows.len() as u64;
        self.picks.keep_rows(|index, _| keep(index));
        Ok(!self.picks.rows.is_empty())
    }
}
