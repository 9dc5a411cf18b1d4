//! An axis fitted to its data: the range that it shows, and its ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::axis::{Axis, Kind};
use super::theme;
use crate::notation::scientific;
use crate::{Error, Result};

/// The free share of the data's range at each end.
const PADDING: f64 = 0.06;

/// Values that agree in this share of their size are drawn as equal.
const RESOLUTION: f64 = 1e-12;

/// Beyond these sizes, differences of values overflow or underflow.
const LARGEST: f64 = 1e300;
const SMALLEST: f64 = 1e-290;

pub(super) struct Tick {
    /// From 0 at the low end of the axis to 1 at the high end.
    pub position: f64,
    pub label: String,
    is_name: bool,
}

impl Tick {
    /// The label. A name may be cut short to fit; a number would then be wrong.
    pub(super) fn fitted(&self, room: f64) -> String {
        theme::fitted(&self.label, theme::TICK_SIZE, if self.is_name { room } else { f64::MAX })
    }
}

pub(super) struct Scale<'a> {
    kind: &'a Kind,
    /// The ends, as logarithms on a logarithmic axis.
    low: f64,
    high: f64,
}

impl<'a> Scale<'a> {
    /// Covers `values` with room to spare, and `edges` (of grids, and the feet of bars) with none.
    pub(super) fn fit(axis: &'a Axis, values: &[f64], edges: &[f64]) -> Result<Self> {
        let (mut low, mut high) = span(axis, values)?;
        let (low_edge, high_edge) = span(axis, edges)?;
        let padding = PADDING * (high.max(high_edge) - low.min(low_edge));
        low = if low_edge <= low { low_edge } else { low - padding };
        high = if high_edge >= high { high_edge } else { high + padding };
        if let Some(limits) = &axis.limits {
            (low, high) = span(axis, &[limits.start, limits.end])?;
        }
        if values.is_empty() && edges.is_empty() && axis.limits.is_none() {
            (low, high) = (0.0, 1.0);
        }
        if high - low <= (RESOLUTION * low.abs()).max(SMALLEST) {
            let room = (0.1 * low.abs()).max(1.0);
            (low, high) = (low - room, high + room);
        }
        Ok(Self { kind: &axis.kind, low, high })
    }

    pub(super) fn length(&self) -> f64 {
        self.high - self.low
    }

    /// Shows more on both sides, if the axis is shorter than `length`.
    pub(super) fn extend_to(&mut self, length: f64) {
        let extra = (length - self.length()).max(0.0) / 2.0;
        (self.low, self.high) = (self.low - extra, self.high + extra);
    }

    pub(super) fn position(&self, value: f64) -> f64 {
        (spaced(self.kind, value) - self.low) / self.length()
    }

    /// Round values on the axis, at most about `most` of them.
    pub(super) fn ticks(&self, most: usize) -> Vec<Tick> {
        let labelled = match self.kind {
            Kind::Linear => with_labels(round_values(self.low, self.high, most)),
            Kind::Counts => with_labels(whole_values(self.low, self.high, most)),
            Kind::Log => self.log_ticks(most),
            Kind::Names(names) => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
        };
        let is_name = matches!(self.kind, Kind::Names(_));
        let tick = |(value, label)| Tick { position: self.position(value), label, is_name };
        let shown = |tick: &Tick| (-1e-9..=1.0 + 1e-9).contains(&tick.position);
        labelled.into_iter().map(tick).filter(shown).collect()
    }

    fn log_ticks(&self, most: usize) -> Vec<(f64, String)> {
        if self.length() < 1.0 {
            return with_labels(round_values(10f64.powf(self.low), 10f64.powf(self.high), most));
        }
        let (decades, multiples): (Vec<f64>, &[f64]) = if self.length() < 2.5 {
            let first = self.low.floor();
            let roomy = 3.0 * self.length() <= most as f64 + 1.0;
            let multiples: &[f64] = if roomy { &[1.0, 2.0, 5.0] } else { &[1.0, 3.0] };
            ((0..4).map(|i| first + f64::from(i)).collect(), multiples)
        } else {
            (whole_values(self.low, self.high, most), &[1.0])
        };
        let plain = self.low > -5.0 && self.high < 6.0;
        let tick = |multiple: f64, decade: f64| {
            let value = multiple * 10f64.powf(decade);
            let digits = (-decade).max(0.0) as usize;
            (value, if plain { format!("{value:.digits$}") } else { scientific(value, 0) })
        };
        decades.iter().flat_map(|&decade| multiples.iter().map(move |&m| tick(m, decade))).collect()
    }
}

fn spaced(kind: &Kind, value: f64) -> f64 {
    if *kind == Kind::Log { value.log10() } else { value }
}

/// The least and the greatest value, as the axis spaces them.
fn span(axis: &Axis, values: &[f64]) -> Result<(f64, f64)> {
    values.iter().try_fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
        let refuse = |reason| Err(Error::Axis { axis: axis.label.clone(), value, reason });
        if value.is_nan() || value.abs() > LARGEST {
            return refuse("values must be numbers of at most 1e300 in size");
        }
        if axis.kind == Kind::Log && value < SMALLEST {
            return refuse("a logarithmic axis needs values above 0");
        }
        let value = spaced(&axis.kind, value);
        Ok((low.min(value), high.max(value)))
    })
}

/// The multiples, within a range, of 1, 2 or 5 times a power of ten.
fn round_values(low: f64, high: f64, most: usize) -> Vec<f64> {
    // plotters chooses the step, on a range near 1: its search loses its way at extreme sizes.
    let unit = 10f64.powf((high - low).log10().floor());
    let marks = RangedCoordf64::from(0.0..(high - low) / unit).key_points(most.max(5));
    let step = marks.get(1).map_or(unit, |second| (second - marks[0]) * unit);
    let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    multiples.map(|multiple| multiple as f64 * step).collect()
}

fn whole_values(low: f64, high: f64, most: usize) -> Vec<f64> {
    let whole = |value: &f64| (value - value.round()).abs() < 1e-6;
    round_values(low, high, most).into_iter().filter(whole).map(f64::round).collect()
}

/// Labels evenly spaced values with just enough digits to tell them apart.
fn with_labels(values: Vec<f64>) -> Vec<(f64, String)> {
    let decade = |value: f64| (value.abs().log10() + 1e-3).floor();
    let step = if let [first, second, ..] = values[..] { decade(second - first) } else { 0.0 };
    let label = |value: f64| match value {
        0.0 => "0".into(),
        _ if (-5.0..6.0).contains(&step) => format!("{value:.*}", (-step).max(0.0) as usize),
        _ => scientific(value, (decade(value) - step).max(0.0) as usize),
    };
    values.into_iter().map(|value| (value, label(value).replace('-', "−"))).collect()
}
