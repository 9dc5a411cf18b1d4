//! How many clusters are there? The inertia always falls with k, but the silhouette peaks and a
//! mixture's BIC is least at the right one.

use mercer_clustering::prelude::*;
use mercer_clustering::stream;

fn main() -> Result<(), Error> {
    let (means, round) = (mat![[0.0, 0.0], [6.0, 0.0], [3.0, 6.0]], vec![Mat::identity(2, 2); 3]);
    let blobs = GaussianMixtureModel::from_parameters(&[3.0, 2.0, 1.0], means.as_ref(), &round)?;
    let (x, truth) = blobs.sample(600, &mut stream(1, 0))?;

    println!("k  inertia  silhouette   BIC  agreement with the truth");
    for k in 2..=5 {
        let model = KMeans::new(k).fit(&x)?;
        let (inertia, labels) = (model.inertia(), model.predict(&x)?);
        let silhouette = silhouette_score(&x, &labels, Metric::Euclidean)?;
        let bic = GaussianMixture::new(k).fit(&x)?.bic().expect("a fitted mixture has one");
        let agreement = adjusted_rand_index(&labels, &truth)?;
        println!("{k}  {inertia:7.0}  {silhouette:10.2}  {bic:4.0}  {agreement:.2}");
    }
    Ok(())
}
