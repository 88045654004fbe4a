//! Cluster colours that stay apart under colour blindness.

use std::fmt;

use askama::filters::Safe;
use centromap::layout::Cell;

/// An sRGB colour. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

/// Ordered so that the first few differ most. The test below holds them apart.
const PALETTE: [u32; 12] = [
    0x447bca, 0xf3af3f, 0x2db3b2, 0xdc5716, 0x9acfff, 0x6e408c, 0xe97d7a, 0x2d6d5e, 0xe9dc7a,
    0x9b8de3, 0x875521, 0xb8c5c1,
];

/// The map's corners, for more clusters than the palette holds: blue to amber across, light to dark
/// downwards. Red-green colour blindness keeps both directions.
const CORNERS: [[u32; 2]; 2] = [[0x86d8e0, 0xf9cb52], [0x3450b4, 0xc9432a]];

impl Colour {
    /// The text colour that reads best on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.linear();
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        Self(if luminance > 0.235 { 0x14181f } else { 0xffffff })
    }

    /// A cluster's number on this colour, as HTML.
    pub fn chip(self, cluster: usize) -> Safe<String> {
        let style = format!("background:{self};color:{}", self.ink());
        Safe(format!(r#"<span class="chip" style="{style}">{cluster}</span>"#))
    }

    fn channels(self) -> [f64; 3] {
        [16, 8, 0].map(|shift| f64::from(self.0 >> shift & 0xff))
    }

    fn linear(self) -> [f64; 3] {
        self.channels().map(|channel| match channel / 255.0 {
            dark if dark <= 0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    }

    fn towards(self, other: Self, share: f64) -> Self {
        let pairs = self.channels().into_iter().zip(other.channels());
        Self(
            pairs.fold(0, |rgb, (from, to)| rgb << 8 | (from + (to - from) * share).round() as u32),
        )
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

/// The palette's colour for a cluster. It repeats after twelve.
pub fn numbered(cluster: usize) -> Colour {
    Colour(PALETTE[cluster % PALETTE.len()])
}

/// Each cluster's colour. No eye tells many more than twelve apart, so beyond that the colour follows
/// the place on the map, and similar clusters get similar colours.
pub fn of_clusters(cells: &[Cell]) -> Vec<Colour> {
    if cells.len() <= PALETTE.len() {
        return (0..cells.len()).map(numbered).collect();
    }
    let extents = [0, 1].map(|axis| {
        let along = cells.iter().map(|cell| cell[axis]);
        (along.clone().min().unwrap_or(0), along.max().unwrap_or(0))
    });
    let blend = |cell: &Cell| {
        let [down, across] = [0, 1].map(|axis| {
            let (first, last) = extents[axis];
            (cell[axis] - first) as f64 / (last - first).max(1) as f64
        });
        let [top, bottom] =
            CORNERS.map(|[left, right]| Colour(left).towards(Colour(right), across));
        top.towards(bottom, down)
    };
    cells.iter().map(blend).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Transform = [[f64; 3]; 3];

    /// Full vision, then protanopia, deuteranopia and tritanopia (Machado, Oliveira, Fernandes 2009).
    const VISIONS: [Transform; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    const TO_CONES: Transform =
        [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]];
    const TO_OKLAB: Transform =
        [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]];

    fn apply(transform: Transform, colour: [f64; 3]) -> [f64; 3] {
        transform.map(|row| row.iter().zip(colour).map(|(a, b)| a * b).sum())
    }

    #[test]
    fn the_palette_stays_apart_under_colour_blindness() {
        for vision in VISIONS {
            let seen = PALETTE.map(|rgb| {
                let linear = apply(vision, Colour(rgb).linear()).map(|c| c.clamp(0.0, 1.0));
                apply(TO_OKLAB, apply(TO_CONES, linear).map(f64::cbrt))
            });
            for (later, earlier) in (0..seen.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let gap = centromap::Distance::Euclidean.between(&seen[later], &seen[earlier]);
                let least = if later < 6 { 0.12 } else { 0.075 };
                assert!(gap > least, "colours {earlier} and {later} are {gap} apart");
            }
        }
    }
}
