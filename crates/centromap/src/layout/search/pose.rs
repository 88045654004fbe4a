//! Laying a sketch on the grid at some angle and scale.

use std::f64::consts::TAU;

use rand::RngExt;

use crate::layout::Grid;
use crate::layout::lanes::Point;
use crate::random::Random;

/// Turns the sketch at random, enlarges it by `zoom` or else to about fill the grid, and centres it.
pub(super) fn pose(
    sketch: &[Point],
    grid: Grid,
    zoom: Option<f64>,
    random: &mut Random,
) -> Vec<[f64; 2]> {
    let mut points: Vec<[f64; 2]> = sketch.iter().map(|point| point.map(f64::from)).collect();
    let (sine, cosine) = random.random_range(0.0..TAU).sin_cos();
    multiply(&mut points, [cosine, sine]);

    let sides = grid.last().map(|side| side as f64);
    let fits = |points: &[[f64; 2]]| {
        let bounds = bounds(points);
        [0, 1].map(|axis| sides[axis] / (bounds[axis][1] - bounds[axis][0]).max(1e-9))
    };
    let [tall, wide] = fits(&points);
    let (tight, loose) =
        (tall.min(wide), tall.max(wide).min(tall.min(wide) * sides[0].max(sides[1])));
    let scale = match zoom {
        Some(zoom) => zoom.min(2.0 * loose),
        // A crowded or narrow grid is better filled both ways, at the price of some squeezing.
        None if random.random_ratio(1, 4) => tight * (loose / tight).powf(random.random()),
        // The fewer the clusters, the likelier that a smaller map happens to fit the lattice.
        None => {
            let least = (1.0 - 2.5 / sketch.len() as f64).max(0.3);
            tight * random.random_range(least..1.15)
        }
    };
    multiply(&mut points, [scale, 0.0]);
    let anchor = align(&mut points, random);

    let (bounds, fits) = (bounds(&points), fits(&points));
    let squeezes = random.random_bool(0.5);
    for axis in 0..2 {
        let squeeze = if squeezes { fits[axis].min(1.0) } else { 1.0 };
        let anchor = points[anchor][axis] * squeeze;
        let centring = (sides[axis] - (bounds[axis][0] + bounds[axis][1]) * squeeze) / 2.0;
        let shift = (anchor + centring).round() - anchor;
        points.iter_mut().for_each(|point| point[axis] = point[axis] * squeeze + shift);
    }
    points
}

/// Turns and scales the points a little, so that a random one and the farthest from it lie a whole
/// number of cells apart. Centroids that fit the lattice exactly then do. It gives the first one.
fn align(points: &mut [[f64; 2]], random: &mut Random) -> usize {
    let anchor = random.random_range(0..points.len());
    let [row, column] = points[anchor];
    let squared = |[down, across]: [f64; 2]| down * down + across * across;
    let offsets = points.iter().map(|point| [point[0] - row, point[1] - column]);
    let span = offsets.fold([0.0; 2], |a, b| if squared(b) > squared(a) { b } else { a });
    if squared(span) >= 1.0 {
        let (whole, length) = (span.map(f64::round), squared(span));
        let real = (whole[0] * span[0] + whole[1] * span[1]) / length;
        multiply(points, [real, (whole[1] * span[0] - whole[0] * span[1]) / length]);
    }
    anchor
}

/// Turns and scales the points, as complex numbers.
fn multiply(points: &mut [[f64; 2]], [real, imaginary]: [f64; 2]) {
    for point in points {
        *point = [point[0] * real - point[1] * imaginary, point[0] * imaginary + point[1] * real];
    }
}

/// The lowest and highest value along each axis.
fn bounds(points: &[[f64; 2]]) -> [[f64; 2]; 2] {
    [0, 1].map(|axis| {
        let values = points.iter().map(|point| point[axis]);
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    })
}
