//! SVG to PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::font;

/// Pixels for each unit of the drawing: a map prints 15 cm wide at 300 dpi.
const ZOOM: f32 = 2.0;

/// Draws one of this crate's own SVG documents.
pub fn rasterise(svg: &str) -> Vec<u8> {
    // The system's fonts are slow to list, so they serve only for scripts that Inter lacks.
    let needs_system_fonts = !font::covers(svg);
    let fonts = FontdbResolver::new(move || {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_source(fontdb::Source::Binary(std::sync::Arc::new(font::INTER)));
        if needs_system_fonts {
            fonts.load_system_fonts();
        }
        fonts
    });
    let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).expect("the drawing is SVG");
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| side * ZOOM);
    let mut image = Pixmap::new(width as u32, height as u32).expect("the drawing has an area");
    resvg::render(&tree, Transform::from_scale(ZOOM, ZOOM), &mut image.as_mut());
    image.encode_png().expect("writing to memory cannot fail")
}
