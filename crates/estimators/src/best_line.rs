use mercer_core::{Context, Error, Fit, Result, Rows, Sample, check};
use mercer_linalg_utils::{AffineMap, Separator};

use crate::HalfSpace;
use crate::two_classes::TwoClasses;

/// Beyond this the search takes more than some seconds.
const MOST_ROWS: usize = 10_000;

/// The best line in the plane: minimises the weight of the misclassified rows, exactly.
///
/// The constants count as lines. Rows may repeat or be collinear, and those that are so to within
/// rounding are treated as such, as [`Separator`] explains. The line has the widest margin between
/// its own two sides. Among equally good ways to divide the rows, their order decides.
///
/// # Cost
///
/// `O(n² log n)` time and `O(n)` memory.
///
/// # Errors
///
/// - [`Error::Width`] unless there are two columns.
/// - [`Error::Parameter`] if there are more than 10,000 rows, or more than two classes.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// // No line gets all four corners of an exclusive or, and the best gives up the lightest.
/// let x = mat![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
/// let line = BestLine.fit_weighted(&x, &[0, 1, 1, 0], &[2.0, 2.0, 2.0, 1.0])?;
/// assert_eq!(line.predict(&x)?, [0, 1, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BestLine;

impl<L: PartialOrd + Clone> Fit<[L]> for BestLine {
    type Model = HalfSpace<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<HalfSpace<L>> {
        if x.width() != 2 {
            return Err(Error::Width { what: "the data", expected: 2, found: x.width() });
        }
        let sample = Sample::new(x, context)?;
        let n = sample.rows().len();
        check::require(
            n <= MOST_ROWS,
            "the number of rows",
            n,
            format_args!("at most {MOST_ROWS}"),
        )?;
        let TwoClasses { names, later } = TwoClasses::of(&sample, y)?;
        let price = |row: usize| {
            [later[row], !later[row]].map(|wrong| f64::from(wrong) * sample.weights().of(row))
        };
        let prices: Vec<Prices> = (0..n).map(price).collect();
        Ok(HalfSpace { score: search(&Separator::new(sample.rows())?, &prices)?, classes: names })
    }
}

/// The cost of predicting the earlier class, and that of predicting the later.
type Prices = [f64; 2];

fn add(a: Prices, b: Prices) -> Prices {
    [a[0] + b[0], a[1] + b[1]]
}

/// Any line can be turned a little and slid until it meets just one point. So it is enough to turn
/// a line about each point, and to give that point to either side.
fn search(separator: &Separator, prices: &[Prices]) -> Result<AffineMap> {
    let constants = prices.iter().copied().fold([0.0; 2], add);
    let mut least = constants[0].min(constants[1]);
    let mut best = separator.hyperplane(&vec![constants[1] < constants[0]; prices.len()])?;
    for pivot in 0..prices.len() {
        if least == 0.0 {
            break;
        }
        let fan = Fan::about(pivot, separator, prices);
        for cut in fan.cuts_below(least) {
            // A cut that only rounding allows has no hyperplane, and the next is tried.
            if let Some(line) = separator.hyperplane(&fan.sides(&cut, prices.len()))? {
                (least, best) = (cut.error, Some(line));
                break;
            }
        }
    }
    best.ok_or(Error::Precision("the best line"))
}

/// The other points, in the order in which a line that turns about one point meets them.
struct Fan {
    spokes: Vec<Spoke>,
    /// The prices of the rows at the pivot.
    hub: Prices,
    /// No line that clears the points' rounding is confined to a smaller turn.
    least_turn: f64,
}

struct Spoke {
    /// It rises with the angle, from −1 to 1 over half a turn.
    slope: f64,
    row: usize,
    /// Whether the point starts to the left of the line.
    left: bool,
    /// Its cost before the line passes it, for each class that the left side may predict.
    prices: Prices,
}

/// A line that has passed some of the spokes, and the classes of its left side and of its pivot.
struct Cut {
    error: f64,
    passed: usize,
    left: bool,
    hub: bool,
}

impl Fan {
    fn about(pivot: usize, separator: &Separator, prices: &[Prices]) -> Self {
        let (points, slack) = (separator.scaled(), separator.slack());
        let (center, mut hub) = (points.row(pivot), [0.0; 2]);
        let mut spokes = Vec::with_capacity(prices.len());
        for (row, (point, &own)) in points.iter().zip(prices).enumerate() {
            let (dx, dy) = (point[0] - center[0], point[1] - center[1]);
            if dx == 0.0 && dy == 0.0 {
                hub = add(hub, own);
                continue;
            }
            let left = (dy > 0.0) | ((dy == 0.0) & (dx > 0.0));
            let slope = if left { -dx } else { dx } / (dx.abs() + dy.abs());
            let prices = [own[usize::from(!left)], own[usize::from(left)]];
            spokes.push(Spoke { slope, row, left, prices });
        }
        spokes.sort_unstable_by(|a, b| a.slope.total_cmp(&b.slope));
        Self { spokes, hub, least_turn: slack[0].min(slack[1]) / 4.0 }
    }

    /// The cuts with an error below `bound`, best first. Errors are only ever added up, so heavy
    /// rows cannot swamp light ones.
    fn cuts_below(&self, bound: f64) -> Vec<Cut> {
        let mut ahead = vec![[0.0; 2]; self.spokes.len() + 1];
        for (k, spoke) in self.spokes.iter().enumerate().rev() {
            ahead[k] = add(ahead[k + 1], spoke.prices);
        }
        let (mut cuts, mut behind) = (Vec::new(), [0.0; 2]);
        let mut previous = self.spokes.last().map_or(0.0, |last| last.slope - 2.0);
        for (passed, spoke) in self.spokes.iter().enumerate() {
            let errors = add(behind, ahead[passed]);
            for (left, hub) in [(false, false), (false, true), (true, false), (true, true)] {
                let error = errors[usize::from(left)] + self.hub[usize::from(hub)];
                if error < bound && spoke.slope - previous > self.least_turn {
                    cuts.push(Cut { error, passed, left, hub });
                }
            }
            (behind, previous) = (add(behind, [spoke.prices[1], spoke.prices[0]]), spoke.slope);
        }
        cuts.sort_by(|a, b| a.error.total_cmp(&b.error));
        cuts
    }

    /// Whether a cut gives each row the later class.
    fn sides(&self, cut: &Cut, rows: usize) -> Vec<bool> {
        let mut sides = vec![cut.hub; rows];
        for (k, spoke) in self.spokes.iter().enumerate() {
            sides[spoke.row] = (spoke.left != (k < cut.passed)) == cut.left;
        }
        sides
    }
}
