//! Figures, read back from their SVG.

use mercer_core::testing::strategies::seeded;
use mercer_document::{Axis, Error, Figure, Grid, Plot, Point, Series};
use proptest::prelude::*;
use roxmltree::{Document, Node};

fn draw(plot: Plot) -> String {
    Figure::from(plot).svg().unwrap().as_str().into()
}

fn elements<'a>(svg: &'a Document<'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    svg.descendants().filter(move |node| node.has_tag_name(tag))
}

/// The element that clips the data.
fn frame<'a>(svg: &'a Document<'a>) -> Node<'a, 'a> {
    elements(svg, "svg").nth(1).unwrap()
}

fn number(node: Node<'_, '_>, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

fn texts(svg: &str) -> Vec<String> {
    let svg = Document::parse(svg).unwrap();
    elements(&svg, "text").map(|node| node.text().unwrap().trim().into()).collect()
}

/// The corners of each line or area within the frame, as shares of its width and height.
fn shapes(svg: &str) -> Vec<Vec<Point>> {
    let svg = Document::parse(svg).unwrap();
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| number(frame(&svg), name));
    let corner = |pair: &str| {
        let (i, j) = pair.split_once(',').unwrap();
        ((i.parse::<f64>().unwrap() - x) / width, 1.0 - (j.parse::<f64>().unwrap() - y) / height)
    };
    let lists = frame(&svg).descendants().filter_map(|node| node.attribute("points"));
    lists.map(|list| list.split_whitespace().map(corner).collect()).collect()
}

fn area(corners: &[Point]) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.map(|(a, b)| a.0 * b.1 - a.1 * b.0).sum::<f64>().abs() / 2.0
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_range_gets_distinct_ticks_and_shows_its_points(
        size in -280..280, origin in -10.0..10.0, spread in -17.0..2.0f64, log: bool,
    ) {
        let low = 10f64.powi(size) * if log { f64::abs(origin) + 0.1 } else { origin };
        let high = low + 10f64.powi(size) * 10f64.powf(spread);
        let y = if log { Axis::log("y") } else { Axis::linear("y") };
        let svg = draw(Plot::new(Axis::names("x", ["a"]), y).with(Series::line([(0.0, low), (0.0, high)])));
        let mut ticks = texts(&svg);
        ticks.retain(|text| !["a", "x", "y"].contains(&text.as_str()));
        prop_assert!((2..=12).contains(&ticks.len()), "{ticks:?}");
        prop_assert!(ticks.windows(2).all(|pair| pair[0] != pair[1]), "{ticks:?}");
        prop_assert!(shapes(&svg)[0].iter().all(|corner| (0.0..=1.0).contains(&corner.1)));
    }

    #[test]
    fn a_plane_has_one_unit_of_length(width in 0.1..10.0, height in 0.1..10.0) {
        let svg = draw(Plot::plane("x", "y").with(Series::markers([(0.0, 0.0), (width, height)])));
        let svg = Document::parse(&svg).unwrap();
        let dots: Vec<_> = elements(&svg, "circle").collect();
        let across = number(dots[1], "cx") - number(dots[0], "cx");
        let up = number(dots[0], "cy") - number(dots[1], "cy");
        prop_assert!((across * height - up * width).abs() <= width + height, "beyond rounding");
    }

    #[test]
    fn labels_stay_text(label in r#"[a-c<>&"'/= ]{0,12}"#) {
        let label = format!("<{label}>");
        let series = Series::markers([(0.0, 0.0)]).label(&label);
        let svg = draw(Plot::new(&*label, &*label).title(&label).with(series));
        prop_assert_eq!(texts(&svg).iter().filter(|text| **text == label).count(), 4);
    }
}

#[test]
fn control_characters_leave_the_file_well_formed() {
    assert!(texts(&draw(Plot::new("a\0b\u{1b}c\nd", "y"))).contains(&"a b c d".into()));
}

#[test]
fn ticks_are_round() {
    let line = Series::line([(0.03, 1.5), (0.97, 9000.0)]);
    let texts =
        texts(&draw(Plot::new(Axis::linear("x").limits(-0.5..1.3), Axis::log("y")).with(line)));
    let x = ["−0.4", "−0.2", "0", "0.2", "0.4", "0.6", "0.8", "1.0", "1.2"];
    assert_eq!(texts, [&x[..], &["1", "10", "100", "1000", "10000", "x", "y"]].concat());
}

#[test]
fn the_legend_lies_below_the_data_and_within_the_figure() {
    let class = |i| Series::markers([(i as f64, 0.0)]).class(i).label(format!("class {}", i % 20));
    let svg = draw(Plot::new("x", "y").with_all((0..40).map(class)));
    let svg = Document::parse(&svg).unwrap();
    let below_data = number(frame(&svg), "y") + number(frame(&svg), "height");
    let whole = elements(&svg, "rect").next().unwrap();
    let entries: Vec<_> =
        elements(&svg, "text").filter(|node| node.text().unwrap().contains("class")).collect();
    assert_eq!(entries.len(), 20);
    for entry in entries {
        assert!((below_data..number(whole, "height")).contains(&number(entry, "y")));
        assert!((0.0..number(whole, "width")).contains(&number(entry, "x")));
    }
}

