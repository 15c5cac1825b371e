//! A Lua value: eight bytes of payload and a one-byte tag. Heap objects are named by their arena offset.

use super::number::Number;

/// The order is relied on: everything below `True` is false, and everything from `ShortString` up is collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Tag {
    Nil,
    False,
    True,
    Integer,
    Float,
    /// An index into the VM's list of native functions.
    Native,
    /// An identity with no contents, as `debug.upvalueid` gives.
    Light,
    /// A hash key whose object was collected. It equals nothing.
    DeadKey,
    /// Interned, so equal strings have equal payloads.
    ShortString,
    LongString,
    Table,
    /// A table that Lua code sees only through its metatable.
    Userdata,
    Closure,
    NativeClosure,
    Thread,
    /// The box around a variable that is both captured and assigned. Lua code never sees one.
    Cell,
    /// Not a value: the stack slot holds a call frame's link. See `vm::frame`.
    Link,
    /// A link whose return needs more than a copy.
    SpecialLink,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Value {
    pub(crate) bits: u64,
    pub(crate) tag: Tag,
}

/// The size of a register, an array item and a field.
pub(crate) const SLOT: u32 = 16;
const _: () = assert!(size_of::<Value>() == SLOT as usize);

/// A string in the heap. Like every `Value`, it is good until the VM next runs, unless rooted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Str {
    pub(crate) at: u32,
    pub(crate) tag: Tag,
}

/// A table in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table(pub(crate) u32);

impl Value {
    pub const NIL: Value = Value { bits: 0, tag: Tag::Nil };

    #[inline(always)]
    pub(crate) const fn object(tag: Tag, at: u32) -> Value {
        Value { bits: at as u64, tag }
    }

    /// The arena offset of a heap object.
    #[inline(always)]
    pub(crate) fn at(self) -> u32 {
        self.bits as u32
    }

    #[inline(always)]
    pub(crate) fn is_collected(self) -> bool {
        self.tag >= Tag::ShortString
    }

    #[inline(always)]
    pub fn is_nil(self) -> bool {
        self.tag == Tag::Nil
    }

    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        self.tag >= Tag::True
    }

    pub fn is_function(self) -> bool {
        matches!(self.tag, Tag::Closure | Tag::Native | Tag::NativeClosure)
    }

    pub fn as_bool(self) -> Option<bool> {
        matches!(self.tag, Tag::False | Tag::True).then_some(self.tag == Tag::True)
    }

    /// Only a value of the integer subtype: `1.0` gives `None`.
    #[inline(always)]
    pub fn as_integer(self) -> Option<i64> {
        (self.tag == Tag::Integer).then_some(self.bits as i64)
    }

    /// An integer or a float, as a float. Strings are not converted.
    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        self.number().map(Number::to_float)
    }

    #[inline(always)]
    pub(crate) fn number(self) -> Option<Number> {
        match self.tag {
            Tag::Integer => Some(Number::Integer(self.bits as i64)),
            Tag::Float => Some(Number::Float(f64::from_bits(self.bits))),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<Str> {
        matches!(self.tag, Tag::ShortString | Tag::LongString).then_some(Str { at: self.at(), tag: self.tag })
    }

    #[inline(always)]
    pub fn as_table(self) -> Option<Table> {
        (self.tag == Tag::Table).then_some(Table(self.at()))
    }

    /// The same subtype and payload. Unlike `==` in Lua, it tells `1` from `1.0` and one long string from its copy.
    #[inline(always)]
    pub(crate) fn is(self, other: Value) -> bool {
        self.tag == other.tag && (self.bits == other.bits || self.tag <= Tag::True)
    }

    pub fn type_name(self) -> &'static str {
        TYPE_NAMES[self.type_index()]
    }

    /// The place of this value's type in `TYPE_NAMES`.
    #[inline(always)]
    pub(crate) fn type_index(self) -> usize {
        match self.tag {
            Tag::Nil | Tag::DeadKey | Tag::Cell | Tag::Link | Tag::SpecialLink => 0,
            Tag::False | Tag::True => 1,
            Tag::Integer | Tag::Float => 2,
            Tag::ShortString | Tag::LongString => STRING_TYPE,
            Tag::Table => 4,
            Tag::Native | Tag::Closure | Tag::NativeClosure => 5,
            Tag::Light | Tag::Userdata => 6,
            Tag::Thread => 7,
        }
    }
}

pub(crate) const TYPE_NAMES: [&str; 8] =
    ["nil", "boolean", "number", "string", "table", "function", "userdata", "thread"];
pub(crate) const STRING_TYPE: usize = 3;

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        Value { bits: 0, tag: if truth { Tag::True } else { Tag::False } }
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(integer: i64) -> Value {
        Value { bits: integer as u64, tag: Tag::Integer }
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(float: f64) -> Value {
        Value { bits: float.to_bits(), tag: Tag::Float }
    }
}

impl From<Number> for Value {
    #[inline(always)]
    fn from(number: Number) -> Value {
        match number {
            Number::Integer(integer) => integer.into(),
            Number::Float(float) => float.into(),
        }
    }
}

impl From<Str> for Value {
    #[inline(always)]
    fn from(string: Str) -> Value {
        Value::object(string.tag, string.at)
    }
}

impl From<Table> for Value {
    #[inline(always)]
    fn from(table: Table) -> Value {
        Value::object(Tag::Table, table.0)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(optional: Option<T>) -> Value {
        optional.map_or(Value::NIL, Into::into)
    }
}
