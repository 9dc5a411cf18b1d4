use mercer_core::{Classes, Error, Result, check};

/// How well two partitions of the same rows agree, whatever their labels are called: 1 if they are
/// the same, and 0 on average if they are independent (Hubert and Arabie).
///
/// It is the number of pairs of rows that both keep together, less its expectation, over the most
/// that this could be. It takes `O(n log n)` time, however many clusters there are.
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// assert_eq!(adjusted_rand_index(&[1, 1, 0], &["moss", "moss", "reed"])?, 1.0);
/// # Ok::<(), Error>(())
/// ```
pub fn adjusted_rand_index<A, B>(a: &[A], b: &[B]) -> Result<f64>
where
    A: PartialOrd + Clone,
    B: PartialOrd + Clone,
{
    check::length("labels in the second partition", a.len(), b.len())?;
    if a.is_empty() {
        return Err(Error::Empty("rows"));
    }
    let (a, b) = (Classes::of(a)?.codes, Classes::of(b)?.codes);
    let both = pairs_together(a.iter().zip(&b).collect());
    let all = pairs_together(vec![(); a.len()]);
    let (a, b) = (pairs_together(a), pairs_together(b));
    // Integers keep the differences exact.
    let (excess, room) = (2 * (both * all - a * b), (a + b) * all - 2 * a * b);
    Ok(if room == 0 { 1.0 } else { excess as f64 / room as f64 })
}

fn pairs_together<T: Ord>(mut labels: Vec<T>) -> i128 {
    labels.sort_unstable();
    labels.chunk_by(T::eq).map(|group| group.len() as i128).map(|size| size * (size - 1) / 2).sum()
}
