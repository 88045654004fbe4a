//! Axes with round ticks.

use centromap::explain::words::number;

use super::shapes::tidy;

/// Maps values onto a stretch of a drawing.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    /// Where `low` and `high` are drawn.
    pub ends: [f64; 2],
}

/// A labelled place on an [`Axis`].
pub struct Tick {
    pub at: f64,
    pub text: String,
}

impl Axis {
    /// The shortest axis that holds all the `values`. A single value sits in its middle.
    pub fn over(values: impl IntoIterator<Item = f64>, ends: [f64; 2]) -> Self {
        let widen = |range: Option<(f64, f64)>, value: f64| {
            Some(range.map_or((value, value), |(low, high)| (low.min(value), high.max(value))))
        };
        let (low, high) = values.into_iter().fold(None, widen).unwrap_or_default();
        let slack = if low < high { 0.0 } else { low.abs().max(1.0) / 2.0 };
        Self { low: low - slack, high: high + slack, ends }
    }

    /// The same axis over `span`, about its middle.
    pub fn spanning(self, span: f64) -> Self {
        let middle = self.low.midpoint(self.high);
        Self { low: middle - span / 2.0, high: middle + span / 2.0, ..self }
    }

    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    pub fn place(&self, value: f64) -> f64 {
        tidy(self.ends[0] + (value - self.low) / self.span() * (self.ends[1] - self.ends[0]))
    }

    /// At most `most + 1` ticks, at least `finest` apart, on multiples of 1, 2 or 5 × a power of ten.
    pub fn ticks(&self, most: usize, finest: f64) -> Vec<Tick> {
        let least = (self.span() / most as f64).max(finest);
        let power = 10_f64.powf(least.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= least).unwrap_or(10.0);
        let first = (self.low / step).ceil();
        let values = (0..=most).map(|at| (first + at as f64) * step);
        let tick = |value: f64| Tick { at: self.place(value), text: label(value, step) };
        values.take_while(|&value| value <= self.high).map(tick).collect()
    }
}

/// With as many digits as tell one tick from the next.
fn label(value: f64, step: f64) -> String {
    let suffixes = [(1e12, ""), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match suffixes.into_iter().find(|&(unit, _)| step >= unit) {
        _ if value == 0.0 => "0".into(),
        Some((_, "")) => format!("{value:.1e}"),
        Some((unit, suffix)) => format!("{}{suffix}", number(value / unit)),
        None if step < 1e-4 => number(value),
        None => format!("{value:.0$}", -step.log10().floor().min(0.0) as usize),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_distinct() {
        let texts = |low, high| {
            let ticks = Axis::over([low, high], [0.0, 100.0]).ticks(4, 0.0);
            ticks.into_iter().map(|tick| tick.text).collect::<Vec<_>>()
        };
        assert_eq!(texts(0.31, 0.68), ["0.4", "0.5", "0.6"]);
        assert_eq!(texts(-100.0, 41_000.0), ["0", "20k", "40k"]);
        assert_eq!(texts(2019.0, 2022.0), ["2019", "2020", "2021", "2022"]);
    }
}
