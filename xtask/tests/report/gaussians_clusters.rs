//! The chapter "Gaussians and clusters", on its own data and on other data.

use super::{Chapter, Folder, REPORT, Site};

const CHAPTER: Chapter = Chapter("gaussians-clusters");
const TEXT: &str = "gaussians-clusters.md";

/// The report, with this chapter built again from these points.
fn rebuilt(points: &str, lines: &str) -> Folder {
    let site = Site::with_report();
    site.write("five-points.csv", &format!("x1,x2\n{points}"));
    site.write("crossing-lines.csv", &format!("x,y\n{lines}"));
    site.run(&[CHAPTER.0]).unwrap();
    site.output()
}

#[test]
fn answers_that_the_key_gives_only_a_shape_match_numpy() {
    let scatters = [1.0, 0.0, 0.0, 4.0, 4.0, 0.0, 0.0, 0.0];
    CHAPTER.assert_close(&REPORT, "3.scatter_within_between", &scatters, 1e-12);
    let lines = [0.08, 0.965, 7.015, -0.985, 0.146];
    CHAPTER.assert_close(&REPORT, "4.two_lines_optimum", &lines, 1e-12);
    let climb = [4.455_634_139, 3.751_213_696, 4.981_890_200, 3.502_116_847];
    CHAPTER.assert_close(&REPORT, "5.mean_shift", &climb, 1e-7);
    let alpha = [-4.0, -2.0, 0.0, 2.0, 4.0].map(|t: f64| 1.0 / (1.0 + t.exp()));
    let both = [alpha, alpha.map(|alpha| 3.0 - 2.0 * alpha)].concat();
    CHAPTER.assert_close(&REPORT, "bonus.alpha_and_smoother", &both, 1e-12);
}

#[test]
fn simulations_agree_with_the_formulas() {
    // Each tolerance is about five standard errors, at the least.
    let [exact, simulated] =
        ["2.bias_variance_mse", "2.simulated"].map(|name| CHAPTER.numbers(&REPORT, name));
    assert!(exact.iter().zip(&simulated).all(|(a, b)| (a - b).abs() <= 0.07 * (1.0 + a)));
    CHAPTER.assert_close(&REPORT, "2.product_biases", &[0.0, -0.25, 0.0, 42.0], 0.7);
    CHAPTER.assert_close(&REPORT, "3.simulated_moments", &[2.0, 0.0, 5.0, 0.0, 4.0], 0.09);
    let tail = 0.02275;
    CHAPTER.assert_close(&REPORT, "3.error_after_projection", &[tail, tail, 0.5, tail], 0.018);
}

#[test]
fn the_checks_of_the_proofs_hold() {
    for name in ["1.as_proved", "1.narrower"] {
        CHAPTER.assert_close(&REPORT, name, &[0.0], 0.0);
    }
    for name in ["1.with_priors", "1.with_tilt"] {
        assert!(CHAPTER.numbers(&REPORT, name)[0] > 0.1, "{name}");
    }
    CHAPTER.assert_close(&REPORT, "3.unweighted_eigenvalues", &[8.0, 0.0], 1e-12);
    // The peak solves x = 1.5 tanh(1.5 x).
    CHAPTER.assert_close(&REPORT, "5.ends", &[0.0, 1.463_243_739, 1.463_243_739], 1e-7);
    assert_eq!(CHAPTER.powers_of_checks(), [-12, -7, -12]);
    for claim in ["so this is the global minimum", "These two lines are the global minimum"] {
        assert!(REPORT[TEXT].contains(claim), "{claim}");
    }
}

#[test]
fn other_data_changes_numbers_figures_and_conclusions() {
    let lines: String =
        (0..14).map(|x| format!("{x},{}\n", [2 * x + 1, 9 - x][x as usize % 2])).collect();
    let changed = rebuilt("3,4\n4,4\n5,4\n20,0\n20,2\n20,4\n", &lines);
    CHAPTER.assert_close(&changed, "4.medoid_optimum", &[10.0], 1e-12);
    CHAPTER.assert_close(&changed, "4.two_lines_optimum", &[1.0, 2.0, 9.0, -1.0, 0.0], 1e-9);
    CHAPTER.assert_close(&changed, "5.mean_shift", &[4.0; 4], 1e-7);

    let from_fixtures = ["4-medoids-and-means.svg", "4-crossing-lines.svg", "5-climb.svg"];
    for (name, svg) in REPORT.iter().filter(|(name, _)| name.ends_with(".svg")) {
        assert_eq!(
            changed[name] != *svg,
            from_fixtures.iter().any(|f| name.ends_with(f)),
            "{name}"
        );
    }
    let says = |claim| [&*REPORT, &changed].map(|report| report[TEXT].contains(claim));
    assert_eq!(says("pairs share"), [true, false]);
    assert_eq!(says("has 1 mode,"), [true, false]);
    assert_eq!(says("too many ways to split"), [false, true]);
}

#[test]
fn awkward_data_that_has_an_answer_gets_it() {
    // Each point is a medoid, the start is far from both, and one flat line fits everything.
    let changed = rebuilt("900,0\n900,0\n950,0\n", "0,2\n0,2\n1,2\n1,2\n");
    CHAPTER.assert_close(&changed, "4.medoid_optimum", &[0.0], 0.0);
    CHAPTER.assert_close(&changed, "5.mean_shift", &[900.0, 0.0, 900.0, 0.0], 1e-7);
    assert!(CHAPTER.numbers(&changed, "4.two_lines_optimum")[4] < 1e-20);
}

#[test]
fn data_without_an_answer_is_named_and_nothing_is_written() {
    let cases = [
        ("five-points.csv", "x1,x2\n1,2\n1,2\n", "distinct"),
        ("crossing-lines.csv", "x,y\n0,1\n1,2\n2,0\n", "four points"),
        ("crossing-lines.csv", "x,y\n1,1\n1,2\n1,3\n1,4\n", "two different values of x"),
    ];
    for (name, text, cause) in cases {
        let site = Site::empty();
        site.write(name, text);
        let message = site.run(&[CHAPTER.0]).unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(site.output().is_empty());
    }
}
