//! The four scores, written straight from their definitions, with no thought for speed.

/// NaN is a missing cell. `categories` is 0 for a numeric column.
#[derive(Clone, Debug)]
pub struct Plain {
    pub cells: Vec<f64>,
    pub categories: usize,
}

impl Plain {
    fn present(&self) -> Vec<f64> {
        self.cells.iter().copied().filter(|cell| !cell.is_nan()).collect()
    }

    fn range(&self) -> (f64, f64) {
        let present = self.present().into_iter();
        (present.clone().fold(f64::MAX, f64::min), present.fold(f64::MIN, f64::max))
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn indicator<T: PartialEq>(values: &[T], wanted: T) -> Vec<f64> {
    values.iter().map(|value| f64::from(*value == wanted)).collect()
}

fn pearson(a: &[f64], b: &[f64]) -> f64 {
    let moment = |a: &[f64], b: &[f64]| {
        let (mean_a, mean_b) = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>()
    };
    let spread = (moment(a, a) * moment(b, b)).sqrt();
    if spread < 1e-12 { 0.0 } else { moment(a, b) / spread }
}

pub fn correlation(column: &Plain, labels: &[usize], classes: usize) -> f64 {
    let with_classes = |cells: &[f64]| -> f64 {
        let indicators = (0..classes).map(|class| indicator(labels, class));
        indicators.map(|class| mean(&class) * pearson(cells, &class).abs()).sum()
    };
    let filled = |fill| -> Vec<f64> {
        column.cells.iter().map(|&cell| if cell.is_nan() { fill } else { cell }).collect()
    };
    if column.categories == 0 {
        return with_classes(&filled(mean(&column.present())));
    }
    let size = |code: &usize| column.cells.iter().filter(|&&cell| cell == *code as f64).count();
    let cells = filled((0..column.categories).rev().max_by_key(size).unwrap() as f64);
    let values = (0..column.categories).map(|code| indicator(&cells, code as f64));
    values.map(|value| mean(&value) * with_classes(&value)).sum()
}

fn entropy(counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    counts.iter().filter(|&&n| n > 0.0).map(|n| -n / total * (n / total).log2()).sum()
}

fn tally(rows: &[(f64, usize)], classes: usize) -> Vec<f64> {
    (0..classes).map(|class| rows.iter().filter(|row| row.1 == class).count() as f64).collect()
}

/// The class counts of each bin of sorted rows.
fn bins(rows: &[(f64, usize)], classes: usize) -> Vec<Vec<f64>> {
    let n = rows.len() as f64;
    let h = |rows: &[(f64, usize)]| entropy(&tally(rows, classes));
    let c =
        |rows: &[(f64, usize)]| tally(rows, classes).iter().filter(|&&n| n > 0.0).count() as f64;
    let after =
        |cut: usize| (cut as f64 * h(&rows[..cut]) + (n - cut as f64) * h(&rows[cut..])) / n;
    let cuts: Vec<usize> = (1..rows.len()).filter(|&cut| rows[cut - 1].0 < rows[cut].0).collect();
    let better = |best, cut| if after(cut) < after(best) - 1e-12 { cut } else { best };
    if let Some(cut) = cuts.iter().copied().reduce(better) {
        let (low, high) = rows.split_at(cut);
        let delta = (3f64.powf(c(rows)) - 2.0).log2()
            - (c(rows) * h(rows) - c(low) * h(low) - c(high) * h(high));
        let gain = h(rows) - after(cut);
        if gain > 0.0 && gain > ((cuts.len() as f64).log2() + delta) / n {
            return [bins(low, classes), bins(high, classes)].concat();
        }
    }
    vec![tally(rows, classes)]
}

/// Information gain and gain ratio.
pub fn gains(column: &Plain, labels: &[usize], classes: usize) -> (f64, f64) {
    let all = column.cells.iter().copied().zip(labels.iter().copied());
    let (missing, mut rows): (Vec<_>, Vec<_>) = all.clone().partition(|row| row.0.is_nan());
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut bins = match column.categories {
        0 => bins(&rows, classes),
        _ => rows.chunk_by(|a, b| a.0 == b.0).map(|rows| tally(rows, classes)).collect(),
    };
    if bins.len() < 2 {
        return (0.0, 0.0);
    }
    let shares: Vec<f64> =
        bins.iter().map(|bin| bin.iter().sum::<f64>() / rows.len() as f64).collect();
    for (bin, share) in bins.iter_mut().zip(&shares) {
        bin.iter_mut().zip(tally(&missing, classes)).for_each(|(n, extra)| *n += share * extra);
    }
    let left: f64 = bins.iter().zip(&shares).map(|(bin, share)| share * entropy(bin)).sum();
    let gain = entropy(&tally(&all.collect::<Vec<_>>(), classes)) - left;
    (gain, gain / entropy(&shares))
}

pub fn relief(columns: &[Plain], labels: &[usize], classes: usize) -> Vec<f64> {
    let ranges: Vec<_> = columns.iter().map(Plain::range).collect();
    let differ = |at: usize, a: usize, b: usize| {
        let (Plain { cells, categories }, (low, high)) = (&columns[at], ranges[at]);
        let unit = |row: usize| if high > low { (cells[row] - low) / (high - low) } else { 0.0 };
        match (*categories, cells[a].is_nan(), cells[b].is_nan()) {
            (0, false, false) => (unit(a) - unit(b)).abs(),
            (0, false, true) => unit(a).max(1.0 - unit(a)),
            (0, true, false) => unit(b).max(1.0 - unit(b)),
            (0, true, true) => 1.0,
            (_, false, false) => f64::from(cells[a] != cells[b]),
            (count, ..) => 1.0 - 1.0 / count as f64,
        }
    };
    let share = |class| mean(&indicator(labels, class));
    let mut scores = vec![0.0; columns.len()];
    for (row, &own) in labels.iter().enumerate() {
        for class in 0..classes {
            let mut slots: Vec<(f64, usize)> = Vec::new();
            for other in (0..labels.len()).filter(|&other| other != row && labels[other] == class) {
                let distance: f64 = (0..columns.len()).map(|at| differ(at, row, other)).sum();
                let largest = slots.iter().map(|slot| slot.0).fold(0.0, f64::max);
                if slots.len() < 10 {
                    slots.push((distance, other));
                } else if distance < largest {
                    *slots.iter_mut().find(|slot| slot.0 == largest).unwrap() = (distance, other);
                }
            }
            let weight = if class == own { -1.0 } else { share(class) / (1.0 - share(own)) };
            for (at, score) in
                scores.iter_mut().enumerate().filter(|(at, _)| ranges[*at].0 < ranges[*at].1)
            {
                for &(_, other) in &slots {
                    *score += weight * differ(at, row, other) / (slots.len() * labels.len()) as f64;
                }
            }
        }
    }
    scores
}
