//! A quick way with the plain decimals that fill most files. It declines all else.

use std::num::NonZero;

use bytemuck::cast;
use wide::{i8x16, i16x8, i32x8, u8x16, u16x8};

use crate::style::{MOST_WHOLE_DIGITS, Style};

/// A `u64` holds any number of this many digits.
const MOST_DIGITS: usize = 19;

const MOST_DECIMALS: usize = MOST_DIGITS - 1;

/// The bytes that are looked at: a sign, whole digits, a mark and the decimals.
const WINDOW: usize = 40;

const TENS: [u64; MOST_DIGITS] = {
    let (mut table, mut k) = ([1; MOST_DIGITS], 1);
    while k < MOST_DIGITS {
        table[k] = 10 * table[k - 1];
        k += 1;
    }
    table
};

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

/// The value, style and length of a number like `-12.5` at `at`. Its mark is a point or `other_mark`.
#[inline(always)]
pub(super) fn prefix(text: &[u8], at: usize, other_mark: u8) -> Option<(f64, Style, usize)> {
    let window: &[u8; WINDOW] = text[at..].first_chunk()?;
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
    let (fraction, decimals) = match short_run(*window[end + 1..].first_chunk()?) {
        Some(run) => run,
        None => {
            let decimals = 8 + count_digits(*window[end + 9..].first_chunk()?);
            (long_run(text[..at + end + 1 + decimals].last_chunk()?, decimals)?, decimals)
        }
    };
    if decimals == 0 || whole + decimals > MOST_DIGITS {
        return None;
    }
    let digits = digits * TENS[decimals] + fraction;
    let style = Style::fixed(decimals, mark == b',');
    Some((signed(nearest(digits, decimals)?), style, end + 1 + decimals))
}

/// The value and the count of the digits with which eight bytes start, unless all eight are digits.
#[inline(always)]
fn short_run(bytes: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let above_nine = (word.wrapping_add(EACH * (0x7f - 9)) | word) & (EACH * 0x80);
    let count = NonZero::new(above_nine)?.trailing_zeros() / 8;
    let digits = word << (56 - 8 * count) << 8;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize))
}

/// How many digits some bytes start with.
#[inline(always)]
fn count_digits(bytes: [u8; 16]) -> usize {
    // This takes `0` to the least signed byte.
    let shifted = cast::<_, i8x16>(bytes) + i8x16::splat(0x50);
    (shifted.simd_gt(i8x16::splat(i8::MIN + 9)).to_bitmask() | 1 << 16).trailing_zeros() as usize
}

/// The value of the last `count` bytes, which are digits. It has no branch on the count, which in a
/// column of numbers in full changes at random.
#[inline(always)]
fn long_run(bytes: &[u8; MOST_DECIMALS], count: usize) -> Option<u64> {
    if cfg!(target_endian = "big") {
        return None;
    }
    const MASKS: [[u8; MOST_DECIMALS]; 2] = [[0; _], [0x0f; _]];
    let mask: &[u8; MOST_DECIMALS] = MASKS.as_flattened().get(count..)?.first_chunk()?;
    let digits = u8x16::from_array(*bytes.last_chunk()?) & u8x16::from_array(*mask.last_chunk()?);
    let pairs: u16x8 = (cast::<_, u16x8>(digits) * u16x8::splat(10 << 8 | 1)) >> 8;
    let fours = cast::<_, i16x8>(pairs).dot(cast([[100_i16, 1]; 4]));
    let narrow = i16x8::from_i32x8_saturate(cast::<_, i32x8>([fours; 2]));
    let [high, low, ..] =
        cast::<_, [u32; 4]>(narrow.dot(cast([[10_000_i16, 1]; 4]))).map(u64::from);
    let first = 10 * u64::from(bytes[0] & mask[0]) + u64::from(bytes[1] & mask[1]);
    Some(first * TENS[16] + high * TENS[8] + low)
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