#[test]
fn level_lines_lie_on_their_level_and_regions_keep_their_holes() {
    let grid = Grid::new(-1.0..1.0, -1.0..1.0);
    let radius = grid.field(grid.points().iter().map(|(x, y)| x.hypot(*y))).unwrap();
    let shapes_of = |series| shapes(&draw(Plot::plane("x", "y").with(series)));
    for level in [0.5, 1.2] {
        let corners = shapes_of(Series::contours(&radius, &[level])).concat();
        assert!((8..200).contains(&corners.len()));
        assert!(corners.iter().all(|(x, y)| (2.0 * (x - 0.5).hypot(y - 0.5) - level).abs() < 2e-3));
    }
    let disc = std::f64::consts::PI / 16.0;
    assert!((area(&shapes_of(Series::below(&radius, 0.5))[0]) - disc).abs() < 2e-3);
    assert!((area(&shapes_of(Series::above(&radius, 0.5))[0]) - (1.0 - disc)).abs() < 2e-3);
}

#[test]
fn decision_regions_tile_the_plot() {
    let grid = Grid::new(0.0..3.0, 0.0..1.0);
    let classes = grid.field(grid.points().iter().map(|point| point.0.floor().min(2.0))).unwrap();
    let regions = (0..3).map(|class| Series::region(&classes, class));
    let regions = shapes(&draw(Plot::new("x", "y").with_all(regions)));
    assert_eq!(regions.len(), 3);
    assert!(regions.iter().all(|region| (area(region) - 1.0 / 3.0).abs() < 0.01));
}

#[test]
fn histograms_bands_and_boxes_have_the_areas_of_their_numbers() {
    let unit = |label| Axis::linear(label).limits(0.0..1.0);
    let areas = |series| -> Vec<f64> {
        let shapes = shapes(&draw(Plot::new(unit("x"), unit("y")).with(series)));
        shapes.iter().map(|shape| (100.0 * area(shape)).round()).collect()
    };
    assert_eq!(areas(Series::histogram(&[0.0, 0.1, 0.2, 1.0, 7.0], 0.0..1.0, 2)), [30.0, 10.0]);
    assert_eq!(areas(Series::band([(0.0, 0.1, 0.3), (1.0, 0.5, 0.9)])), [30.0]);
    assert_eq!(areas(Series::box_plot(0.5, 0.5, [0.0, 0.2, 0.3, 0.6, 1.0]))[0], 20.0);
}

#[test]
fn a_line_that_leaves_the_frame_keeps_its_direction() {
    let unit = |label| Axis::linear(label).limits(0.0..1.0);
    let line = Series::line([(0.0, 0.0), (2e100, 1e100)]);
    let (x, y) = shapes(&draw(Plot::new(unit("x"), unit("y")).with(line)))[0][1];
    assert!(x > 1.0 && (y / x - 0.5).abs() < 1e-3);
}

#[test]
fn values_that_an_axis_cannot_show_are_errors() {
    let refused = |axis, series| {
        let drawn = Figure::from(Plot::new(axis, "y").with(series)).svg();
        matches!(drawn, Err(Error::Axis { axis, .. }) if axis == "x")
    };
    assert!(refused(Axis::linear("x"), Series::line([(f64::NAN, 0.0)])));
    assert!(refused(Axis::linear("x"), Series::histogram(&[1.0, f64::INFINITY], 0.0..1.0, 3)));
    assert!(refused(Axis::log("x"), Series::line([(0.0, 1.0)])));
    assert!(Figure::panels(0, [Plot::new("x", "y")]).svg().is_err());
    assert!(Grid::new(0.0..1.0, 0.0..1.0).field([1.0]).is_err());
}

#[test]
fn number_lines_are_low_and_a_centered_note_sits_on_its_point() {
    let note = Series::notes([((3.0, 1.0), "note".into())]).centered();
    let dots = Series::markers([(3.0, 1.0), (9.0, 0.0)]);
    let svg = draw(Plot::number_lines("z", &["a", "b"]).with(dots).with(note));
    assert_eq!(shapes(&svg).len(), 2);
    let svg = Document::parse(&svg).unwrap();
    assert!(number(frame(&svg), "height") < number(frame(&svg), "width") / 3.0);
    let note = elements(&svg, "text").find(|node| node.text().unwrap().trim() == "note").unwrap();
    assert_eq!(number(note, "x"), number(elements(&svg, "circle").next().unwrap(), "cx"));
    assert_eq!(note.attribute("text-anchor"), Some("middle"));
}

#[test]
fn a_contour_that_misses_the_frame_leaves_its_legend_entry_to_another() {
    let grid = Grid::new(-1.0..1.0, -1.0..1.0);
    let field = grid.field(grid.points().iter().map(|point| point.0)).unwrap();
    let contour = |level| Series::contours(&field, &[level]).label("border");
    let lines = |levels: [f64; 2]| {
        let svg = draw(Plot::new("x", "y").with_all(levels.map(contour)));
        svg.matches(" points=").count()
    };
    assert_eq!([lines([5.0, 0.0]), lines([0.0, 5.0])], [lines([5.0, 5.0]) + 2; 2]);
}
