//! `math`. Transcendental functions come from `libm`, so that every host gives the same bits.

use std::cmp::Ordering;

use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Functions, Helper, add_library};
use crate::lua::number::{Number, exact_integer};
use crate::lua::value::{Tag, Value};
use crate::lua::vm::{Name, Then};
use crate::lua::{LuaError, NativeResult, Vm};

pub(super) type Generator = rand_xoshiro::Xoshiro256StarStar;

/// The cycles of a function that takes a processor tens of them.
const TRANSCENDENTAL: u64 = 8;

const FUNCTIONS: &Functions = &[
    ("math.abs", |vm| match vm.arg(0).as_integer() {
        Some(integer) => vm.reply(integer.wrapping_abs()),
        None => vm.reply(vm.number_arg(0)?.abs()),
    }),
    ("math.acos", |vm| unary(vm, libm::acos)),
    ("math.asin", |vm| unary(vm, libm::asin)),
    ("math.atan", arc_tangent),
    ("math.ceil", |vm| round(vm, f64::ceil)),
    ("math.cos", |vm| unary(vm, libm::cos)),
    ("math.deg", |vm| vm.reply(vm.number_arg(0)? * (180.0 / std::f64::consts::PI))),
    ("math.exp", |vm| unary(vm, libm::exp)),
    ("math.floor", |vm| round(vm, f64::floor)),
    ("math.fmod", remainder),
    ("math.log", logarithm),
    ("math.max", |vm| extreme(vm, Ordering::Greater)),
    ("math.min", |vm| extreme(vm, Ordering::Less)),
    ("math.modf", split),
    ("math.rad", |vm| vm.reply(vm.number_arg(0)? * (std::f64::consts::PI / 180.0))),
    ("math.random", random),
    ("math.randomseed", random_seed),
    ("math.sin", |vm| unary(vm, libm::sin)),
    ("math.sqrt", |vm| vm.reply(vm.number_arg(0)?.sqrt())),
    ("math.tan", |vm| unary(vm, libm::tan)),
    ("math.tointeger", |vm| vm.reply(vm.to_number(vm.any_arg(0)?).and_then(Number::to_integer))),
    ("math.type", |vm| match vm.any_arg(0)?.tag {
        Tag::Integer => vm.reply(vm.name(Name::Integer)),
        Tag::Float => vm.reply(vm.name(Name::Float)),
        _ => vm.reply(Value::NIL),
    }),
    ("math.ult", |vm| vm.reply((vm.integer_arg(0)? as u64) < vm.integer_arg(1)? as u64)),
    // Deprecated, but in the reference Lua as it is usually built, and libraries use them.
    ("math.atan2", arc_tangent),
    ("math.cosh", |vm| unary(vm, libm::cosh)),
    ("math.frexp", |vm| {
        let (mantissa, exponent) = libm::frexp(vm.number_arg(0)?);
        vm.reply_all(&[mantissa.into(), i64::from(exponent).into()])
    }),
    ("math.ldexp", |vm| vm.reply(libm::ldexp(vm.number_arg(0)?, vm.integer_arg(1)? as i32))),
    ("math.log10", |vm| unary(vm, libm::log10)),
    ("math.pow", |vm| {
        let (base, exponent) = (vm.number_arg(0)?, vm.number_arg(1)?);
        unary(vm, |_| libm::pow(base, exponent))
    }),
    ("math.sinh", |vm| unary(vm, libm::sinh)),
    ("math.tanh", |vm| unary(vm, libm::tanh)),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    let library = add_library(vm, "math", FUNCTIONS)?;
    vm.set_field(library, "pi", std::f64::consts::PI)?;
    vm.set_field(library, "huge", f64::INFINITY)?;
    vm.set_field(library, "maxinteger", i64::MAX)?;
    vm.set_field(library, "mininteger", i64::MIN)
}

#[inline(always)]
fn unary(vm: &mut Vm, function: impl FnOnce(f64) -> f64) -> NativeResult {
    vm.charge(TRANSCENDENTAL);
    vm.reply(function(vm.number_arg(0)?))
}

fn arc_tangent(vm: &mut Vm) -> NativeResult {
    let (y, x) = (vm.number_arg(0)?, if vm.arg(1).is_nil() { 1.0 } else { vm.number_arg(1)? });
    unary(vm, |_| libm::atan2(y, x))
}

