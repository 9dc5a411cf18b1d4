use std::ops::Range;

use mercer_core::faer::Mat;
use mercer_core::{Error, Result, Rows, Transform, check};
use mercer_estimators::{PolynomialFeatures, PolynomialFeaturesModel};
use mercer_linalg_utils::Monomials;
use mercer_tables::Encoding;

/// Most models hold a few square matrices of this order.
const MOST_FEATURES: f64 = 10_000.0;

/// The monomials of encoded features, lowest degree first. Each takes at most one level from a
/// category, since a level's square is itself and two levels' product is zero.
pub(crate) struct Polynomial {
    /// The features that are not levels, and their monomials.
    numbers: Vec<usize>,
    powers: PolynomialFeaturesModel,
    terms: Vec<Term>,
    width: usize,
}

/// One of the numbers' monomials, or else 1, times some levels.
struct Term {
    power: Option<usize>,
    levels: Vec<usize>,
}

impl Polynomial {
    pub(crate) fn new(encoding: &Encoding, degree: u32) -> Result<Self> {
        check::require((1..=100).contains(&degree), "--poly", degree, "from 1 to 100")?;
        let (categories, width) = (encoding.categories(), encoding.width());
        let is_number = |feature: &usize| !categories.iter().any(|levels| levels.contains(feature));
        let numbers: Vec<_> = (0..width).filter(is_number).collect();
        let count = count(numbers.len(), &categories, degree);
        if count > MOST_FEATURES {
            return Err(Error::Input(format!(
                "--poly {degree} would make {count:.3e} features, and the limit is {MOST_FEATURES}; \
                 use a lower degree or fewer columns"
            )));
        }

        let mut products = vec![Vec::new()];
        for levels in categories {
            let short = products.iter().filter(|product| product.len() < degree as usize);
            let longer = short.flat_map(|product: &Vec<usize>| {
                levels.clone().map(|level| [product, &[level][..]].concat())
            });
            products.extend(longer.collect::<Vec<_>>());
        }
        let up_to =
            |degree: usize| Monomials::count_up_to(numbers.len(), degree as u32) as usize - 1;
        let mut terms = Vec::new();
        for total in 1..=degree as usize {
            for levels in &products {
                let term = |power| Term { power, levels: levels.clone() };
                match total.checked_sub(levels.len()) {
                    None => {}
                    Some(0) => terms.push(term(None)),
                    Some(rest) => terms.extend((up_to(rest - 1)..up_to(rest)).map(Some).map(term)),
                }
            }
        }
        // Degree 1 keeps the order of the columns.
        terms[..width]
            .sort_by_key(|term| term.power.map_or_else(|| term.levels[0], |j| numbers[j]));
        let powers = PolynomialFeatures::new(degree).for_width(numbers.len().max(1))?;
        Ok(Self { numbers, powers, terms, width })
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    /// A name for each monomial, such as `a^2*color=red`, from the names of the features.
    pub(crate) fn names(&self, features: &[String]) -> Result<Vec<String>> {
        let numbers: Vec<_> = self.numbers.iter().map(|&j| &features[j]).collect();
        let powers = if numbers.is_empty() { Vec::new() } else { self.powers.names(&numbers)? };
        let name = |Term { power, levels }: &Term| {
            let factors =
                power.iter().map(|&j| &powers[j]).chain(levels.iter().map(|&j| &features[j]));
            factors.map(String::as_str).collect::<Vec<_>>().join("*")
        };
        Ok(self.terms.iter().map(name).collect())
    }

    pub(crate) fn expand(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        if self.numbers.len() == self.width {
            return self.powers.transform(x);
        }
        check::queries(x, self.width)?;
        check::memory("the polynomial features", x.len(), self.len())?;
        let numbers = Mat::from_fn(x.len(), self.numbers.len(), |i, j| x.value(i, self.numbers[j]));
        let powers =
            if self.numbers.is_empty() { numbers } else { self.powers.transform(&numbers)? };
        Ok(Mat::from_fn(x.len(), self.len(), |row, term| {
            let Term { power, levels } = &self.terms[term];
            let power = power.map_or(1.0, |j| powers[(row, j)]);
            levels.iter().fold(power, |product, &level| product * x.value(row, level))
        }))
    }
}

/// How many monomials there are, without listing them.
fn count(numbers: usize, categories: &[Range<usize>], degree: u32) -> f64 {
    // How many products there are of no level, of one, of two and so on.
    let mut products = vec![0.0; degree as usize + 1];
    products[0] = 1.0;
    for levels in categories {
        for size in (1..products.len()).rev() {
            products[size] += products[size - 1] * levels.len() as f64;
        }
    }
    let sizes = (0..=degree).rev().zip(products).filter(|&(_, products)| products > 0.0);
    sizes.map(|(rest, products)| products * Monomials::count_up_to(numbers, rest)).sum::<f64>()
        - 1.0
}
