use super::number::{Number, add_multiple, dot};

/// The thin QR factorisation of some vectors, which come and go.
pub(super) struct Basis<T> {
    /// Orthonormal vectors.
    axes: Vec<Vec<T>>,
    /// Each vector's coordinates on the axes up to its own.
    triangle: Vec<Vec<T>>,
}

/// A vector, as a part in the span of a [`Basis`] and a part at right angles to it.
pub(super) struct Split<T> {
    coordinates: Vec<T>,
    /// The first part, as a combination of the basis's vectors.
    pub(super) shares: Vec<T>,
    pub(super) rest: Vec<T>,
    pub(super) rest_length: T,
}

impl<T: Number> Basis<T> {
    pub(super) fn empty() -> Self {
        Self { axes: Vec::new(), triangle: Vec::new() }
    }

    pub(super) fn split(&self, vector: &[T]) -> Split<T> {
        let (mut rest, mut coordinates) = (vector.to_vec(), vec![T::ZERO; self.axes.len()]);
        // A second pass of Gram–Schmidt restores the right angle that cancellation costs the first.
        for _ in 0..2 {
            for (axis, coordinate) in self.axes.iter().zip(&mut coordinates) {
                let along = dot(axis, &rest);
                add_multiple(&mut rest, T::ZERO - along, axis);
                *coordinate = *coordinate + along;
            }
        }
        let mut shares = coordinates.clone();
        for (k, column) in self.triangle.iter().enumerate().rev() {
            let share = shares[k] / column[k];
            add_multiple(&mut shares[..k], T::ZERO - share, column);
            shares[k] = share;
        }
        Split { coordinates, shares, rest_length: dot(&rest, &rest).root(), rest }
    }

    /// Adds the vector that was split, which must reach outside the span.
    pub(super) fn push(&mut self, Split { mut coordinates, mut rest, rest_length, .. }: Split<T>) {
        rest.iter_mut().for_each(|value| *value = *value / rest_length);
        coordinates.push(rest_length);
        self.axes.push(rest);
        self.triangle.push(coordinates);
    }

    /// Drops a vector, and makes the rest triangular again by Givens rotations.
    pub(super) fn remove(&mut self, index: usize) {
        self.triangle.remove(index);
        for k in index..self.triangle.len() {
            let (a, b) = (self.triangle[k][k], self.triangle[k][k + 1]);
            let length = (a * a + b * b).root();
            let (cos, sin) = (a / length, b / length);
            let rotate = |a: T, b: T| (cos * a + sin * b, cos * b - sin * a);
            for column in &mut self.triangle[k..] {
                (column[k], column[k + 1]) = rotate(column[k], column[k + 1]);
            }
            self.triangle[k].pop();
            let (earlier, later) = self.axes.split_at_mut(k + 1);
            earlier[k].iter_mut().zip(&mut later[0]).for_each(|(a, b)| (*a, *b) = rotate(*a, *b));
        }
        self.axes.pop();
    }
}
