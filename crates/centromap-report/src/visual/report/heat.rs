//! The clusters × features heat map.

use centromap::analysis::Analysis;

use super::measures::Measure;

/// Up to this many clusters, each cell holds its value. Beyond it, a row is one strip of colour.
const MOST_WRITTEN: usize = 14;
/// Up to this many, their names stand over the columns.
const MOST_NAMED: usize = 6;
const MOST_ROWS: usize = 400;
const MOST_CELLS: usize = 160_000;
/// How many clusters are numbered over the strips.
const MOST_NUMBERED: usize = 36;

pub struct Heat<'a> {
    /// The cluster in each column.
    pub order: Vec<usize>,
    pub rows: &'a [Measure<'a>],
    pub left_out: usize,
}

impl<'a> Heat<'a> {
    pub fn new(analysis: &Analysis, measures: &'a [Measure<'a>]) -> Self {
        let k = analysis.k;
        let rows = &measures[..measures.len().min(MOST_ROWS).min(MOST_CELLS / k)];
        let order = if k <= MOST_WRITTEN { (0..k).collect() } else { along_the_map(analysis) };
        Self { order, rows, left_out: measures.len() - rows.len() }
    }

    pub fn is_written(&self) -> bool {
        self.order.len() <= MOST_WRITTEN
    }

    pub fn is_named(&self) -> bool {
        self.order.len() <= MOST_NAMED
    }

    pub fn is_numbered(&self) -> bool {
        self.order.len() <= MOST_NUMBERED
    }

    /// Whether a row is the first that only describes the clusters.
    pub fn starts_describing(&self, row: usize) -> bool {
        !self.rows[row].feature && (row == 0 || self.rows[row - 1].feature)
    }

    /// A row as one path for each shade, in a box one unit high with a unit for each cluster.
    pub fn strip(&self, measure: &Measure) -> Vec<(i32, String)> {
        let shades: Vec<i32> = self.order.iter().map(|&cluster| measure.shade(cluster)).collect();
        let mut paths: Vec<(i32, String)> = (-4..=4).map(|shade| (shade, String::new())).collect();
        let mut start = 0;
        for run in shades.chunk_by(PartialEq::eq) {
            paths[(run[0] + 4) as usize].1 += &format!("M{start} 0h{}", run.len());
            start += run.len();
        }
        paths.retain(|(shade, path)| *shade != 0 && !path.is_empty());
        paths
    }
}

/// The clusters along a Hilbert curve through the map, so that similar ones stand side by side.
fn along_the_map(analysis: &Analysis) -> Vec<usize> {
    let side = analysis.map.grid.rows().max(analysis.map.grid.columns()).next_power_of_two();
    let position = |&cluster: &usize| {
        let [mut y, mut x] = analysis.map.cells[cluster];
        (0..side.ilog2()).rev().fold(0, |position, level| {
            let (right, lower) = (x >> level & 1, y >> level & 1);
            if lower == 0 {
                (x, y) = if right == 1 { (side - 1 - y, side - 1 - x) } else { (y, x) };
            }
            4 * position + ((3 * right) ^ lower)
        })
    };
    let mut order: Vec<usize> = (0..analysis.k).collect();
    order.sort_by_cached_key(position);
    order
}
