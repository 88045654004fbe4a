//! The two leading eigenvectors of a symmetric matrix, for PCA and classical scaling alike.

use nalgebra::{DMatrix, SymmetricEigen};
use rand::RngExt;

use crate::vectors::{add, dot, orthonormal};
use crate::{Result, random};

/// An eigenvalue and its unit vector, whose largest entry is positive.
pub(super) struct Direction {
    pub value: f64,
    pub vector: Vec<f64>,
}

/// Finds the two largest eigenvalues of the `size` × `size` matrix that `multiply` applies.
///
/// It projects the matrix on a block Krylov space of `most_steps` dimensions, so it is exact up to
/// that size. Growing the space from two vectors finds both directions even where their eigenvalues
/// are equal. A missing direction comes back as zeros.
pub(super) fn leading_pair(
    size: usize,
    most_steps: usize,
    mut multiply: impl FnMut(&[f64]) -> Result<Vec<f64>>,
) -> Result<[Direction; 2]> {
    let mut random = random::stream(0, 0);
    let steps = size.min(most_steps);
    let (mut basis, mut images) = (Vec::<Vec<f64>>::new(), Vec::<Vec<f64>>::new());
    while basis.len() < steps {
        let grown = basis.len().checked_sub(2).map(|at| images[at].clone());
        let next = grown.and_then(|vector| orthonormal(vector, &basis)).or_else(|| {
            orthonormal((0..size).map(|_| random.random::<f64>() - 0.5).collect(), &basis)
        });
        if let Some(vector) = next {
            images.push(multiply(&vector)?);
            basis.push(vector);
        }
    }
    let eigen =
        SymmetricEigen::new(DMatrix::from_fn(steps, steps, |a, b| dot(&basis[a], &images[b])));
    let mut order: Vec<usize> = (0..steps).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let noise = 1e-12 * eigen.eigenvalues[order[0]].abs();
    Ok([0, 1].map(|rank| {
        let mut vector = vec![0.0; size];
        let Some(&at) = order.get(rank).filter(|&&at| eigen.eigenvalues[at] > noise) else {
            return Direction { value: 0.0, vector };
        };
        for (part, &amount) in basis.iter().zip(&eigen.eigenvectors.column(at)) {
            add(&mut vector, part, amount);
        }
        // The first of equal entries counts as the largest, whatever rounding did to them.
        let larger = |a: f64, &b: &f64| if b.abs() > a.abs() + 1e-9 { b } else { a };
        let largest = vector.iter().fold(0.0, larger);
        vector.iter_mut().for_each(|value| *value *= largest.signum());
        Direction { value: eigen.eigenvalues[at], vector }
    }))
}
