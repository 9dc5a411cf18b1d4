//! Numbers and lists as plain text.

/// This many decimals, and no sign on what rounds to zero.
pub fn fixed(value: f64, digits: usize) -> String {
    let size = format!("{:.digits$}", value.abs());
    let negative = value < 0.0 && size.contains(|digit| ('1'..='9').contains(&digit));
    if negative { format!("-{size}") } else { size }
}

/// The decimals that show this many significant digits.
pub fn digits_for(value: f64, significant: i32) -> usize {
    (f64::from(significant - 1) - value.abs().log10().floor()).clamp(0.0, 12.0) as usize
}

/// A count with commas between its thousands.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// A number for a sentence or a table: this many significant digits, or all of its whole part.
///
/// ```
/// use mercer_document::notation::readable;
///
/// let texts = [2.0, -0.012345, 4201.75, 3.21e-9].map(|value| readable(value, 3));
/// assert_eq!(texts, ["2", "−0.0123", "4,202", "3.21×10⁻⁹"]);
/// ```
pub fn readable(value: f64, significant: u8) -> String {
    let (size, digits) = (value.abs(), digits_for(value, significant.into()));
    let text = match size {
        0.0 => "0".into(),
        1e-5..1e15 if digits == 0 || size.fract() == 0.0 => thousands(size.round() as u64),
        1e-5..1e15 => fixed(size, digits),
        _ => scientific(size, usize::from(significant.saturating_sub(1))),
    };
    if value < 0.0 { format!("−{text}") } else { text }
}

/// As in "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [] => "none".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// As in 2.5×10⁻⁸.
pub(crate) fn scientific(value: f64, digits: usize) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    let exponent: String = exponent.chars().map(raise).collect();
    if mantissa == "1" { format!("10{exponent}") } else { format!("{mantissa}×10{exponent}") }
}
