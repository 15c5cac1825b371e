//! Sets of live objects. There are at most 256, so a set is four words and going through one is oldest first.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::limits::LIVE_OBJECTS;

/// A live object's place in order of age. It holds until objects are next removed, woken or put to sleep.
pub type Rank = u8;
const _: () = assert!(LIVE_OBJECTS == Rank::MAX as usize + 1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ranks([u64; 4]);

impl Ranks {
    pub const NONE: Ranks = Ranks([0; 4]);

    #[inline(always)]
    pub fn insert(&mut self, rank: Rank) {
        self.0[usize::from(rank / 64)] |= 1 << (rank % 64);
    }

    #[inline(always)]
    pub fn set(&mut self, rank: Rank, is_in: bool) {
        let word = &mut self.0[usize::from(rank / 64)];
        *word = *word & !(1 << (rank % 64)) | u64::from(is_in) << (rank % 64);
    }

    #[inline(always)]
    pub fn contains(&self, rank: Rank) -> bool {
        self.0[usize::from(rank / 64)] >> (rank % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Rank> + Clone {
        let (mut words, mut index) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(index)? == 0 {
                index += 1;
            }
            let bit = words[index].trailing_zeros();
            words[index] &= words[index] - 1;
            Some((index as u32 * 64 + bit) as Rank)
        })
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Rank)) {
        self.filter(|rank| {
            visit(rank);
            false
        });
    }

    #[inline(always)]
    pub fn filter(self, mut keep: impl FnMut(Rank) -> bool) -> Ranks {
        let mut kept = [0; 4];
        for (index, mut word) in self.0.into_iter().enumerate() {
            let mut kept_bits = 0;
            while word != 0 {
                let (rank, rest) = (index as u32 * 64 + word.trailing_zeros(), word & (word - 1));
                kept_bits |= std::hint::select_unpredictable(keep(rank as Rank), word ^ rest, 0);
                word = rest;
            }
            // Shifted in, since words stored by index go through memory, and reading them back as a whole stalls.
            kept = [kept[1], kept[2], kept[3], kept_bits];
        }
        Ranks(kept)
    }

    #[inline(always)]
    fn with(self, other: Ranks, combine: impl Fn(u64, u64) -> u64) -> Ranks {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Ranks([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }
}

/// Lists pairs from sets that are mostly empty, where a loop over each set would mispredict at nearly every member.
#[derive(Clone, Debug, Default)]
pub struct PairList {
    /// A word of second ranks, the first rank, and the second that the word's lowest bit stands for.
    words: Vec<(u64, Rank, Rank)>,
    pairs: Vec<[Rank; 2]>,
}

impl PairList {
    /// Each of `firsts` with each of its `partners`, in no particular order.
    #[inline(always)]
    pub fn fill(&mut self, firsts: Ranks, mut partners: impl FnMut(Rank) -> Ranks) -> &mut Vec<[Rank; 2]> {
        let (most, mut count) = (4 * firsts.len(), 0);
        if self.words.len() < most {
            self.words.resize(most, (0, 0, 0));
        }
        let words = &mut self.words[..];
        firsts.for_each(
            #[inline(always)]
            |rank| {
                for (index, word) in partners(rank).0.into_iter().enumerate() {
                    words[count] = (word, rank, index as Rank * 64);
                    count += usize::from(word != 0);
                }
            },
        );
        self.pairs.clear();
        // Each round takes one member from every word that has any left.
        while count > 0 {
            let (done, mut left) = (self.pairs.len(), 0);
            self.pairs.resize(done + count, [0; 2]);
            for (index, pair) in self.pairs[done..].iter_mut().enumerate() {
                let (word, rank, lowest) = words[index];
                *pair = [rank, lowest | word.trailing_zeros() as Rank];
                words[left] = (word & word.wrapping_sub(1), rank, lowest);
                left += usize::from(word & word.wrapping_sub(1) != 0);
            }
            count = left;
        }
        &mut self.pairs
    }
}

impl FromIterator<Rank> for Ranks {
    fn from_iter<I: IntoIterator<Item = Rank>>(ranks: I) -> Ranks {
        let mut set = Ranks::NONE;
        for rank in ranks {
            set.insert(rank);
        }
        set
    }
}

impl BitAnd for Ranks {
    type Output = Ranks;

    #[inline(always)]
    fn bitand(self, other: Ranks) -> Ranks {
        self.with(other, |a, b| a & b)
    }
}

impl BitOr for Ranks {
    type Output = Ranks;

    #[inline(always)]
    fn bitor(self, other: Ranks) -> Ranks {
        self.with(other, |a, b| a | b)
    }
}

impl BitOrAssign for Ranks {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Ranks) {
        *self = *self | other;
    }
}

impl Sub for Ranks {
    type Output = Ranks;

    #[inline(always)]
    fn sub(self, other: Ranks) -> Ranks {
        self.with(other, |a, b| a & !b)
    }
}
