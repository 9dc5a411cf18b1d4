//! Data from a plain `Vec` and from ndarray, read where it lies. A `MatRef` is only a pointer, a
//! shape and strides, and every estimator takes one of `f32` or `f64`.

use mercer_clustering::prelude::*;
use ndarray::{ArrayView2, array};

/// A view of an array in C or Fortran order. `None` if it is in neither, as after slicing with a step.
fn view<T>(array: ArrayView2<'_, T>) -> Option<MatRef<'_, T>> {
    let (rows, columns) = array.dim();
    match array.to_slice() {
        Some(values) => Some(MatRef::from_row_major_slice(values, rows, columns)),
        None => {
            Some(MatRef::from_column_major_slice(array.reversed_axes().to_slice()?, rows, columns))
        }
    }
}

fn main() -> Result<(), Error> {
    let kmeans = KMeans::new(2);

    // Four rows of two values, end to end.
    let values: Vec<f32> = vec![0.0, 0.0, 0.0, 1.0, 9.0, 9.0, 9.0, 8.0];
    let x = MatRef::from_row_major_slice(&values, 4, 2);
    assert_eq!(x.as_ptr(), values.as_ptr());
    println!("from a Vec:         {:?}", kmeans.fit(x)?.predict(x)?);

    let by_rows = array![[0.0, 0.0], [0.0, 1.0], [9.0, 9.0], [9.0, 8.0]];
    let by_columns = array![[0.0, 0.0, 9.0, 9.0], [0.0, 1.0, 9.0, 8.0]].reversed_axes();
    for (order, array) in [("C order:", &by_rows), ("Fortran order:", &by_columns)] {
        let x: MatRef<'_, f64> = view(array.view()).expect("the array has no gaps");
        assert_eq!(x.as_ptr(), array.as_ptr());
        println!("from {order:14} {:?}", kmeans.fit(x)?.predict(x)?);
    }
    Ok(())
}
