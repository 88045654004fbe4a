//! Maps in the open plane, free of the grid, at the scale of the true distances.

use fearless_simd::{dispatch, f32x8, prelude::*};
use rand::RngExt;
use rayon::prelude::*;

use super::problem::Problem;
use crate::layout::lanes::{Block, Point, Positions, load};
use crate::layout::principal::leading_pair;
use crate::random::Random;
use crate::{Monitor, Result};

/// A start needs no more precision than this many steps give.
const EIGENVECTOR_STEPS: usize = 20;

/// Moving further than majorisation asks, though under twice as far, still lowers stress, and sooner.
const OVERSHOOT: f32 = 1.7;

/// Classical scaling (Torgerson): the first principal axis runs across and the second down,
/// with their most extreme clusters to the left and at the top.
pub(super) fn classical(problem: &Problem, monitor: &dyn Monitor) -> Result<Vec<Point>> {
    let k = problem.k();
    let centred = |mut vector: Vec<f64>| {
        let mean = vector.iter().sum::<f64>() / k as f64;
        vector.iter_mut().for_each(|value| *value -= mean);
        vector
    };
    let [first, second] = leading_pair(k, EIGENVECTOR_STEPS, |vector| {
        monitor.check()?;
        let vector = centred(vector.to_vec());
        let image = (0..k).into_par_iter().with_min_len(256).map(|cluster| {
            let row = problem.square.row(cluster).as_flattened();
            -0.5 * row.iter().zip(&vector).map(|(&s, value)| f64::from(s * s) * value).sum::<f64>()
        });
        Ok(centred(image.collect()))
    })?;
    let (down, across) = (second.value.sqrt(), first.value.sqrt());
    let point = |(a, b): (&f64, &f64)| [(-down * b) as f32, (-across * a) as f32];
    Ok(first.vector.iter().zip(&second.vector).map(point).collect())
}

/// The points, each moved at random by up to `amount` each way.
pub(super) fn shaken(points: &[Point], amount: f32, random: &mut Random) -> Vec<Point> {
    let mut shake = |at: f32| at + amount * random.random_range(-1.0..1.0);
    points.iter().map(|point| point.map(&mut shake)).collect()
}

/// Lowers stress by majorisation, moving each of the movable clusters in turn, `sweeps` times.
pub(super) fn relax(
    problem: &Problem,
    points: &mut [Point],
    movable: &[usize],
    sweeps: usize,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut positions = Positions::new(points.iter().copied());
    let rate = OVERSHOOT / (problem.k() - 1) as f32;
    for _ in 0..sweeps {
        monitor.check()?;
        for &cluster in movable {
            let (here, truth) = (points[cluster], problem.square.row(cluster));
            let pull = dispatch!(positions.level, simd => pull(simd, &positions, here, truth));
            points[cluster] = [0, 1].map(|axis| here[axis] + rate * pull[axis]);
            positions.set(cluster, points[cluster]);
        }
    }
    Ok(())
}

/// The sum of the moves that would each put `here` at its true distance from one other cluster.
#[inline(always)]
fn pull<S: Simd>(simd: S, positions: &Positions, here: Point, truth: &[Block]) -> Point {
    let zero = f32x8::splat(simd, 0.0);
    let (mut sum_down, mut sum_across) = (zero, zero);
    for ((rows, columns), truth) in positions.blocks().zip(truth) {
        let (down, across) = (load(simd, rows) - here[0], load(simd, columns) - here[1]);
        let drawn = (down * down + across * across).sqrt();
        let (excess, apart) = ((drawn - load(simd, truth)) / drawn, drawn.simd_gt(0.0));
        sum_down += apart.select(down * excess, zero);
        sum_across += apart.select(across * excess, zero);
    }
    [sum_down.reduce_sum(), sum_across.reduce_sum()]
}
