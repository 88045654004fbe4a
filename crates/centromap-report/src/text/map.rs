//! The map in characters: as small as leaves every cluster's number readable.

use centromap::analysis::Analysis;

use super::style::{Style, Tone};

/// The heights that are tried. A character is about twice as tall as wide, so widths are double.
const HEIGHTS: [usize; 4] = [10, 14, 20, 30];
/// The height of a map that is too full for numbers.
const DOTTED_HEIGHT: usize = 14;

/// The framed map. All its lines have one width.
pub(super) fn draw(analysis: &Analysis, style: &Style) -> Vec<String> {
    let digits = (analysis.k - 1).to_string().len();
    let mut fitting = HEIGHTS.into_iter().filter(|height| 2 * height + digits + 3 <= style.width);
    let rows = fitting
        .find_map(|height| numbered(analysis, height, digits))
        .unwrap_or_else(|| dotted(analysis));
    let edge = |text: &str| style.paint(Tone::Faint, text);
    let rule = "─".repeat(rows[0].len() + 2);
    let inner = |row: &Vec<char>| {
        format!("{} {} {}", edge("│"), style.paint(Tone::Mark, &String::from_iter(row)), edge("│"))
    };
    [edge(&format!("╭{rule}╮"))]
        .into_iter()
        .chain(rows.iter().map(inner))
        .chain([edge(&format!("╰{rule}╯"))])
        .collect()
}

/// Each cluster's line and character when the longer side of the occupied area is `height` lines,
/// and a blank canvas that holds them all.
fn project(analysis: &Analysis, height: usize, digits: usize) -> (Vec<[usize; 2]>, Vec<Vec<char>>) {
    let cells = &analysis.map.cells;
    let along = |axis: usize| cells.iter().map(move |cell| cell[axis]);
    let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let extent = [0, 1].map(|axis| along(axis).max().unwrap_or(0) - first[axis]);
    let scale = (height - 1) as f64 / extent[0].max(extent[1]).max(1) as f64;
    let place = |offset: [usize; 2]| {
        [0, 1].map(|axis| (offset[axis] as f64 * scale * (axis + 1) as f64).round() as usize)
    };
    let [lines, characters] = place(extent);
    let places = cells.iter().map(|cell| place([cell[0] - first[0], cell[1] - first[1]])).collect();
    (places, vec![vec![' '; characters + digits]; lines + 1])
}

/// The clusters' numbers, unless two would touch.
fn numbered(analysis: &Analysis, height: usize, digits: usize) -> Option<Vec<Vec<char>>> {
    let (places, mut canvas) = project(analysis, height, digits);
    for (cluster, [line, start]) in places.into_iter().enumerate() {
        let (number, line) = (cluster.to_string(), &mut canvas[line]);
        let around = start.saturating_sub(1)..line.len().min(start + number.len() + 1);
        if line[around].iter().any(|&letter| letter != ' ') {
            return None;
        }
        line[start..].iter_mut().zip(number.chars()).for_each(|(place, digit)| *place = digit);
    }
    Some(canvas)
}

/// Dots that grow with the rows in the clusters beneath them.
fn dotted(analysis: &Analysis) -> Vec<Vec<char>> {
    let (places, mut canvas) = project(analysis, DOTTED_HEIGHT, 1);
    let mut shares = vec![vec![0.0; canvas[0].len()]; canvas.len()];
    for ([line, at], cluster) in places.iter().zip(&analysis.clusters) {
        shares[*line][*at] += cluster.share;
    }
    let most = shares.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    for [line, at] in places {
        canvas[line][at] = ['·', '•', '●'][((3.0 * shares[line][at] / most) as usize).min(2)];
    }
    canvas
}
