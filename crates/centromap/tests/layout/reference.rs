//! The three scores straight from their definitions, and placement by trying everything.

use centromap::Distance;
use centromap::layout::{Cell, Grid};
use ndarray::Array2;

pub struct Scorer(Array2<f64>);

pub fn gap(a: Cell, b: Cell) -> f64 {
    ((a[0].abs_diff(b[0]).pow(2) + a[1].abs_diff(b[1]).pow(2)) as f64).sqrt()
}

impl Scorer {
    pub fn new(centroids: &Array2<f64>, distance: Distance) -> Self {
        let row = |at| centroids.row(at).to_vec();
        let k = centroids.nrows();
        Self(Array2::from_shape_fn((k, k), |(a, b)| distance.between(&row(a), &row(b))))
    }

    fn pairs(&self, cells: &[Cell]) -> Vec<(f64, f64)> {
        let pairs = (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| (self.0[[a, b]], gap(cells[a], cells[b]))).collect()
    }

    pub fn stress(&self, cells: &[Cell]) -> f64 {
        let pairs = self.pairs(cells);
        let sum = |term: fn(&(f64, f64)) -> f64| pairs.iter().map(term).sum::<f64>();
        let fit = sum(|(s, t)| s * t).powi(2) / sum(|(s, _)| s * s) / sum(|(_, t)| t * t);
        (1.0 - fit).max(0.0).sqrt()
    }

    pub fn dbm2(&self, cells: &[Cell]) -> f64 {
        let pairs = self.pairs(cells);
        let least = pairs.iter().fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        pairs.iter().map(|(s, t)| (s / least.0 - t / least.1).abs()).sum()
    }

    pub fn neighbours_lost(&self, cells: &[Cell]) -> f64 {
        let (k, count) = (cells.len(), (cells.len() / 3).clamp(1, 5));
        let mut kept = 0.0;
        for cluster in 0..k {
            let mut others: Vec<usize> = (0..k).filter(|&other| other != cluster).collect();
            others.sort_by(|&a, &b| self.0[[cluster, a]].total_cmp(&self.0[[cluster, b]]));
            let gaps: Vec<f64> = others.iter().map(|&at| gap(cells[cluster], cells[at])).collect();
            for own in &gaps[..count] {
                let nearer = gaps.iter().filter(|&gap| gap < own).count();
                let tied = gaps.iter().filter(|&gap| gap == own).count();
                kept += (count.saturating_sub(nearer) as f64 / tied as f64).min(1.0);
            }
        }
        1.0 - kept / (k * count) as f64
    }
}

/// The lowest cost among all ways to put k clusters on the grid.
pub fn exhaustive(k: usize, grid: Grid, cost: impl Fn(&[Cell]) -> f64) -> f64 {
    fn extend(cells: &mut [Cell], placed: usize, k: usize, cost: &dyn Fn(&[Cell]) -> f64) -> f64 {
        if placed == k {
            return cost(&cells[..k]);
        }
        let free = placed..cells.len();
        let with_cell = |next: usize| {
            cells.swap(placed, next);
            let least = extend(cells, placed + 1, k, cost);
            cells.swap(placed, next);
            least
        };
        free.map(with_cell).fold(f64::INFINITY, f64::min)
    }
    let cell = |at: usize| [at / grid.columns(), at % grid.columns()];
    extend(&mut (0..grid.area()).map(cell).collect::<Vec<_>>(), 0, k, &cost)
}
