//! Lua's two kinds of number and the arithmetic on them, shared by the constant folder and the VM.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Mod,
    Pow,
    Div,
    FloorDiv,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Comparison {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArithmeticFault {
    DivisionByZero,
    ModuloByZero,
    NotAnInteger,
}

const TWO_TO_THE_63: f64 = 9_223_372_036_854_775_808.0;

impl Number {
    #[inline(always)]
    pub fn to_float(self) -> f64 {
        match self {
            Number::Integer(integer) => integer as f64,
            Number::Float(float) => float,
        }
    }

    #[inline(always)]
    pub fn to_integer(self) -> Option<i64> {
        match self {
            Number::Integer(integer) => Some(integer),
            Number::Float(float) => exact_integer(float),
        }
    }

    /// Exact even where an integer has no float of its own. `None` if either is NaN.
    #[inline(always)]
    pub fn compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Integer(a), Number::Integer(b)) => Some(a.cmp(&b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(&b),
            (Number::Integer(a), Number::Float(b)) => compare_mixed(a, b),
            (Number::Float(a), Number::Integer(b)) => compare_mixed(b, a).map(Ordering::reverse),
        }
    }
}

#[inline(always)]
fn compare_mixed(integer: i64, float: f64) -> Option<Ordering> {
    match (integer as f64).partial_cmp(&float)? {
        Ordering::Equal if float >= TWO_TO_THE_63 => Some(Ordering::Less),
        Ordering::Equal => Some(integer.cmp(&(float as i64))),
        unequal => Some(unequal),
    }
}

#[inline(always)]
pub(crate) fn exact_integer(float: f64) -> Option<i64> {
    let integer = float as i64;
    (integer as f64 == float && float < TWO_TO_THE_63).then_some(integer)
}

impl Operator {
    pub const ALL: [Operator; 14] = {
        use Operator::*;
        [Add, Sub, Mul, Mod, Pow, Div, FloorDiv, And, Or, Xor, ShiftLeft, ShiftRight, Negate, Complement]
    };

    pub fn is_bitwise(self) -> bool {
        use Operator::*;
        matches!(self, And | Or | Xor | ShiftLeft | ShiftRight | Complement)
    }

    /// Unary operators ignore `b`.
    #[inline(always)]
    pub fn apply(self, a: Number, b: Number) -> Result<Number, ArithmeticFault> {
        if self.is_bitwise() {
            let (a, b) = a.to_integer().zip(b.to_integer()).ok_or(ArithmeticFault::NotAnInteger)?;
            return self.on_integers(a, b).map(Number::Integer);
        }
        match (a, b) {
            (Number::Integer(a), Number::Integer(b)) if !matches!(self, Operator::Pow | Operator::Div) => {
                self.on_integers(a, b).map(Number::Integer)
            }
            _ => Ok(Number::Float(self.on_floats(a.to_float(), b.to_float()))),
        }
    }

    #[inline(always)]
    pub fn on_integers(self, a: i64, b: i64) -> Result<i64, ArithmeticFault> {
        Ok(match self {
            Operator::Add => a.wrapping_add(b),
            Operator::Sub => a.wrapping_sub(b),
            Operator::Mul => a.wrapping_mul(b),
            Operator::Mod if b > 0 => a.rem_euclid(b),
            Operator::Mod if b == 0 => return Err(ArithmeticFault::ModuloByZero),
            Operator::Mod => match a.wrapping_rem(b) {
                remainder if remainder > 0 => remainder + b,
                remainder => remainder,
            },
            Operator::FloorDiv if b > 0 => a.div_euclid(b),
            Operator::FloorDiv if b == 0 => return Err(ArithmeticFault::DivisionByZero),
            Operator::FloorDiv => a.wrapping_div(b) - i64::from(a.wrapping_rem(b) > 0),
            Operator::And => a & b,
            Operator::Or => a | b,
            Operator::Xor => a ^ b,
            Operator::ShiftLeft => shift_left(a, b),
            Operator::ShiftRight => shift_left(a, b.saturating_neg()),
            Operator::Negate => a.wrapping_neg(),
            Operator::Complement => !a,
            Operator::Pow | Operator::Div => return Err(ArithmeticFault::NotAnInteger),
        })
    }

    /// Bitwise operators have no float form and give NaN.
    #[inline(always)]
    pub fn on_floats(self, a: f64, b: f64) -> f64 {
        match self {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mul => a * b,
            Operator::Div => a / b,
            Operator::Mod => float_modulo(a, b),
            Operator::Pow if b == 2.0 => a * a,
            Operator::Pow => libm::pow(a, b),
            Operator::FloorDiv => (a / b).floor(),
            Operator::Negate => -a,
            _ => f64::NAN,
        }
    }
}

#[inline(always)]
fn shift_left(value: i64, places: i64) -> i64 {
    match places {
        0..64 => ((value as u64) << places) as i64,
        -63..0 => ((value as u64) >> -places) as i64,
        _ => 0,
    }
}

fn float_modulo(a: f64, b: f64) -> f64 {
    // With a whole divisor and both this small, quotient times divisor is exact, and so is the remainder.
    const SMALL: f64 = (1u64 << 52) as f64;
    let whole_divisor = (1.0..SMALL).contains(&b) && b == (b as i64) as f64;
    let remainder = if whole_divisor && a > 0.0 && a < SMALL { a - ((a / b) as i64) as f64 * b } else { a % b };
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder }
}

impl Comparison {
    pub const ALL: [Comparison; 6] = {
        use Comparison::*;
        [Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual]
    };

    /// The comparison that gives the same answer with its operands swapped.
    pub fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::LessEqual => Comparison::GreaterEqual,
            Comparison::Greater => Comparison::Less,
            Comparison::GreaterEqual => Comparison::LessEqual,
            symmetric => symmetric,
        }
    }

    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self == Comparison::NotEqual };
        // Three bits a comparison: whether it holds for less, equal and greater.
        const TRUTHS: u32 = 0b101_010_110_100_011_001;
        TRUTHS >> (self as i32 * 3 + order as i32 + 1) & 1 == 1
    }
}
