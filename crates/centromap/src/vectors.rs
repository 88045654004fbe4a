//! Arithmetic on plain vectors, with the same bits on every processor.

/// The unit vector along what `vector` adds to `basis`, unless that is only rounding noise.
pub(crate) fn orthonormal(mut vector: Vec<f64>, basis: &[Vec<f64>]) -> Option<Vec<f64>> {
    let before = dot(&vector, &vector);
    // The second pass removes what rounding left of the first.
    for part in basis.iter().chain(basis) {
        let overlap = dot(&vector, part);
        add(&mut vector, part, -overlap);
    }
    let after = dot(&vector, &vector);
    (after > 1e-20 * before).then(|| vector.iter().map(|value| value / after.sqrt()).collect())
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    ndarray::aview1(a).dot(&ndarray::aview1(b))
}

/// Adds `amount` times `part` to `sum`.
pub(crate) fn add(sum: &mut [f64], part: &[f64], amount: f64) {
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += amount * part);
}
