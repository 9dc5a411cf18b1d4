use std::fmt::{self, Display, Formatter};

use crate::Coefficient;

/// What R's `summary` says of a least-squares fit. What the data cannot tell is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct OlsSummary {
    pub(super) names: Vec<String>,
    /// The intercept, if the model has one.
    pub intercept: Option<Coefficient>,
    /// A coefficient for each column.
    pub coefficients: Vec<Coefficient>,
    /// The estimate of the errors' standard deviation.
    pub residual_sd: Option<f64>,
    /// The rows, less the coefficients and the intercept that were estimated.
    pub degrees_of_freedom: f64,
    /// The number of columns that are not aliased.
    pub rank: usize,
    /// The share of the targets' variation that is explained: about their mean or, without an
    /// intercept, about zero.
    pub r_squared: Option<f64>,
    /// The same, with each variation over its degrees of freedom.
    pub adjusted_r_squared: Option<f64>,
    /// The statistic for all coefficients but the intercept being 0.
    pub f_statistic: Option<f64>,
    /// Its p-value.
    pub f_p_value: Option<f64>,
}

impl OlsSummary {
    /// Prints the columns under these names, instead of `x0`, `x1` and so on.
    pub fn named(self, names: &[impl AsRef<str>]) -> Self {
        Self { names: names.iter().map(|name| name.as_ref().to_owned()).collect(), ..self }
    }
}

impl Display for OlsSummary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = |j: usize| self.names.get(j).cloned().unwrap_or_else(|| format!("x{j}"));
        let columns = self.coefficients.iter().enumerate().map(|(j, term)| (name(j), term));
        let terms: Vec<_> = self
            .intercept
            .iter()
            .map(|term| ("(Intercept)".to_owned(), term))
            .chain(columns)
            .collect();
        let width = terms.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);

        write!(out, "Coefficients:")?;
        match self.coefficients.len() - self.rank.min(self.coefficients.len()) {
            0 => writeln!(out)?,
            aliased => writeln!(out, " ({aliased} not defined because of singularities)")?,
        }
        writeln!(
            out,
            "{:width$} {:>12} {:>12} {:>9} {:>10}",
            "", "Estimate", "Std. Error", "t value", "Pr(>|t|)"
        )?;
        for (name, term) in terms {
            let (estimate, error) =
                (digits(Some(term.estimate), 5), digits(term.standard_error, 5));
            let (t, p) = (digits(term.statistic(), 4), p_value(term.p_value()));
            let line = format!(
                "{name:width$} {estimate:>12} {error:>12} {t:>9} {p:>10} {}",
                stars(term.p_value())
            );
            writeln!(out, "{}", line.trim_end())?;
        }
        let degrees = self.degrees_of_freedom;
        writeln!(out, "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1\n")?;
        writeln!(
            out,
            "Residual standard error: {} on {degrees} degrees of freedom",
            digits(self.residual_sd, 4)
        )?;
        writeln!(
            out,
            "Multiple R-squared: {}, Adjusted R-squared: {}",
            digits(self.r_squared, 4),
            digits(self.adjusted_r_squared, 4)
        )?;
        write!(
            out,
            "F-statistic: {} on {} and {degrees} DF, p-value: {}",
            digits(self.f_statistic, 4),
            self.rank,
            p_value(self.f_p_value)
        )
    }
}

/// A value to some significant digits.
fn digits(value: Option<f64>, count: usize) -> String {
    let Some(value) = value else { return "NA".into() };
    let scientific = format!("{value:.*e}", count - 1);
    // Rounding can carry into the next power of ten, so the exponent is read after it.
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..6) => {
            format!("{value:.*}", (count as i32 - 1 - exponent).max(0) as usize)
        }
        _ => scientific,
    }
}

fn p_value(p: Option<f64>) -> String {
    if p.is_some_and(|p| p < 2e-16) { "<2e-16".into() } else { digits(p, 3) }
}

fn stars(p: Option<f64>) -> &'static str {
    let marks = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")];
    marks.into_iter().find(|&(limit, _)| p.is_some_and(|p| p < limit)).map_or("", |(_, mark)| mark)
}
