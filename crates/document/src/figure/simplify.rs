use super::Point;

/// How far, in pixels, a path may move. Less than the eye sees in print.
const TOLERANCE: f64 = 0.08;

/// Stretches are simplified one by one, which bounds the method's quadratic worst case.
const STRETCH: usize = 512;

/// Drops the points that a path does not need (Ramer, Douglas and Peucker), to keep files small.
pub(super) fn simplify(points: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    points.chunks(STRETCH).for_each(|stretch| {
        kept.push(stretch[0]);
        keep_after_first(stretch, &mut kept);
    });
    kept
}

fn keep_after_first(points: &[Point], kept: &mut Vec<Point>) {
    let &[first, ref between @ .., last] = points else { return };
    let gaps = between.iter().map(|&point| distance_to_segment(point, first, last));
    match gaps.zip(1..).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((gap, farthest)) if gap > TOLERANCE => {
            keep_after_first(&points[..=farthest], kept);
            keep_after_first(&points[farthest..], kept);
        }
        _ => kept.push(last),
    }
}

fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let (x, y, dx, dy) = (point.0 - from.0, point.1 - from.1, to.0 - from.0, to.1 - from.1);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - along * dx).hypot(y - along * dy)
}