fn logarithm(vm: &mut Vm) -> NativeResult {
    if vm.arg(1).is_nil() {
        return unary(vm, libm::log);
    }
    match vm.number_arg(1)? {
        2.0 => unary(vm, libm::log2),
        10.0 => unary(vm, libm::log10),
        base => unary(vm, |number| libm::log(number) / libm::log(base)),
    }
}

/// An integer if it fits in one.
fn whole(float: f64) -> Value {
    exact_integer(float).map_or(float.into(), Value::from)
}

#[inline(always)]
fn round(vm: &mut Vm, direction: fn(f64) -> f64) -> NativeResult {
    match vm.arg(0).as_integer() {
        Some(integer) => vm.reply(integer),
        None => vm.reply(whole(direction(vm.number_arg(0)?))),
    }
}

fn remainder(vm: &mut Vm) -> NativeResult {
    match (vm.arg(0).as_integer(), vm.arg(1).as_integer()) {
        (Some(_), Some(0)) => Err(vm.arg_error(1, "zero")),
        (Some(dividend), Some(divisor)) => vm.reply(dividend.wrapping_rem(divisor)),
        _ => vm.reply(vm.number_arg(0)? % vm.number_arg(1)?),
    }
}

fn split(vm: &mut Vm) -> NativeResult {
    if vm.arg(0).tag == Tag::Integer {
        return vm.reply_all(&[vm.arg(0), 0.0.into()]);
    }
    let number = vm.number_arg(0)?;
    let fraction = if number == number.trunc() { 0.0 } else { number - number.trunc() };
    vm.reply_all(&[whole(number.trunc()), fraction.into()])
}

#[inline(always)]
fn extreme(vm: &mut Vm, wanted: Ordering) -> NativeResult {
    let mut best = vm.any_arg(0)?;
    for index in 1..vm.arg_count() {
        let challenger = vm.arg(index);
        match vm.order(challenger, best) {
            Some(order) if order == Some(wanted) => best = challenger,
            Some(_) => {}
            None => {
                let arguments = [vec![wanted.is_gt().into()], vm.args_from(0)].concat();
                return vm.delegate(Then::Barrier, vm.helper(Helper::Extreme), &arguments);
            }
        }
    }
    vm.charge(vm.arg_count().saturating_sub(2) as u64);
    vm.reply(best)
}

/// Seeded as the reference Lua seeds it, so a seed gives the same numbers in both.
pub(super) fn generator(first: u64, second: u64) -> Generator {
    let mut seed = [0; 32];
    seed.copy_from_slice([first, 0xff, second, 0].map(u64::to_le_bytes).as_flattened());
    let mut generator = Generator::from_seed(seed);
    (0..16).for_each(|_| _ = generator.next_u64());
    generator
}

impl Vm {
    /// The next 64 bits of the stream behind `math.random`.
    #[inline]
    pub fn random(&mut self) -> u64 {
        self.library().random.next_u64()
    }

    pub fn seed_random(&mut self, seed: u64) {
        self.library().random = generator(seed, 0);
    }
}

fn random(vm: &mut Vm) -> NativeResult {
    let mut bits = vm.random();
    let (low, high) = match vm.arg_count() {
        0 => return vm.reply((bits >> 11) as f64 * (1.0 / (1u64 << 53) as f64)),
        1 if vm.integer_arg(0)? == 0 => return vm.reply(bits as i64),
        1 => (1, vm.integer_arg(0)?),
        2 => (vm.integer_arg(0)?, vm.integer_arg(1)?),
        _ => return Err(LuaError::new("wrong number of arguments")),
    };
    if low > high {
        return Err(vm.arg_error(0, "interval is empty"));
    }
    let span = high.abs_diff(low);
    let mask = u64::MAX.checked_shr(span.leading_zeros()).unwrap_or(0);
    while bits & mask > span {
        bits = vm.random();
    }
    vm.reply(low.wrapping_add((bits & mask) as i64))
}

/// With no argument the seed comes from the stream itself, since the machine has no other source of chance.
fn random_seed(vm: &mut Vm) -> NativeResult {
    let (first, second) = match vm.arg_count() {
        0 => (vm.random() as i64, vm.random() as i64),
        _ => match vm.numeric_arg(0)? {
            Number::Integer(seed) => (seed, vm.integer_arg_or(1, 0)?),
            Number::Float(seed) => (seed.floor() as i64, vm.integer_arg_or(1, 0)?),
        },
    };
    vm.library().random = generator(first as u64, second as u64);
    vm.charge(TRANSCENDENTAL);
    vm.reply_all(&[first.into(), second.into()])
}
