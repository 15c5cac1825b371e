//! Pages of equal-sized cells, handed out by bumping through the runs that the last collection left unmarked.
//! Dead objects are never visited: there is no sweep but the search for the next run.

use std::collections::BTreeSet;

use super::{Allocated, Arena, Core, Heap, OutOfMemory};

const PAGE: u32 = 16 << 10;
/// Objects start at multiples of this, and each multiple has a mark bit.
const GRAIN: u32 = 8;
const MARK_WORDS: usize = (PAGE / GRAIN / 64) as usize;
/// Up to this size every multiple of the grain is a class of its own.
pub(super) const LARGEST_EXACT: u32 = 256;
const EXACT_CLASSES: usize = (LARGEST_EXACT / GRAIN) as usize + 1;
/// Chosen to divide a page evenly, and to fit arrays of a power of two plus one slots.
const LARGER_SIZES: [u32; 17] =
    [272, 320, 384, 464, 544, 648, 776, 904, 1088, 1256, 1488, 1816, 2336, 2728, 3272, 4096, 5456];
pub(super) const CLASSES: usize = EXACT_CLASSES + LARGER_SIZES.len();

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Run {
    next: u32,
    end: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Reserved,
    Free,
    Cells {
        class: u8,
    },
    /// The first of the pages of one large object.
    Large {
        pages: u32,
    },
}

#[derive(Clone, Default)]
pub(super) struct Pages {
    list: Vec<Page>,
    /// Stretches of free pages, as (length, first).
    free: BTreeSet<(u32, u32)>,
    /// For each class, where to look for more runs: the start of a page with survivors, or a place within it.
    unsearched: Vec<Vec<u32>>,
    pub marks: Marks,
}

