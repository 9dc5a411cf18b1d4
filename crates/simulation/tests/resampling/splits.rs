use mercer_core::testing::strategies::seeded;
use mercer_simulation::prelude::*;
use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, prop_assume, proptest};

use super::message;

/// Each split holds every row once, and so do the test rows of each `k` splits together.
fn assert_partitions(splits: &Splits, k: usize, rows: &[usize]) {
    let sorted = |mut rows: Vec<usize>| {
        rows.sort_unstable();
        rows
    };
    let splits: Vec<Split> = splits.iter().collect();
    for Split { train, test } in &splits {
        assert!(!train.is_empty() && !test.is_empty() && train.is_sorted() && test.is_sorted());
        assert_eq!(sorted([&train[..], test].concat()), rows);
    }
    for round in splits.chunks(k) {
        assert_eq!(sorted(round.iter().flat_map(|split| split.test.clone()).collect()), rows);
    }
}

fn count(labels: &[u8], label: u8, rows: &[usize]) -> f64 {
    rows.iter().filter(|&&row| labels[row] == label).count() as f64
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn folds_partition_the_rows(k in 2..9usize, extra in 0..40usize, repeats in 1..4usize, seed: u64) {
        let (n, all) = (k + extra, Vec::from_iter(0..k + extra));
        let splits = KFold::new(k).repeated(repeats).seed(seed).splits(n)?;
        prop_assert_eq!(splits.len(), k * repeats);
        assert_partitions(&splits, k, &all);
        prop_assert!(splits.iter().all(|split| [n / k, n.div_ceil(k)].contains(&split.test.len())));
        assert_partitions(&LeaveOneOut.splits(n)?, n, &all);
    }

    #[test]
    fn stratified_splits_keep_class_shares(labels in vec(0..5u8, 12..80), k in 2..6usize, share in 0.01..0.99, seed: u64) {
        // Of some of the rows, as inside a nested search.
        let rows = Vec::from_iter((0..labels.len()).filter(|row| row % 4 != 1));
        let folds = KFold::new(k).stratified(&labels).seed(seed).splits_of(&rows)?;
        assert_partitions(&folds, k, &rows);
        let held = TrainTest::new(share).stratified(&labels).seed(seed).splits_of(&rows)?.get(0).test;
        prop_assert!((held.len() as f64 - share * rows.len() as f64).abs() < 1.0);
        for class in 0..5 {
            let total = count(&labels, class, &rows);
            prop_assert!(folds.iter().all(|split| (count(&labels, class, &split.test) - total / k as f64).abs() < 1.0));
            let due = total * held.len() as f64 / rows.len() as f64;
            prop_assert!((count(&labels, class, &held) - due).abs() < 1.0);
        }
    }

    #[test]
    fn grouped_splits_keep_groups(rows in vec((0..9u8, 0..3u8), 8..80), k in 2..7usize, share in 0.01..0.99, seed: u64) {
        let (groups, labels): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let all = Vec::from_iter(0..groups.len());
        let sizes = Vec::from_iter((0..9).map(|group| count(&groups, group, &all) as usize).filter(|&size| size > 0));
        prop_assume!(sizes.len() >= k);
        let plain = KFold::new(k).grouped(&groups).seed(seed);
        let held = TrainTest::new(share).grouped(&groups).seed(seed);
        let splitters: [(&dyn Splitter, usize); 4] =
            [(&plain, k), (&plain.clone().stratified(&labels), k), (&LeaveOneGroupOut::new(&groups), sizes.len()), (&held, 0)];
        for (splitter, folds) in splitters {
            let splits = splitter.splits(all.len())?;
            if folds > 0 {
                assert_partitions(&splits, folds, &all);
            }
            for Split { train, test } in splits.iter() {
                prop_assert!(!train.is_empty() && !test.is_empty());
                prop_assert!(test.iter().all(|&row| count(&groups, groups[row], &train) == 0.0));
            }
        }
        let lengths = Vec::from_iter(plain.splits(all.len())?.iter().map(|split| split.test.len()));
        prop_assert!(lengths.iter().max().unwrap() - lengths.iter().min().unwrap() <= *sizes.iter().max().unwrap());
    }

    #[test]
    fn forward_splits_learn_from_all_the_past_and_nothing_else(k in 1..8usize, extra in 1..40usize) {
        let (n, mut next) = (k + extra, None);
        for Split { train, test } in ForwardInTime::new(k).splits(n)?.iter() {
            prop_assert_eq!(test.len(), n / (k + 1));
            prop_assert_eq!(next.unwrap_or(train.len()), train.len());
            next = Some(train.len() + test.len());
            prop_assert_eq!([train, test].concat(), Vec::from_iter(0..next.unwrap()));
        }
        prop_assert_eq!(next, Some(n));
    }
}

#[test]
fn groups_of_one_class_each_are_stratified_exactly() {
    let groups = Vec::from_iter((0..120).map(|row| row / 4));
    let labels = Vec::from_iter(groups.iter().map(|&group| u8::from(group < 5)));
    for split in
        KFold::new(5).grouped(&groups).stratified(&labels).repeated(3).splits(120).unwrap().iter()
    {
        assert_eq!((count(&labels, 1, &split.test), split.test.len()), (4.0, 24));
    }
}

#[test]
fn repeats_and_seeds_shuffle_afresh() {
    let splits = |seed| KFold::new(2).repeated(2).seed(seed).splits(40).unwrap();
    assert!(splits(0).get(0) != splits(0).get(2) && splits(0).get(0) != splits(1).get(0));
}

#[test]
fn impossible_splits_are_named() {
    let cases = [
        (KFold::new(1).splits(9), "folds is 1"),
        (KFold::new(usize::MAX).splits(9), "number of rows, 9"),
        (KFold::new(3).repeated(0).splits(9), "repeats is 0"),
        (KFold::new(3).repeated(usize::MAX).splits(9), "more memory"),
        (KFold::new(3).grouped(&[1, 1, 2, 2]).splits(4), "number of groups, 2"),
        (KFold::new(2).stratified(&[1, 2, 1]).splits(4), "there are 3"),
        (KFold::new(2).stratified(&[1, 2, 1]).grouped(&[1, 2, 3, 4]).splits(3), "there are 4"),
        (KFold::new(2).stratified(&[1.0, f64::NAN]).splits(2), "row 1 is NaN"),
        (TrainTest::new(1.0).splits(9), "between 0 and 1"),
        (TrainTest::new(0.5).splits(1), "number of rows, 1"),
        (LeaveOneOut.splits(0), "number of rows, 0"),
        (ForwardInTime::new(4).splits(4), "number of rows, 4"),
    ];
    for (outcome, cause) in cases {
        let message = message(outcome);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn small_classes_take_turns_to_be_tested() {
    let labels = Vec::from_iter((0..20).map(|row| row / 2));
    let splits = TrainTest::new(0.2).stratified(&labels).repeated(500).splits(20).unwrap();
    for class in 0..10 {
        let tested = splits.iter().map(|split| count(&labels, class, &split.test) > 0.0);
        assert!(Share::of(tested).unwrap().interval(4.0).contains(&0.4), "{class}");
    }
}
