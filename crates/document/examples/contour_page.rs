//! Prints a page with a formula and its contours: `contour_page > page.html`.

use mercer_document::{Figure, Grid, Page, Plot, Result, Series, markdown};

fn main() -> Result<()> {
    let grid = Grid::new(-3.0..3.0, -2.0..2.0);
    let bowl = grid.field(grid.points().into_iter().map(|(x, y)| x * x + 4.0 * y * y))?;
    let plot = Plot::plane("x", "y")
        .with(Series::below(&bowl, 1.0).label("f at most 1"))
        .with(Series::contours(&bowl, &[1.0, 4.0, 9.0]).thin());

    let figure = markdown::figure("bowl.svg", "Three ellipses", "Where $f$ is 1, 4 and 9.");
    let text =
        format!("# A bowl\n\nThe contours of $f(x, y) = x^2 + 4y^2$ are ellipses.\n\n{figure}");
    let page =
        Page::new("A bowl").section("bowl", text).figure("bowl.svg", Figure::from(plot).svg()?);
    print!("{}", page.html()?);
    Ok(())
}
