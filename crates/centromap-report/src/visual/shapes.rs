//! Plane geometry for drawings. The y axis points down.

/// Rounds a coordinate to the hundredth, so that it prints short.
pub fn tidy(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// A place in a drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x: tidy(x), y: tidy(y) }
    }

    pub fn distance(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }

    /// The point `length` from here, on the way to `target`.
    pub fn towards(self, target: Self, length: f64) -> Self {
        let share = length / self.distance(target).max(f64::EPSILON);
        Self::new(self.x + (target.x - self.x) * share, self.y + (target.y - self.y) * share)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left: tidy(left), top: tidy(top), width: tidy(width), height: tidy(height) }
    }

    pub fn around(centre: Point, width: f64, height: f64) -> Self {
        Self::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    pub fn right(&self) -> f64 {
        tidy(self.left + self.width)
    }

    pub fn bottom(&self) -> f64 {
        tidy(self.top + self.height)
    }

    pub fn centre(&self) -> Point {
        Point::new(self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self::around(self.centre(), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    /// The rectangle's point that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        Point {
            x: point.x.clamp(self.left, self.left + self.width),
            y: point.y.clamp(self.top, self.top + self.height),
        }
    }

    pub fn distance(&self, point: Point) -> f64 {
        self.nearest(point).distance(point)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.left + other.width
            && other.left < self.left + self.width
            && self.top < other.top + other.height
            && other.top < self.top + self.height
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }
}

/// A straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    /// As SVG path data.
    pub fn path(&self) -> String {
        format!("M{} {}L{} {}", self.from.x, self.from.y, self.to.x, self.to.y)
    }

    /// Whether each segment has the other's ends on its two sides.
    pub fn meets(&self, other: &Self) -> bool {
        let parts = |line: &Self, ends: &Self| {
            let side = |end: Point| {
                (line.to.x - line.from.x) * (end.y - line.from.y)
                    - (line.to.y - line.from.y) * (end.x - line.from.x)
            };
            side(ends.from) * side(ends.to) < 0.0
        };
        parts(self, other) && parts(other, self)
    }

    /// Clips the segment to the rectangle's two bands, and sees whether any of it is left.
    pub fn crosses(&self, rect: &Rect) -> bool {
        let bands = [
            (self.from.x, self.to.x, rect.left, rect.width),
            (self.from.y, self.to.y, rect.top, rect.height),
        ];
        let (enters, leaves) = bands.iter().fold((0.0_f64, 1.0_f64), |(enters, leaves), band| {
            let &(from, to, start, length) = band;
            let [near, far] = [start, start + length].map(|edge| (edge - from) / (to - from));
            (enters.max(near.min(far)), leaves.min(near.max(far)))
        });
        enters < leaves
    }
}
