//! Shapes: the ordered string keys of a record, shared by every table that was given the same keys in the same order.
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

const MAX_SHAPES: usize = 1 << 15;
const MAX_COMPUTED_SHAPES: usize = 1 << 10;
const MAX_COMPUTED_BRANCHES: u8 = 12;

/// Keys that a program computes are often data rather than field names, so they may make only a few shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lua) enum KeySource {
    Constant,
    Computed,
}

#[derive(Clone, Copy)]
struct Shape {
    first_key: u32,
    key_count: u8,
    computed_branches: u8,
}

#[derive(Clone, Default)]
pub(super) struct Shapes {
    list: Vec<Shape>,
    /// Shapes are slices of this. A shape shares its parent's keys when it is the first to extend them.
    pub keys: Vec<u32>,
    transitions: HashMap<(u32, u32), u32, FixedState>,
    computed: usize,
}

impl Shapes {
    pub fn new() -> Shapes {
        Shapes { list: vec![Shape { first_key: 0, key_count: 0, computed_branches: 0 }], ..Shapes::default() }
    }
}

impl Heap {
    #[inline(always)]
    pub fn shape_keys(&self, shape: u32) -> &[u32] {
        let Shape { first_key, key_count, .. } = self.books.shapes.list[shape as usize];
        &self.books.shapes.keys[first_key as usize..][..usize::from(key_count)]
    }

    /// The shape with one more key, which must be new to it.
    pub fn extend_shape(&mut self, shape: u32, key: u32, source: KeySource) -> Option<u32> {
        let shapes = &mut self.books.shapes;
        if let Some(&known) = shapes.transitions.get(&(shape, key)) {
            return Some(known);
        }
        let Shape { mut first_key, key_count, computed_branches } = shapes.list[shape as usize];
        if usize::from(key_count) == MAX_FIELDS || shapes.list.len() == MAX_SHAPES {
            return None;
        }
        if source == KeySource::Computed {
            if computed_branches == MAX_COMPUTED_BRANCHES || shapes.computed == MAX_COMPUTED_SHAPES {
                return None;
            }
            shapes.list[shape as usize].computed_branches += 1;
            shapes.computed += 1;
        }
        let inherited = first_key as usize..first_key as usize + usize::from(key_count);
        if inherited.end != shapes.keys.len() {
            first_key = shapes.keys.len() as u32;
            shapes.keys.extend_from_within(inherited);
        }
        shapes.keys.push(key);
        shapes.list.push(Shape { first_key, key_count: key_count + 1, computed_branches: 0 });
        let extended = shapes.list.len() as u32 - 1;
        shapes.transitions.insert((shape, key), extended);
        Some(extended)
    }
}
