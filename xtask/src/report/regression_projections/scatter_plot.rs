use super::cloud::Cloud;
use super::descent::star;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let cloud = Cloud::read(inputs)?;
    sheet.show("points", rows(&cloud.x));
    sheet.show("co_movement", cloud.centered.col(0).transpose() * cloud.centered.col(1));
    let mean = star(cloud.pca.mean()).label("mean");
    sheet.figure("points", cloud.plot().with_all(cloud.dots()).with(mean));
    Ok(())
}
