//! How templates write numbers. Filters that give LaTeX belong between dollar signs.

use mercer_document::markdown;
use mercer_document::notation::{self, digits_for, thousands};
use mercer_simulation::Estimate;
use minijinja::value::{Serde, ValueKind};
use minijinja::{Environment, Error, ErrorKind};

/// What a solver's answer may differ by from the fraction that is printed for it.
const NEGLIGIBLE: f64 = 1e-7;
const LARGEST_DENOMINATOR: u32 = 60;

type Text = Result<String, Error>;

pub(super) fn register(environment: &mut Environment<'_>) {
    environment.set_formatter(|out, _, value| match value.kind() {
        ValueKind::Number => Ok(out.write_str(&decimal(value.clone().try_into()?)?)?),
        ValueKind::String => Ok(write!(out, "{value}")?),
        kind => Err(unprintable(kind)),
    });
    environment.add_filter("fixed", fixed);
    environment.add_filter("bound", bound);
    environment.add_filter("fraction", fraction);
    environment.add_filter("slashed", slashed);
    environment.add_filter("thousands", thousands);
    environment
        .add_filter("percent", |share: f64, digits| Text::Ok(fixed(100.0 * share, digits)? + "%"));
    environment.add_filter("pm", |estimate: Serde<Estimate>| plus_minus(*estimate, 1.0));
    environment.add_filter("pm_percent", |estimate: Serde<Estimate>| plus_minus(*estimate, 100.0));
    environment.add_filter("point", |values: Serde<Vec<f64>>| {
        Text::Ok(format!("({})", each(&values, slashed)?.join(", ")))
    });
    environment.add_filter("significant", significant);
    environment.add_filter("tuple", |values: Serde<Vec<f64>>| {
        Text::Ok(format!("({})", each(&values, decimal)?.join(r",\; ")))
    });
    environment.add_filter("matrix", |rows: Serde<Vec<Vec<f64>>>| matrix(&rows));
    environment.add_filter("text", |text: &str| markdown::escape(text));
    environment.add_filter("listed", |values: Serde<Vec<f64>>| listed(&values));
    environment.add_filter("combination", |weights: Serde<Vec<f64>>, terms: Vec<String>| {
        combination(&weights, &terms)
    });
}

fn fixed(value: f64, digits: usize) -> Text {
    if !value.is_finite() {
        return Err(unprintable(value));
    }
    Ok(notation::fixed(value, digits))
}

/// Three decimals, or more if that gives under three digits, without trailing zeros.
fn decimal(value: f64) -> Text {
    let digits = if value.abs() < NEGLIGIBLE { 3 } else { digits_for(value, 3).max(3) };
    Ok(fixed(value, digits)?.trim_end_matches('0').trim_end_matches('.').into())
}

/// This many significant digits, with a power of ten if the value is very small or very large.
fn significant(value: f64, digits: u8) -> Text {
    if value == 0.0 || !value.is_finite() {
        return decimal(value);
    }
    if (1e-5..1e7).contains(&value.abs()) {
        return fixed(value, digits_for(value, digits.into()));
    }
    let text = format!("{value:.*e}", usize::from(digits.saturating_sub(1)));
    Ok(text.replace('e', r" \times 10^{") + "}")
}

fn matrix(rows: &[Vec<f64>]) -> Text {
    let lines = rows.iter().map(|row| Ok(each(row, decimal)?.join(" & ")));
    let body = lines.collect::<Result<Vec<_>, Error>>()?.join(r" \\ ");
    Ok(format!(r"\begin{{pmatrix}} {body} \end{{pmatrix}}"))
}

/// A fraction with a small denominator where the value is one, and otherwise a decimal.
fn fraction(value: f64) -> Text {
    rational(value, |above, below| format!(r"\frac{{{above}}}{{{below}}}"))
}

/// The same on one line, for tables and matrices.
fn slashed(value: f64) -> Text {
    rational(value, |above, below| format!("{above}/{below}"))
}

fn rational(value: f64, write: fn(f64, f64) -> String) -> Text {
    let fits = |below: &f64| (value - (value * below).round() / below).abs() < NEGLIGIBLE;
    match (1..=LARGEST_DENOMINATOR).map(f64::from).find(fits) {
        None | Some(1.0) => decimal(value),
        Some(below) => {
            let (sign, above) = (if value < 0.0 { "-" } else { "" }, (value * below).round().abs());
            Ok(format!("{sign}{}", write(above, below)))
        }
    }
}

/// "Less than" a power of ten, as Markdown. The least power keeps the text clear of the bits that
/// vary by processor.
fn bound(gap: f64, least_power: f64) -> Text {
    let power = (gap.log10().floor() + 1.0).clamp(least_power, f64::INFINITY);
    Ok(format!("less than $10^{{{}}}$", fixed(power, 0)?))
}

/// The estimate and its standard error, to two digits of the error.
fn plus_minus(Estimate { value, standard_error }: Estimate, unit: f64) -> Text {
    let (value, error) = (unit * value, unit * standard_error);
    if error < NEGLIGIBLE {
        return decimal(value);
    }
    let digits = digits_for(error, 2);
    Ok(format!(r"{} \pm {}", fixed(value, digits)?, fixed(error, digits)?))
}

fn listed(values: &[f64]) -> Text {
    Ok(notation::listed(&each(values, decimal)?))
}

/// `Σ weight · term`, as a person would write it. An empty term is the constant.
fn combination(weights: &[f64], terms: &[String]) -> Text {
    if weights.len() != terms.len() {
        return Err(unprintable("a combination without one weight for each term"));
    }
    let mut sum = String::new();
    for (&weight, term) in weights.iter().zip(terms) {
        let size = fraction(weight.abs())?;
        let sign = match (sum.is_empty(), weight < 0.0) {
            _ if size == "0" => continue,
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        sum.extend([sign, if size == "1" && !term.is_empty() { "" } else { &size }, term]);
    }
    Ok(if sum.is_empty() { "0".into() } else { sum })
}

fn each(values: &[f64], write: fn(f64) -> Text) -> Result<Vec<String>, Error> {
    values.iter().copied().map(write).collect()
}

fn unprintable(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidOperation, format!("cannot print {what}"))
}
