//! Three ways to recover a sine from noisy values, each tuned by leave-one-out.

use mercer_kernels::prelude::*;
use mercer_kernels::stream;

fn main() -> Result<(), Error> {
    let x = Mat::from_fn(300, 1, |i, _| i as f64 / 50.0);
    // The density estimate of a single point is a normal distribution.
    let noise = Kde::new().bandwidth(0.2).fit(&mat![[0.0]])?.sample(300, &mut stream(1, 0))?;
    let y: Vec<f64> = (0..300).map(|i| x[(i, 0)].sin() + noise[(i, 0)]).collect();

    let ridge = KernelRidge::best_of(Kernel::rbf(0.5), &[0.01, 0.1, 1.0, 10.0]).fit(&x, &y)?;
    let flat = KernelRegression::nadaraya_watson().fit(&x, &y)?;
    let sloped = KernelRegression::local_linear().fit(&x, &y)?;

    let at = mat![[0.0], [1.5], [3.0], [4.5], [6.0]];
    println!("{:+.2?}  the sine", Vec::from_iter(at.col(0).iter().copied().map(f64::sin)));
    println!("{:+.2?}  kernel ridge, λ = {}", ridge.predict(&at)?, ridge.lambda());
    println!("{:+.2?}  Nadaraya–Watson, h = {:.2}", flat.predict(&at)?, flat.bandwidth());
    println!("{:+.2?}  local linear, h = {:.2}", sloped.predict(&at)?, sloped.bandwidth());
    Ok(())
}
