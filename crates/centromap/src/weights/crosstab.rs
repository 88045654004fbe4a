//! A sparse table of weights by a column's value and by class.

use super::classes::Classes;

/// The rows that share a value and a class.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub value: f64,
    pub class: u32,
    pub weight: f64,
}

/// It holds only the pairs that occur, so many categories and many classes cost nothing extra.
pub(super) struct Crosstab {
    /// Sorted by value, then class.
    pub counts: Vec<Count>,
    /// Each class's weight of rows whose cell is missing.
    pub missing: Vec<f64>,
}

impl Crosstab {
    /// Takes one cell for each row of `classes`.
    pub fn new(cells: impl Iterator<Item = f64>, classes: &Classes) -> Self {
        let mut missing = vec![0.0; classes.sizes.len()];
        let mut counts = Vec::with_capacity(classes.len());
        for ((value, &class), &weight) in cells.zip(&classes.labels).zip(&classes.weights) {
            if value.is_nan() {
                missing[class as usize] += weight;
            } else {
                // Adding zero turns -0 into 0, which would otherwise sort apart.
                counts.push(Count { value: value + 0.0, class, weight });
            }
        }
        Self::merged(counts, missing)
    }

    /// Sorts the counts, and adds up those of one value and class.
    pub fn merged(mut counts: Vec<Count>, missing: Vec<f64>) -> Self {
        counts.sort_unstable_by_key(|count| {
            u128::from(order_preserving_bits(count.value)) << 32 | u128::from(count.class)
        });
        counts.dedup_by(|next, kept| {
            let same = (next.value, next.class) == (kept.value, kept.class);
            if same {
                kept.weight += next.weight;
            }
            same
        });
        Self { counts, missing }
    }

    /// The counts of each value, from the lowest.
    pub fn values(&self) -> impl Iterator<Item = &[Count]> {
        self.counts.chunk_by(|a, b| a.value == b.value)
    }
}

/// A whole number that sorts as `value` does: comparing it takes no branch.
fn order_preserving_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The total weight of some counts.
pub(super) fn weight_of(counts: &[Count]) -> f64 {
    counts.iter().map(|count| count.weight).sum()
}
