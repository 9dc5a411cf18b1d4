//! Counted labellings and estimated dimensions, for classes whose capacity is known.

use mercer_core::testing::strategies::seeded;
use mercer_estimators::{BestLine, Logistic, LogisticRule, Majority, PolynomialFeatures};
use mercer_simulation::bounds::{cover_count, sauer_bound};
use mercer_simulation::capacity::*;
use mercer_simulation::prelude::*;
use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, proptest};

fn in_the_plane(n: usize, rng: &mut Rng) -> Result<Mat<f64>, Error> {
    Uniform::new(-1.0, 1.0).sample(n, 2, rng)
}

/// Any two points may be true. The class has dimension 2, and meets Sauer's bound.
fn at_most_two(_: Rows<'_>, labels: &[bool]) -> Result<bool, Error> {
    Ok(labels.iter().filter(|&&label| label).count() <= 2)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn labellings_in_general_position_equal_covers_count(n in 1..=10usize, degree in 1..=3u32, seed: u64) {
        let (x, d) = (in_the_plane(n, &mut stream(seed, 0))?, [3, 6, 10][degree as usize - 1]);
        let features = PolynomialFeatures::new(degree).for_width(2)?;
        let labellings = Labellings::of(hyperplanes_after(&features), &x)?;
        prop_assert_eq!(labellings.count() as u128, cover_count(n, d)?);
        prop_assert_eq!([labellings.is_shattered(), shatters(hyperplanes_after(&features), &x)?], [n <= d; 2]);
    }

    #[test]
    fn labellings_in_any_position_never_exceed_sauers_bound(points in vec([-2..=2, -2..=2], 1..=9), degree in 1..=2u32) {
        let x = Mat::from_fn(points.len(), 2, |i, j| 0.1 * f64::from(points[i][j]) + 0.7);
        let features = PolynomialFeatures::new(degree).for_width(2)?;
        let labellings = Labellings::of(hyperplanes_after(&features), &x)?;
        let (count, d) = (labellings.count() as u128, 3 * degree as usize);
        prop_assert!(count <= cover_count(points.len(), d)? && count <= sauer_bound(points.len(), d)?);
        let opposite = |labels: Vec<bool>| Vec::from_iter(labels.into_iter().map(|label| !label));
        prop_assert!(labellings.reached().all(|labels| labellings.contains(&opposite(labels))));
    }

    #[test]
    fn linear_learners_reach_just_the_separable_labellings(points in vec([-2..=2, -2..=2], 1..=6)) {
        let x = Mat::from_fn(points.len(), 2, |i, j| 0.1 * f64::from(points[i][j]));
        let separable = Labellings::of(hyperplanes, &x)?;
        prop_assert_eq!(&Labellings::of(fitting(&BestLine), &x)?, &separable);
        prop_assert_eq!(&Labellings::of(fitting(&LogisticRule), &x)?, &separable);
        prop_assert_eq!(Labellings::of(fitting(&Majority), &x)?.count(), 2);
    }
}

#[test]
fn polygons_keep_their_degeneracies() {
    let conics = PolynomialFeatures::new(2).for_width(2).unwrap();
    for n in 1..=12 {
        let count = Labellings::of(hyperplanes_after(&conics), &regular_polygon(n).unwrap());
        assert_eq!(count.unwrap().count() as u128, cover_count(n, 5).unwrap());
    }
    let with_product = |x: Rows<'_>, labels: &[bool]| {
        let feature = |i, j| if j < 2 { x.value(i, j) } else { x.value(i, 0) * x.value(i, 1) };
        hyperplanes((&Mat::from_fn(x.len(), 3, feature)).into(), labels)
    };
    assert_eq!(Labellings::of(with_product, &regular_polygon(4).unwrap()).unwrap().count(), 14);
}

#[test]
fn the_lower_bound_keeps_its_confidence_where_sauers_bound_is_tight() {
    let search = |seed| VcSearch::new([3, 4, 6, 8]).confidence(0.8).seed(seed);
    let bounds = Vec::from_iter(
        (0..400).map(|seed| search(seed).run(at_most_two, in_the_plane).unwrap().at_least),
    );
    let share = |bound| bounds.iter().filter(|&&found| found >= bound).count() as f64 / 400.0;
    assert!(share(3) <= 0.2 && share(2) > 0.95, "{} and {}", share(3), share(2));
}

#[test]
fn the_search_stops_at_the_first_total_failure_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| VcSearch::new([4, 6, 40, 50]).run(hyperplanes, in_the_plane)).unwrap()
    });
    assert_eq!((&one, one.failed_at(), one.rounds.len()), (&three, Some(40), 3));
}

#[test]
fn bad_input_and_failed_fits_are_errors() {
    let search = |search: VcSearch| search.run(hyperplanes, in_the_plane).err();
    let failures = [
        (Labellings::of(hyperplanes, &Mat::<f64>::zeros(21, 1)).err(), "1 to 20"),
        (shatters(at_most_two, &mat![[f64::NAN]]).err(), "NaN"),
        (shatters(fitting(&Logistic::new()), &mat![[0.0], [1.0]]).err(), "separation"),
        (search(VcSearch::new([])), "sizes"),
        (search(VcSearch::new([5, 5])), "above 5"),
        (search(VcSearch::new(1..)), "at most 1000000"),
        (search(VcSearch::new([5]).confidence(95.0)), "confidence"),
        (VcSearch::new([5]).run(at_most_two, |_, rng| in_the_plane(4, rng)).err(), "drawn points"),
        (regular_polygon(usize::MAX).err(), "memory"),
    ];
    for (error, cause) in failures {
        assert!(error.as_ref().unwrap().to_string().contains(cause), "{error:?}");
    }
}
