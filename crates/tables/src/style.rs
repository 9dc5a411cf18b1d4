//! A byte from which a cell's spelling can be rebuilt, so that a file of numbers is held only once.

use std::borrow::Cow;

use crate::spelling::MISSING;

/// A kind in the top three bits, and in the others a count of decimals or a position in [`MISSING`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Style(u8);

const COUNT: u8 = 0b0001_1111;
const ABSENT: u8 = 0;
const SCIENTIFIC: u8 = 0b0010_0000;
const POINT: u8 = 0b0100_0000;
const OTHER: u8 = 0b0110_0000;
const COMMA: u8 = 0b1000_0000;

/// An `f64` gives back any decimal of this many digits.
const EXACT_DIGITS: usize = f64::DIGITS as usize;

/// A number with more digits before its point may be a key or a time, whose every digit matters.
pub(crate) const MOST_WHOLE_DIGITS: usize = 7;

impl Style {
    /// An empty cell.
    pub(crate) const EMPTY: Self = Self(ABSENT);
    /// The spelling is stored.
    pub(crate) const VERBATIM: Self = Self(OTHER);
    /// The file held a number, not its spelling.
    pub(crate) const SHORTEST: Self = Self(OTHER + 1);

    pub(crate) fn missing(text: &str) -> Option<Self> {
        MISSING.iter().position(|&missing| missing == text).map(|at| Self(ABSENT | at as u8))
    }

    pub(crate) fn fixed(decimals: usize, comma: bool) -> Self {
        Self(if comma { COMMA } else { POINT } | decimals as u8)
    }

    /// The style of a number's text.
    pub(crate) fn of(text: &str, value: f64) -> Self {
        let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
        let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let whole = digits(unsigned);
        let (mark, decimals) = match &unsigned[whole..] {
            [mark @ (b'.' | b','), rest @ ..] if digits(rest) > 0 => (Some(*mark), digits(rest)),
            _ => (None, 0),
        };
        if whole == 0 || (whole > 1 && unsigned[0] == b'0') || decimals > COUNT.into() {
            return Self::VERBATIM;
        }
        match unsigned[whole + usize::from(mark.is_some()) + decimals..] {
            [] if whole <= MOST_WHOLE_DIGITS || whole + decimals <= EXACT_DIGITS => {
                Self::fixed(decimals, mark == Some(b','))
            }
            [b'e', b'-', b'0', b'0'] => Self::VERBATIM,
            [b'e', b'+' | b'-', _, _]
                if whole == 1 && mark == Some(b'.') && unsigned[0] != b'0' =>
            {
                Self(SCIENTIFIC | decimals as u8)
            }
            [b'e', b'+', b'0', b'0'] if value == 0.0 && mark == Some(b'.') => {
                Self(SCIENTIFIC | decimals as u8)
            }
            _ => Self::VERBATIM,
        }
    }

    /// The decimal mark of a number that has one, and how many digits follow it.
    pub(crate) fn fraction(self) -> Option<(char, u8)> {
        match (self.0 & !COUNT, self.0 & COUNT) {
            (POINT | SCIENTIFIC, decimals @ 1..) => Some(('.', decimals)),
            (COMMA, decimals) => Some((',', decimals)),
            _ => None,
        }
    }

    pub(crate) fn any_has_comma(styles: &[Self]) -> bool {
        styles.iter().fold(0, |all, style| all | style.0) & COMMA != 0
    }

    /// The spelling of a cell that is not verbatim.
    pub(crate) fn spell(self, value: f64) -> Cow<'static, str> {
        let count = usize::from(self.0 & COUNT);
        match self.0 & !COUNT {
            ABSENT => MISSING[count].into(),
            POINT => format!("{value:.count$}").into(),
            COMMA => format!("{value:.count$}").replace('.', ",").into(),
            SCIENTIFIC => {
                let text = format!("{value:.count$e}");
                let (digits, power) = text.split_once('e').expect("the format has an exponent");
                let (sign, power) = power.strip_prefix('-').map_or(('+', power), |p| ('-', p));
                format!("{digits}e{sign}{power:0>2}").into()
            }
            _ => value.to_string().into(),
        }
    }
}
