//! Searching on a narrow projection of wide rows that vary in few directions, as images do.

use centromap_kernels::Metric;
use centromap_kernels::project::{self, Narrow, WIDTH};
use ndarray::{Array1, Array2, Axis};
use rand::RngExt;

use super::sample::draw;
use crate::kmeans::Assigner;
use crate::kmeans::space::{Space, flat};
use crate::points::largest_magnitude;
use crate::random::{self, Random};
use crate::vectors::orthonormal;
use crate::{Distance, KMeans, Monitor, Points, Quietly, Result, tasks};

/// The rows that the directions are found on.
const BASIS_ROWS: usize = 1536;
/// The rows that the projection is tried on, beside the k that stand in for centroids.
const TRIAL_ROWS: usize = 1024;
/// In that trial, the nearest centroid may cost this share of an arbitrary one,
const MOST_UNEXPLAINED: f64 = 0.5;
/// and the nearest in the projection this share more than the truly nearest.
const MOST_LOSS: f64 = 0.03;
/// Projected rows take at most 256 MB.
const MOST_ROWS: usize = (256 << 20) / size_of::<Narrow>();
/// The rows that one task multiplies.
const BLOCK_ROWS: usize = 24;

/// Whether a search on the projection could save more than projecting costs.
pub(super) fn is_worthwhile(space: &Space, k: usize) -> bool {
    let rows = 4 * (BASIS_ROWS + k)..=MOST_ROWS;
    space.metric() == Metric::Squared
        && space.columns() >= 4 * WIDTH
        && k >= 64
        && rows.contains(&space.count())
}

/// The clusters of the projected rows.
pub(super) struct Projected {
    pub labels: Vec<u32>,
    /// The highest cost of any row in the trial.
    pub widest: f64,
}

/// Clusters the projected rows, unless the projection hides what tells them apart.
pub(super) fn cluster(
    space: &Space,
    k: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Option<Projected>> {
    let quiet = &Quietly(monitor);
    let Some((projection, widest)) = faithful(space, k, random, quiet)? else { return Ok(None) };
    let Some(mut narrow) = projection.apply(space, quiet)? else { return Ok(None) };
    if let Some(weights) = space.weights() {
        narrow = narrow.with_weights(weights.to_vec())?;
    }
    let settings = KMeans { seed: random.random(), allow_empty: true, ..KMeans::new(k) };
    Ok(Some(Projected { labels: settings.fit_watched(&narrow, monitor)?.labels, widest }))
}

/// A projection that passes a trial on a sample, and the highest cost of any row in that trial.
fn faithful(
    space: &Space,
    k: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Option<(Projection, f64)>> {
    let trial = draw(space, TRIAL_ROWS + k, random)?;
    let trial = Space::new(&trial, space.distance, monitor)?;
    let chosen = random::sample(random, trial.count(), k);
    let centroids = trial.gather(&chosen);
    let costs = |labels: Vec<u32>| {
        let blocks = trial.map_costs(&centroids, &labels, monitor, |_, costs| costs.to_vec());
        blocks.map(|blocks| Array1::from(blocks.concat()))
    };
    let least =
        costs(Assigner::new(centroids.view(), space.distance)?.labels(trial.matrix, monitor)?)?;
    let blind = costs((0..trial.count()).map(|_| random.random_range(0..k as u32)).collect())?;
    let blind: f64 = blind.iter().zip(&least).filter(|pair| *pair.1 > 0.0).map(|pair| pair.0).sum();
    // Where the strongest directions explain little, clusters in weaker ones may explain more.
    if least.sum() >= MOST_UNEXPLAINED * blind {
        return Ok(None);
    }

    let sample = draw(space, BASIS_ROWS, random)?;
    let projection = Projection::fit(&Space::new(&sample, space.distance, monitor)?, monitor)?;
    let Some(narrow) = projection.apply(&trial, monitor)? else { return Ok(None) };
    let assigner = Assigner::new(narrow.gather(&chosen).view(), Distance::Euclidean)?;
    let found = costs(assigner.labels(&narrow, monitor)?)?;
    let holds = found.sum() < (1.0 + MOST_LOSS) * least.sum();
    Ok(holds.then(|| (projection, least.fold(0.0, |a, &b| b.max(a)))))
}

/// Nearly the directions in which the rows vary most.
struct Projection {
    centre: Vec<f64>,
    /// Brings the rows into the range of f32.
    unit: f64,
    /// For each column, its part in each direction.
    basis: Vec<Narrow>,
}

impl Projection {
    /// One step of subspace iteration, from some of the rows.
    fn fit(sample: &Space, monitor: &dyn Monitor) -> Result<Self> {
        let (count, columns) = (sample.count(), sample.columns());
        // Any point among the rows serves as their centre, and a few of them tell their size.
        let some = sample.gather(&(0..WIDTH).map(|at| at * count / WIDTH).collect::<Vec<_>>());
        let centre = some.mean_axis(Axis(0)).expect("a sample has rows");
        let some = some - &centre;
        let unit = 1.0 / largest_magnitude(flat(&some)).max(1e-150);
        let (centre, mut rows) = (centre.to_vec(), Vec::with_capacity(count * columns));
        (0..count).for_each(|row| project::centre(&sample.rows(), row, &centre, unit, &mut rows));
        let rows = Array2::from_shape_vec((count, columns), rows).expect("whole rows");

        let start = |column| std::array::from_fn(|at| (some[[at, column]] * unit) as f32);
        let start: Vec<Narrow> = (0..columns).map(start).collect();
        let along = multiply(&rows, &start, monitor)?;
        let spanning = multiply(&rows.t().as_standard_layout().into_owned(), &along, monitor)?;

        let mut directions = Vec::new();
        for at in 0..WIDTH {
            let direction = spanning.iter().map(|parts| f64::from(parts[at])).collect();
            directions.extend(orthonormal(direction, &directions));
        }
        let parts = |column: usize| {
            std::array::from_fn(|at| directions.get(at).map_or(0.0, |own| own[column] as f32))
        };
        Ok(Self { centre, unit, basis: (0..columns).map(parts).collect() })
    }

    /// The projected rows. There are none if a row far beyond the sample overflows f32.
    fn apply(&self, space: &Space, monitor: &dyn Monitor) -> Result<Option<Points<'static>>> {
        let mut values: Vec<f32> = centromap_kernels::zeroed(space.count() * WIDTH);
        let narrow = values.as_chunks_mut().0.chunks_mut(BLOCK_ROWS);
        let blocks = tasks::ranges(space.count(), BLOCK_ROWS).zip(narrow);
        tasks::run(blocks, monitor, Vec::new, |wide, (block, narrow)| {
            wide.clear();
            block
                .for_each(|row| project::centre(&space.rows(), row, &self.centre, self.unit, wide));
            project::multiply(wide, &self.basis, narrow);
        })?;
        let narrow = Array2::from_shape_vec((space.count(), WIDTH), values).expect("whole rows");
        Ok(Points::new(narrow).ok())
    }
}

fn multiply(left: &Array2<f32>, right: &[Narrow], monitor: &dyn Monitor) -> Result<Vec<Narrow>> {
    let mut product = vec![[0.0; WIDTH]; left.nrows()];
    let left = left.as_slice().expect("row-major").chunks(BLOCK_ROWS * right.len());
    let blocks = left.zip(product.chunks_mut(BLOCK_ROWS));
    tasks::run(blocks, monitor, || (), |(), (left, out)| project::multiply(left, right, out))?;
    Ok(product)
}
