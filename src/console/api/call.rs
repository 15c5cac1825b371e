//! One call of an API function: its arguments, and errors that name the function and the argument.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use crate::cart::text::quoted;
use crate::cart::words;
use crate::gfx::{self, Flip};
use crate::lua::{LuaError, NativeResult, Str, Table, Value, Vm};

pub(super) type Result<T> = std::result::Result<T, LuaError>;

/// Wording an error takes far longer than most calls do, and `pcall` lets a cart make them in a loop.
pub(super) const CYCLES_FOR_AN_ERROR: u64 = 500;

pub(super) struct Call<'a> {
    vm: &'a mut Vm,
    name: &'static str,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(vm: &'a mut Vm, name: &'static str) -> Call<'a> {
        Call { vm, name }
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        !self.arg(index).is_nil()
    }

    #[inline]
    pub fn flag(&self, index: usize) -> bool {
        self.arg(index).is_truthy()
    }

    /// Two flags in a row.
    #[inline]
    pub fn flip(&self, index: usize) -> Flip {
        Flip { x: self.flag(index), y: self.flag(index + 1) }
    }

    #[inline]
    pub fn number(&mut self, index: usize) -> Result<f64> {
        self.arg(index).as_number().map_or_else(|| self.converted(index), Ok)
    }

    /// Like Lua's own functions, ours take a string that holds a number.
    #[cold]
    fn converted(&mut self, index: usize) -> Result<f64> {
        self.vm.number_arg(index).map_err(|_| self.wrong_type(index, "a number"))
    }

    #[inline]
    pub fn number_or(&mut self, index: usize, default: f64) -> Result<f64> {
        if self.has(index) { self.number(index) } else { Ok(default) }
    }

    /// A number, floored. Huge ones saturate and NaN is 0.
    #[inline(always)]
    pub fn whole(&mut self, index: usize) -> Result<i32> {
        match self.arg(index).as_integer() {
            Some(integer) => Ok(integer.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            None => self.number(index).map(gfx::floor),
        }
    }

    #[inline]
    pub fn whole_or(&mut self, index: usize, default: i32) -> Result<i32> {
        if self.has(index) { self.whole(index) } else { Ok(default) }
    }

    #[inline(always)]
    pub fn point(&mut self, index: usize) -> Result<(i32, i32)> {
        Ok((self.whole(index)?, self.whole(index + 1)?))
    }

    #[inline]
    pub fn point_or_origin(&mut self, index: usize) -> Result<(i32, i32)> {
        Ok((self.whole_or(index, 0)?, self.whole_or(index + 1, 0)?))
    }

    /// Colours wrap round at 256.
    #[inline(always)]
    pub fn colour(&mut self, index: usize) -> Result<u8> {
        Ok(self.whole(index)? as u8)
    }

    /// One of `count` things numbered from 0. The error reads "`what` 1400 is outside `range` (0-1023)".
    #[inline]
    pub fn one_of(&mut self, index: usize, count: usize, what: &str, range: &str) -> Result<usize> {
        let chosen = usize::try_from(self.whole(index)?).ok().filter(|chosen| *chosen < count);
        chosen.ok_or_else(|| self.outside(index, count, what, range))
    }

    #[cold]
    fn outside(&mut self, index: usize, count: usize, what: &str, range: &str) -> LuaError {
        let given = self.vm.display(self.vm.arg(index));
        self.error(format_args!("{what} {} is outside {range} (0-{})", given.escape_ascii(), count.saturating_sub(1)))
    }

    pub fn string_at(&mut self, index: usize) -> Result<Str> {
        self.vm.string_arg(index).map_err(|_| self.wrong_type(index, "a string"))
    }

    /// A short string, such as a key's name.
    pub fn name(&mut self, index: usize) -> Result<String> {
        const LONGEST: usize = 255;
        let string = self.string_at(index)?;
        let bytes = self.bytes(string);
        Ok(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into_owned())
    }

    #[inline]
    pub fn table_at(&mut self, index: usize) -> Result<Table> {
        self.arg(index).as_table().ok_or_else(|| self.wrong_type(index, "a table"))
    }

    /// The entries of a table of options. A misspelt one is refused, since it would otherwise just not work.
    pub fn options(&mut self, table: Option<Table>, known: &[&'static str]) -> Result<Vec<(&'static str, Value)>> {
        let (mut options, mut key) = (Vec::new(), Value::NIL);
        while let Some((next, value)) = table.map_or(Ok(None), |table| self.next(table, key))? {
            key = next;
            let given = key.as_string().map(|name| self.bytes(name));
            let Some(name) = known.iter().find(|name| given == Some(name.as_bytes())) else {
                let given = given.map_or_else(|| self.display(key), |name| name[..name.len().min(64)].to_vec());
                let given = quoted(&String::from_utf8_lossy(&given));
                return Err(self.error(format_args!("the options are {}, not {given}", known.join(", "))));
            };
            options.push((*name, value));
        }
        Ok(options)
    }

    #[inline]
    pub fn reply_numbers<const N: usize>(&mut self, numbers: [impl Into<i64>; N]) -> NativeResult {
        self.vm.reply_all(&numbers.map(|number| Value::from(number.into())))
    }

    pub fn reply_text(&mut self, text: &str) -> NativeResult {
        let string = self.new_text(text)?;
        self.reply(string)
    }

    pub fn new_text(&mut self, text: &str) -> Result<Value> {
        Ok(self.vm.string(text.as_bytes())?.into())
    }

    #[cold]
    pub fn error(&mut self, cause: impl Display) -> LuaError {
        self.charge(CYCLES_FOR_AN_ERROR);
        LuaError::new(format!("{}: {cause}", self.name))
    }

    /// For a name that is not among those `known`. It suggests the nearest.
    #[cold]
    pub fn no_such<'b>(&mut self, what: &str, name: &str, known: impl IntoIterator<Item = &'b str>) -> LuaError {
        let suggestion = words::suggestion(name, known.into_iter().inspect(|_| self.charge(words::CYCLES_TO_COMPARE)));
        self.error(format_args!("there is no {what} called {}{suggestion}", quoted(name)))
    }

    #[cold]
    pub fn wrong_type(&mut self, index: usize, wanted: &str) -> LuaError {
        let function = super::functions().find(|function| function.name() == self.name);
        let parameter = function.and_then(|function| function.parameters().nth(index));
        let parameter = parameter.map(|name| format!(" ({name})")).unwrap_or_default();
        let found = self.arg(index).type_name();
        let article = if found == "nil" { "" } else { "a " };
        self.error(format_args!("argument {}{parameter} must be {wanted}, but it is {article}{found}", index + 1))
    }
}

impl Deref for Call<'_> {
    type Target = Vm;

    #[inline]
    fn deref(&self) -> &Vm {
        self.vm
    }
}

impl DerefMut for Call<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vm {
        self.vm
    }
}
