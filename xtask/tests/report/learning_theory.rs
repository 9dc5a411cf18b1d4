//! The chapter "Learning theory", on its own data and on other data.

use super::{Chapter, Folder, REPORT, Site};

const CHAPTER: Chapter = Chapter("learning-theory");
const TEXT: &str = "learning-theory.md";

/// What the text concludes from its simulations.
const CONCLUSIONS: [&str; 5] = [
    "**The claim holds.**",
    "The learner matters as much as the class",
    "the quantile depends strongly on the problem",
    "so the upper tail is long",
    "the trainer decides the estimate",
];

fn with_points(points: &str) -> Site {
    let site = Site::with_report();
    site.write("eight-points.csv", &format!("x1,x2\n{points}"));
    site
}

fn draws_the_conclusions(report: &Folder) {
    for conclusion in CONCLUSIONS {
        assert!(report[TEXT].contains(conclusion), "{conclusion}");
    }
}

#[test]
fn answers_that_the_key_gives_only_a_shape_match_scipy() {
    CHAPTER.assert_close(&REPORT, "1b.minimum_risk", &[3.816_584_32, 1.0, 1.0], 1e-10);
    let terms = [
        [2.915_748_377_778, 0.090_800_865_801, 1.0, 4.006_549_243_579],
        [0.0, 0.167_887_009_757, 1.0, 1.167_887_009_757],
        [0.0, 0.378_773_304_376, 1.0, 1.378_773_304_376],
    ];
    CHAPTER.assert_close(&REPORT, "1d.exact_decomposition", terms.as_flattened(), 1e-10);
    let tables = [
        [0.729, 0.001, 0.27, 0.0],
        [0.59049, 0.00001, 0.40905, 0.00045],
        [0.850_305_6, 0.000_006_4, 0.146_966_4, 0.002_721_6],
    ];
    CHAPTER.assert_close(&REPORT, "3c.table_worst_case_epsilon", tables.as_flattened(), 1e-12);
    let means = [0.5, 0.5, 0.5, 0.434, 0.204, 0.137, 0.095];
    CHAPTER.assert_close(&REPORT, "4b.logistic_mean_optimism_quadratic", &means, 0.012);
    CHAPTER.assert_close(&REPORT, "5b.splits_fixture", &[26.0], 0.0);
    let bounds = [12.0, 23.0, 34.0, 45.0, 55.0, 82.0, 108.0];
    CHAPTER.assert_close(&REPORT, "6.d_lower_bound_all_successes", &bounds, 0.0);
}

#[test]
fn the_text_draws_its_conclusions_and_the_trainer_is_strong() {
    draws_the_conclusions(&REPORT);
    for claim in ["every accepted run violates", "no rejection bias to fear", "finds just so many"]
    {
        assert!(REPORT[TEXT].contains(claim), "{claim}");
    }
    assert!(CHAPTER.numbers(&REPORT, "6.lower_bound")[0] > 50.0);
}

#[test]
fn every_lettered_heading_names_its_problem() {
    for chapter in super::CHAPTERS {
        assert!(!REPORT[&format!("{chapter}.md")].contains("### ("), "{chapter}");
    }
}

#[test]
fn other_points_change_the_splits_and_another_seed_changes_no_conclusion() {
    // On a line the model is a parabola, which changes sign twice at the most.
    let site = with_points(&(0..8).map(|i| format!("0.{i},1.{i}\n")).collect::<String>());
    site.run(&[CHAPTER.0, "--seed", "2"]).unwrap();
    let changed = site.output();
    CHAPTER.assert_close(&changed, "5b.labellings_fixture", &[58.0], 0.0);
    CHAPTER.assert_close(&changed, "5b.splits_fixture", &[8.0], 0.0);
    assert_eq!(CHAPTER.numbers(&changed, "5c.splits_fixture")[1..], [40.0, 0.0]);
    assert!(changed[TEXT].contains("not in general position"));
    assert!(changed[TEXT].contains("**8 of the 70 splits**"));
    draws_the_conclusions(&changed);
}

#[test]
fn points_without_an_answer_are_refused_by_name() {
    let far = (0..8).map(|i| format!("1e9,{i}\n")).collect::<String>();
    for (points, cause) in [("0,0\n1,1\n", "needs 8"), (&far, "x1 varies too little")] {
        let message = with_points(points).run(&[CHAPTER.0]).unwrap_err();
        assert!(message.contains("eight-points.csv") && message.contains(cause), "{message}");
    }
}
