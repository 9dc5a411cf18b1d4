//! The chapter "Regression and projections", on its own data and on other data.

use super::{Chapter, Folder, REPORT, Site};

const CHAPTER: Chapter = Chapter("regression-projections");
const TEXT: &str = "regression-projections.md";
const COUNTS: &str = "classifier,true_positives,false_positives,false_negatives,true_negatives\n";

/// The report, with this chapter built again from these points and counts.
fn rebuilt(descent: &str, pca: &str, lda: &str, counts: &str) -> Folder {
    let site = Site::with_report();
    site.write("descent-points.csv", &format!("x,y\n{descent}"));
    site.write("pca-points.csv", &format!("x1,x2\n{pca}"));
    site.write("lda-points.csv", &format!("x1,x2,label\n{lda}"));
    site.write("classifiers.csv", &format!("{COUNTS}{counts}"));
    site.run(&[CHAPTER.0]).unwrap();
    site.output()
}

#[test]
fn answers_that_the_key_gives_only_a_shape_match_exact_fractions() {
    CHAPTER.assert_close(&REPORT, "2.weighted_ridge", &[230.5 / 14234.0, 1406.0 / 14234.0], 1e-12);
    CHAPTER.assert_close(&REPORT, "5d.criterion", &[36.0 / 7.5 + 20.25 / 23.5], 1e-12);
    CHAPTER.assert_close(&REPORT, "8c.f1", &[404.0 / 608.0, 398.0 / 609.0], 1e-12);
    let variances = CHAPTER.numbers(&REPORT, "4b.eigenvalues");
    CHAPTER.assert_close(
        &REPORT,
        "3.singular_values",
        &[0, 1].map(|j| (7.0 * variances[j]).sqrt()),
        1e-12,
    );
}

#[test]
fn the_nearest_neighbor_error_nears_each_bound_and_breaks_the_upper_on_few_points() {
    let bounds = CHAPTER.numbers(&REPORT, "9.upper_bound");
    let limits: Vec<_> = bounds.iter().flat_map(|&top| [top, (top + 0.1) / 2.0, 0.1]).collect();
    // Five standard errors.
    CHAPTER.assert_close(&REPORT, "9.error_with_many_points", &limits, 0.009);
    assert!(CHAPTER.numbers(&REPORT, "9.error_with_few_points")[6] > bounds[2] + 0.1);
}

#[test]
fn every_numerical_check_of_a_proof_comes_out_small() {
    let powers = CHAPTER.powers_of_checks();
    assert!(powers.len() >= 12 && powers.iter().all(|power| *power <= -8), "{powers:?}");
}

#[test]
fn other_data_changes_numbers_figures_and_conclusions() {
    let changed = rebuilt(
        "-1,1\n0,3\n1,5\n",
        "0,3\n3,0\n3,3\n0,2\n2,0\n4,1\n",
        "0,0,0\n4,1,0\n2,5,0\n1,1,1\n5,2,1\n3,6,1\n2,2,1\n",
        "A,10,5,10,25\nB,18,15,2,15\n",
    );
    CHAPTER.assert_close(&changed, "7b.least_squares", &[3.0, 2.0], 1e-12);
    CHAPTER.assert_close(
        &changed,
        "7b.largest_stable_rate",
        &[1.0 / 3.0, 2.0 / 3.0, 1.0, 2.0],
        1e-12,
    );
    CHAPTER.assert_close(&changed, "4b.mean", &[2.0, 1.5], 1e-12);
    CHAPTER.assert_close(&changed, "5d.class_means", &[2.0, 2.0, 2.75, 2.75], 1e-12);
    CHAPTER.assert_close(&changed, "8a.tpr", &[0.5, 0.9], 1e-12);

    // Problems 6 and 9 have no fixture.
    let fixed =
        ["mle-kernels", "gaussians-clusters", "learning-theory", "projections-6", "projections-9"];
    for (name, svg) in REPORT.iter().filter(|(name, _)| name.ends_with(".svg")) {
        assert_eq!(changed[name] == *svg, fixed.iter().any(|part| name.contains(part)), "{name}");
    }
    let claims = [
        ("point up and to the right", "point down and to the right"),
        ("little is lost", "a poor summary"),
        ("Both classes have 4 points", "The classes have 3 and 4 points"),
        ("One number separates the classes", "The projected classes overlap"),
        ("the given rate diverges", "neither step raises the loss"),
        ("long and narrow", "fairly round"),
        ("cannot come from one test set", "as they must on one test set"),
        ("By TPR, classifier A", "By TPR, classifier B"),
        ("that were asked for agree", "measures do not agree"),
    ];
    let says = |claim| [&*REPORT, &changed].map(|report| report[TEXT].contains(claim));
    for (before, after) in claims {
        assert_eq!((says(before), says(after)), ([true, false], [false, true]), "{before}");
    }
}

#[test]
fn awkward_data_that_has_an_answer_gets_it() {
    // The descent starts at its minimum, the cloud is a line, and a class is a single point.
    let counts = "<b>$1|*,0,0,5,5\ntwin,0,0,5,5\n";
    let changed = rebuilt("3,1\n8,4\n13,7\n", "1,1\n1,4\n", "0,0,0\n1,0,0\n0,1,0\n5,5,1\n", counts);
    CHAPTER.assert_close(&changed, "7b.least_squares", &[-0.8, 0.6], 1e-12);
    CHAPTER.assert_close(&changed, "4c.scores", &[-1.5, 1.5, 1.0, 4.0], 1e-12);
    let page = &changed["index.html"];
    assert!(page.contains("classifiers &lt;b&gt;$1|* and twin tie") && !page.contains("<b>"));
    assert!(page.contains("<td style=\"text-align: center\">undefined</td>"));
}

#[test]
fn data_without_an_answer_is_named_and_nothing_is_written() {
    let counts = |rows| format!("{COUNTS}{rows}");
    let cases = [
        ("descent-points.csv", "x,y\n2,1\n2,5\n".into(), "two different values of x"),
        ("descent-points.csv", "x,y\n1e6,1\n2e6,5\n".into(), "rescale"),
        ("pca-points.csv", "x1,x2\n1,2\n1e140,2\n".into(), "line 3"),
        ("pca-points.csv", "x1,x2\n1,2\n1,2\n".into(), "two different points"),
        ("lda-points.csv", "x1,x2,label\n0,0,0\n1,1,0\n2,0,1\n3,1,1\n".into(), "singular"),
        ("lda-points.csv", "x1,x2,label\n0,1,0\n2,1,0\n1,0,1\n1,2,1\n".into(), "one mean"),
        ("lda-points.csv", "x1,x2,label\n0,1,0\n2,1,0\n".into(), "no row has label = 1"),
        ("classifiers.csv", counts("A,1,2,3,4\nB,1,-2,3,4\n"), "line 3"),
        ("classifiers.csv", counts("A,1,2,3,4\nA,1,2,3,4\n"), "line 3"),
        ("classifiers.csv", counts("A,0,2,0,4\n"), "no positive cases"),
    ];
    for (name, text, cause) in cases {
        let site = Site::empty();
        site.write(name, &text);
        let message = site.run(&[CHAPTER.0]).unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(site.output().is_empty());
    }
}
