//! Shapes: the ordered string keys of a record, shared by every table that was given the same keys in the same order.
//!
//! A shape is a number: where its keys start in one list, and how many there are. The first shape to extend another shares
//! its keys, and so is the next number. Hence one comparison tells that a table is a given shape or an extension of it,
//! and a cache serves a class and its subclasses alike.
//!
//! Shapes are never collected, so a cache may hold one without a check. Their number is bounded instead, and a table that
//! cannot have a shape becomes a dictionary.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::Heap;
use crate::lua::bytecode::MAX_FIELDS;

pub(in crate::lua) const EMPTY_SHAPE: u32 = 0;
/// In place of a shape: the table's keys are in a dictionary of its own.
pub(in crate::lua) const DICTIONARY: u32 = u32::MAX;

const COUNT_BITS: u32 = 7;
/// Keys are laid out in blocks of this many, which leaves room to extend them.
const BLOCK: usize = 16;
const MAX_SHAPES: usize = 1 << 15;
const MAX_COMPUTED_SHAPES: usize = 1 << 10;
const MAX_COMPUTED_BRANCHES: u8 = 12;

/// Keys that a program computes are often data rather than field names, so they may make only a few shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lua) enum KeySource {
    Constant,
    Computed,
}

#[derive(Clone, Default)]
pub(super) struct Shapes {
    /// Zero where there is room.
    keys: Vec<u32>,
    transitions: HashMap<(u32, u32), u32, FixedState>,
    computed_branches: HashMap<u32, u8, FixedState>,
    computed: usize,
}

#[inline(always)]
pub(in crate::lua) fn field_count(shape: u32) -> u32 {
    shape % (1 << COUNT_BITS)
}

/// The shape that has only the fields up to and including number `index`, as `extends` wants it.
pub(in crate::lua) fn shape_up_to(shape: u32, index: u32) -> u32 {
    shape - field_count(shape) + index + 1
}

/// Whether `shape` starts with the keys of `prefix`, and is known to by their numbers.
#[inline(always)]
pub(in crate::lua) fn extends(shape: u32, prefix: u32) -> bool {
    shape.wrapping_sub(prefix) < MAX_FIELDS as u32
}

impl Heap {
    #[inline(always)]
    pub fn shape_keys(&self, shape: u32) -> &[u32] {
        &self.books.shapes.keys[(shape >> COUNT_BITS) as usize..][..field_count(shape) as usize]
    }

    /// The shape with one more key, which must be new to it.
    pub fn extend_shape(&mut self, shape: u32, key: u32, source: KeySource) -> Option<u32> {
        let shapes = &mut self.books.shapes;
        let (mut first, count) = ((shape >> COUNT_BITS) as usize, field_count(shape) as usize);
        let has_room = !count.is_multiple_of(BLOCK);
        if has_room && shapes.keys[first + count] == key {
            return Some(shape + 1);
        }
        if let Some(&known) = shapes.transitions.get(&(shape, key)) {
            return Some(known);
        }
        if count == MAX_FIELDS || shapes.transitions.len() == MAX_SHAPES {
            return None;
        }
        if source == KeySource::Computed {
            let branches = shapes.computed_branches.entry(shape).or_default();
            if *branches == MAX_COMPUTED_BRANCHES || shapes.computed == MAX_COMPUTED_SHAPES {
                return None;
            }
            *branches += 1;
            shapes.computed += 1;
        }
        let is_last = count > 0 && first + count == shapes.keys.len();
        if !is_last && (!has_room || shapes.keys[first + count] != 0) {
            shapes.keys.extend_from_within(first..first + count);
            first = shapes.keys.len() - count;
        }
        shapes.keys.resize(shapes.keys.len().max(first + (count + 1).next_multiple_of(BLOCK)), 0);
        shapes.keys[first + count] = key;
        let extended = (first << COUNT_BITS | (count + 1)) as u32;
        shapes.transitions.insert((shape, key), extended);
        Some(extended)
    }

    /// Each key once for every shape that added it.
    pub(super) fn keys_of_shapes(&self) -> impl Iterator<Item = u32> {
        self.books.shapes.transitions.keys().map(|&(_, key)| key)
    }
}
