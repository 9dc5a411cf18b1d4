//! A quick way with the plain decimals that fill most files. It declines all else.

use crate::style::{MOST_WHOLE_DIGITS, Style};

/// A `u64` holds any number of this many digits.
const MOST_DIGITS: usize = 19;

/// The bytes that are looked at: a sign, whole digits, a mark and three words of decimals.
const WINDOW: usize = 40;

const TENS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// For each k, 10⁻ᵏ as a 64-bit integer, rounded down, times a power of two.
const RECIPROCALS: [(u64, i32); MOST_DIGITS] = {
    let mut table = [(0, 0); MOST_DIGITS];
    let mut k = 0;
    while k < MOST_DIGITS {
        let ten = 10_u128.pow(k as u32);
        let bits = 63 + ten.next_power_of_two().ilog2();
        table[k] = (((1 << bits) / ten) as u64, -(bits as i32));
        k += 1;
    }
    table
};

/// The value, style and length of a number like `-12.5` at the start of `text`. Its mark is a point
/// or `other_mark`.
#[inline(always)]
pub(super) fn prefix(text: &[u8], other_mark: u8) -> Option<(f64, Style, usize)> {
    let window: &[u8; WINDOW] = text.first_chunk()?;
    let start = usize::from(window[0] == b'-');
    let (mut digits, mut end) = (0, start);
    while end <= MOST_WHOLE_DIGITS && window[end].is_ascii_digit() {
        digits = 10 * digits + u64::from(window[end] - b'0');
        end += 1;
    }
    let whole = end - start;
    if !(1..=MOST_WHOLE_DIGITS).contains(&whole) || (whole > 1 && window[start] == b'0') {
        return None;
    }
    let signed = |size: f64| f64::from_bits(size.to_bits() | (start as u64) << 63);
    let mark = window[end];
    if mark != b'.' && mark != other_mark {
        return Some((signed(f64::from(digits as u32)), Style::fixed(0, false), end));
    }
    let mut decimals = 0;
    for word in window[end + 1..][..24].as_chunks().0 {
        let (value, count) = leading_digits(*word);
        digits = digits.wrapping_mul(TENS[count]).wrapping_add(value);
        decimals += count;
        if count < 8 {
            break;
        }
    }
    if decimals == 0 || whole + decimals > MOST_DIGITS {
        return None;
    }
    let style = Style::fixed(decimals, mark == b',');
    Some((signed(nearest(digits, decimals)?), style, end + 1 + decimals))
}

/// The value and the count of the digits with which eight bytes start, all taken at once.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let above_nine = (word.wrapping_add(EACH * (0x7f - 9)) | word) & (EACH * 0x80);
    let join = |digits: u64| {
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        fours.wrapping_mul(10_000 << 32 | 1) >> 32
    };
    if above_nine == 0 {
        return (join(word), 8);
    }
    let count = above_nine.trailing_zeros() / 8;
    (join(word << (56 - 8 * count) << 8), count as usize)
}

/// The `f64` nearest to `digits` × 10⁻ᵈᵉᶜⁱᵐᵃˡˢ, after Eisel and Lemire: a truncated product brackets
/// the exact value, and unless that is close to a tie, both ends round alike.
#[inline(always)]
fn nearest(digits: u64, decimals: usize) -> Option<f64> {
    if digits == 0 {
        return Some(0.0);
    }
    let (shift, (reciprocal, power)) = (digits.leading_zeros(), RECIPROCALS[decimals]);
    let product = ((u128::from(digits << shift) * u128::from(reciprocal)) >> 65) as i64;
    let (low, high) = (product as f64, (product + 2) as f64);
    let scale = f64::from_bits(((1023 + 65 + power - shift as i32) as u64) << 52);
    (low == high).then_some(low * scale)
}
