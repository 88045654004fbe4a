//! A column's values, smoothed into the nearest distribution that has a single peak.
//!
//! A density has one peak exactly when the gaps between its sorted values shrink and then grow.
//! The least-squares fit of that shape to the observed gaps (unimodal regression; Stout, 2008)
//! fills in the valleys, and leaves skew and tails as they are.

/// As many values as `sorted` has, rising, with one peak and the same mean and spread.
/// A column of steps, such as ratings from 1 to 5, keeps its steps.
pub(super) fn single_peaked(sorted: &[f64]) -> Vec<f64> {
    let gaps_of =
        |values: &[f64]| values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
    let step = gaps_of(sorted).into_iter().filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min);
    if step.is_infinite() {
        return sorted.to_vec();
    }
    // Equal values share out their step evenly. Otherwise each would be a peak.
    let spread_out = |run: &[f64]| {
        let (value, length) = (run[0] - sorted[0], run.len());
        (0..length).map(move |at| value + step * ((at as f64 + 0.5) / length as f64 - 0.5))
    };
    let smooth: Vec<f64> = sorted.chunk_by(|a, b| a == b).flat_map(spread_out).collect();

    let mut fitted = vec![0.0];
    for gap in valley(&gaps_of(&smooth)) {
        fitted.push(fitted[fitted.len() - 1] + gap);
    }
    let ((mean, deviation), (fitted_mean, fitted_deviation)) = (moments(&smooth), moments(&fitted));
    let restore = |value: f64| {
        let offset = mean + (value - fitted_mean) * (deviation / fitted_deviation);
        let on_step = (offset / step).round() * step;
        sorted[0] + if on_step.is_finite() { on_step } else { offset }
    };
    fitted.into_iter().map(restore).collect()
}

/// The mean and the standard deviation.
pub(super) fn moments(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let largest =
        values.iter().fold(f64::MIN_POSITIVE, |most, value| most.max((value - mean).abs()));
    let squares = values.iter().map(|value| ((value - mean) / largest).powi(2)).sum::<f64>();
    (mean, largest * (squares / values.len() as f64).sqrt())
}

/// The closest sequence that falls and then rises.
fn valley(gaps: &[f64]) -> Vec<f64> {
    let backwards: Vec<f64> = gaps.iter().rev().copied().collect();
    let (left, right) = (falling(gaps).1, falling(&backwards).1);
    let error = |turn: usize| left[turn] + right[gaps.len() - turn];
    let turn = (0..=gaps.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
    let mut fit = falling(&gaps[..turn]).0;
    fit.extend(falling(&backwards[..gaps.len() - turn]).0.into_iter().rev());
    fit
}

/// The closest sequence that never rises, by pooling adjacent violators, and the squared error of
/// such a fit to each prefix.
fn falling(values: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    let (mut error, mut errors) = (0.0, vec![0.0]);
    for &value in values {
        let (mut mean, mut length) = (value, 1);
        while let Some((before, more)) = pools.pop_if(|pool| pool.0 < mean) {
            let share = more as f64 / (more + length) as f64;
            error += (mean - before).powi(2) * share * length as f64;
            mean += (before - mean) * share;
            length += more;
        }
        pools.push((mean, length));
        errors.push(error);
    }
    (
        pools.into_iter().flat_map(|(mean, length)| std::iter::repeat_n(mean, length)).collect(),
        errors,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_with_one_peak_stay_as_they_are() {
        let counts = [(1.0, 10), (2.0, 30), (3.0, 80), (4.0, 50), (5.0, 20)];
        let ratings: Vec<f64> =
            counts.iter().flat_map(|&(value, times)| vec![value; times]).collect();
        assert_eq!(single_peaked(&ratings), ratings);
    }

    #[test]
    fn a_valley_is_filled_at_the_same_spread() {
        let two_groups: Vec<f64> =
            (0..200).map(|at| f64::from(at % 100 + at / 100 * 1000)).collect();
        let filled = single_peaked(&two_groups);
        assert!(filled.windows(2).all(|pair| pair[1] - pair[0] < 30.0));
        assert!((moments(&filled).1 / moments(&two_groups).1 - 1.0).abs() < 0.01);
    }
}