#[derive(Clone, Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    /// Gives whether the object was unmarked until now.
    #[inline(always)]
    pub fn set(&mut self, at: u32) -> bool {
        let (word, bit) = (&mut self.0[(at / GRAIN / 64) as usize], 1 << (at / GRAIN % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    #[inline(always)]
    pub fn has(&self, at: u32) -> bool {
        self.0[(at / GRAIN / 64) as usize] >> (at / GRAIN % 64) & 1 == 1
    }

    /// The first marked offset in `from..end`, or else `end`.
    fn first_from(&self, from: u32, end: u32) -> u32 {
        let mut at = from;
        while at < end {
            let ahead = self.0[(at / GRAIN / 64) as usize] >> (at / GRAIN % 64);
            if ahead != 0 {
                return end.min(at + ahead.trailing_zeros() * GRAIN);
            }
            at = (at / GRAIN / 64 + 1) * GRAIN * 64;
        }
        end
    }
}

fn class_size(class: usize) -> u32 {
    if class < EXACT_CLASSES { class as u32 * GRAIN } else { LARGER_SIZES[class - EXACT_CLASSES] }
}

impl Pages {
    pub fn new() -> Pages {
        let list = vec![Page::Reserved; size_of::<Core>().div_ceil(PAGE as usize)];
        Pages { list, unsearched: vec![Vec::new(); CLASSES], ..Pages::default() }
    }

    pub fn bytes_in_use(&self) -> usize {
        self.list.len() * PAGE as usize
    }

    /// Marks for a collection to fill in and hand back to `release_unmarked`.
    pub fn take_cleared_marks(&mut self) -> Marks {
        let mut marks = std::mem::take(&mut self.marks);
        marks.0.clear();
        marks.0.resize(self.list.len() * MARK_WORDS, 0);
        marks
    }

    /// Best fit, or else from the end.
    fn take(&mut self, count: u32, kind: Page, capacity: usize) -> Allocated<u32> {
        let first = match self.free.range((count, 0)..).next().copied() {
            Some((length, first)) => {
                self.free.remove(&(length, first));
                if length > count {
                    self.free.insert((length - count, first + count));
                }
                first
            }
            None => self.extend(count, capacity)?,
        };
        self.list[first as usize] = kind;
        Ok(first * PAGE)
    }

    fn extend(&mut self, count: u32, capacity: usize) -> Allocated<u32> {
        let first = self.list.len();
        if first + count as usize > capacity / PAGE as usize {
            return Err(OutOfMemory);
        }
        self.list.resize(first + count as usize, Page::Free);
        Ok(first as u32)
    }

    fn next_run(&mut self, class: usize, capacity: usize) -> Allocated<Run> {
        let size = class_size(class);
        while let Some(mut next) = self.unsearched[class].pop() {
            let cells_end = next / PAGE * PAGE + PAGE / size * size;
            while next < cells_end && self.marks.has(next) {
                next += size;
            }
            if next < cells_end {
                let end = self.marks.first_from(next, cells_end);
                if end < cells_end {
                    self.unsearched[class].push(end);
                }
                return Ok(Run { next, end });
            }
        }
        let next = self.take(1, Page::Cells { class: class as u8 }, capacity)?;
        Ok(Run { next, end: next + PAGE / size * size })
    }

    pub fn release_unmarked(&mut self, marks: Marks, arena: Arena) {
        arena.core().runs.fill(Run { next: 0, end: 0 });
        self.unsearched.iter_mut().for_each(Vec::clear);
        self.free.clear();
        let (mut index, mut used_end) = (0, 0);
        while index < self.list.len() {
            let at = index as u32 * PAGE;
            let (length, is_live) = match self.list[index] {
                Page::Reserved => (1, true),
                Page::Free => (1, false),
                Page::Large { pages } => (pages as usize, marks.has(at)),
                Page::Cells { class } => {
                    let is_live = marks.first_from(at, at + PAGE) < at + PAGE;
                    self.unsearched[usize::from(class)].extend(is_live.then_some(at));
                    (1, is_live)
                }
            };
            if is_live {
                if used_end < index {
                    self.free.insert(((index - used_end) as u32, used_end as u32));
                }
                used_end = index + length;
            } else {
                self.list[index] = Page::Free;
            }
            index += length;
        }
        self.list.truncate(used_end);
        self.unsearched.iter_mut().for_each(|pages| pages.reverse());
        self.marks = marks;
    }
}

impl Arena {
    /// Takes a cell of at most `LARGEST_EXACT` bytes, a multiple of eight, if the current run has one.
    #[inline(always)]
    pub fn bump(self, bytes: u32) -> Option<u32> {
        const _: () = assert!(size_of::<Run>() == GRAIN as usize);
        let mut run = self.place::<Run>(std::mem::offset_of!(Core, runs) as u32 + bytes);
        let at = run.next;
        if at == run.end {
            return None;
        }
        run.next = at + bytes;
        Some(at)
    }

    /// `bump` for the fast instructions, which leave it to the plain ones to start a collection.
    #[inline(always)]
    pub fn bump_counted(self, bytes: u32, counted: u32) -> Option<u32> {
        let debt = self.core().debt + i64::from(counted);
        if debt > 0 || bytes > LARGEST_EXACT {
            return None;
        }
        let at = self.bump(bytes)?;
        self.core().debt = debt;
        Some(at)
    }
}

impl Heap {
    /// Uninitialised memory, of which `counted` bytes go on the program's account.
    #[inline(always)]
    pub fn allocate(&mut self, bytes: usize, counted: usize) -> Allocated<u32> {
        let rounded = bytes.next_multiple_of(GRAIN as usize);
        let quick = if rounded <= LARGEST_EXACT as usize { self.bump(rounded as u32) } else { None };
        let at = match quick {
            Some(at) => at,
            None => self.allocate_slowly(rounded)?,
        };
        self.core().debt += counted as i64;
        Ok(at)
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, bytes: usize) -> Allocated<u32> {
        self.check_room(bytes)?;
        let (bytes, capacity) = (bytes as u32, self.storage.capacity);
        let class = match bytes {
            0..=LARGEST_EXACT => (bytes / GRAIN) as usize,
            _ => EXACT_CLASSES + LARGER_SIZES.partition_point(|&size| size < bytes),
        };
        if class == CLASSES {
            let pages = bytes.div_ceil(PAGE);
            return self.books.pages.take(pages, Page::Large { pages }, capacity);
        }
        let mut run = self.core().runs[class];
        if run.next == run.end {
            run = self.books.pages.next_run(class, capacity)?;
        }
        self.core().runs[class] = Run { next: run.next + class_size(class), end: run.end };
        Ok(run.next)
    }

    /// Resizes a buffer that has one owner. New bytes are zero, and the caller settles the account.
    pub fn reallocate(&mut self, at: u32, old_bytes: u32, new_bytes: usize) -> Allocated<u32> {
        let moved = match self.resize_in_place(at, new_bytes)? {
            true => at,
            false => {
                let moved = self.allocate(new_bytes, 0)?;
                self.copy(at, moved, old_bytes.min(new_bytes as u32));
                self.discard(at);
                moved
            }
        };
        self.clear(moved + old_bytes.min(new_bytes as u32), (new_bytes as u32).saturating_sub(old_bytes));
        Ok(moved)
    }

    /// A large buffer grows within its last page, or onward if it ends the arena.
    fn resize_in_place(&mut self, at: u32, bytes: usize) -> Allocated<bool> {
        let first = (at / PAGE) as usize;
        let Page::Large { pages } = self.books.pages.list[first] else { return Ok(false) };
        self.check_room(bytes)?;
        let wanted = (bytes as u32).div_ceil(PAGE);
        if wanted > pages && first + pages as usize == self.books.pages.list.len() {
            self.books.pages.extend(wanted - pages, self.storage.capacity)?;
            self.books.pages.list[first] = Page::Large { pages: wanted };
            return Ok(true);
        }
        Ok(wanted == pages)
    }

    /// Frees a large buffer at once. A small one waits for the collector.
    pub(super) fn discard(&mut self, at: u32) {
        let pages = &mut self.books.pages;
        if let Page::Large { pages: length } = pages.list[(at / PAGE) as usize] {
            pages.list[(at / PAGE) as usize] = Page::Free;
            pages.free.insert((length, at / PAGE));
        }
    }
}
