//! The drawings and the report, without a browser.

use centromap::analysis::{Analysis, analyze};
use centromap::options::Options;
use centromap::table::{Column, Table};
use centromap_report::{Source, visual};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::{Document, Node};

/// Tight groups of the given sizes, with a first column of the given name.
fn groups(column: &str, sizes: &[usize]) -> Analysis {
    let rows = || {
        sizes.iter().enumerate().flat_map(|(group, &size)| (0..size).map(move |row| (group, row)))
    };
    let along = |place: fn(usize) -> usize, step: f64| -> Vec<f64> {
        rows()
            .map(|(group, row)| 50.0 * place(group) as f64 + (row as f64 * step).fract())
            .collect()
    };
    let columns = vec![
        Column::numbers(column, along(|group| group % 3, 0.618)),
        Column::numbers("y", along(|group| group / 3, 0.377)),
    ];
    let options = Options { k: Some(sizes.len().into()), ..Options::default() };
    analyze(&Table::new(columns).unwrap(), &options, None, &()).unwrap().analysis
}

fn figure(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

#[test]
fn marks_sit_in_square_cells_with_areas_true_to_size() {
    let analysis = groups("x", &[39, 53, 400, 7, 120]);
    let svg = visual::map_svg(&analysis, &Source::default());
    let document = Document::parse(&svg).unwrap();
    let of_class =
        |class| document.descendants().filter(move |node| node.attribute("class") == Some(class));
    let origin = of_class("cells").next().unwrap().attribute("d").unwrap();
    let origin: Vec<f64> =
        origin[1..].split([' ', 'v']).take(2).map(|at| at.parse().unwrap()).collect();

    let area_of_a_row: Vec<f64> = (of_class("mark").zip(&analysis.clusters))
        .map(|(mark, cluster)| {
            let [square, circle] = ["rect", "circle"]
                .map(|tag| mark.children().find(|node| node.has_tag_name(tag)).unwrap());
            let side = figure(square, "width");
            assert_eq!(figure(square, "height"), side);
            let cell = [("cy", origin[1]), ("cx", origin[0])]
                .map(|(centre, edge)| ((figure(circle, centre) - edge) / side) as usize);
            assert_eq!(cell, cluster.cell);
            figure(circle, "r").powi(2) / cluster.size as f64
        })
        .collect();
    assert_eq!(area_of_a_row.len(), 5);
    assert!(area_of_a_row.iter().all(|area| (area / area_of_a_row[0] - 1.0).abs() < 0.01));
}

#[test]
fn any_column_name_gives_well_formed_svg() {
    let analysis = groups("</text><b a='&\u{1}\u{ffff}", &[20, 30]);
    let svg = visual::map_svg(&analysis, &Source::named("\u{8}<i>.csv"));
    let document = Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("b") && !node.has_tag_name("i")));
    assert!(document.descendants().filter_map(|node| node.text()).any(|text| text.contains("<b")));
}

#[test]
fn the_png_draws_text_with_its_own_font() {
    let image =
        Pixmap::decode_png(&visual::map_png(&groups("x", &[30]), &Source::default())).unwrap();
    let title_band = &image.pixels()[..100 * image.width() as usize];
    assert!(title_band.iter().filter(|pixel| pixel.red() < 60).count() > 1000);
}

#[test]
fn the_report_does_not_grow_with_the_rows() {
    let bytes = |rows| visual::report_html(&groups("x", &[rows; 4]), &Source::default()).len();
    assert!(bytes(5000) < bytes(50) * 101 / 100);
}

#[test]
fn the_command_is_quoted_for_the_shell() {
    let source =
        Source { name: "-my table.csv".into(), arguments: vec!["--sheet".into(), "$Q1".into()] };
    assert_eq!(
        source.command(&groups("x", &[5, 5])),
        "centromap fit './-my table.csv' -k 2 --sheet '$Q1' --out results"
    );
}
