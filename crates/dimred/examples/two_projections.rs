//! The direction of most variance need not be the one that tells the classes apart.

use mercer_dimred::prelude::*;

fn main() -> Result<(), Error> {
    // The length and width of some leaves. Size varies most, but the kinds differ in shape.
    let x = mat![
        [4.0, 2.1],
        [6.1, 2.9],
        [7.9, 4.1],
        [9.8, 4.8],
        [4.1, 3.0],
        [5.9, 4.1],
        [8.2, 5.0],
        [9.9, 6.1]
    ];
    let kinds = [["narrow"; 4], ["broad"; 4]].concat();

    let pca = Standardize.then(Pca::new(1)).fit(&x)?;
    let fisher = FisherLda::new().fit(&x, &kinds)?;
    let percent = 100.0 * pca.last.explained_variance_ratio()[0];
    println!("The first principal component has {percent:.0}% of the variance.\n");

    let (size, shape) = (pca.transform(&x)?, fisher.transform(&x)?);
    println!("kind      PCA  Fisher");
    for (row, kind) in kinds.iter().enumerate() {
        println!("{kind:6} {:6.2}  {:6.2}", size[(row, 0)], shape[(row, 0)]);
    }
    Ok(())
}
