use centromap::Distance;
use centromap::layout::{Cell, Earlier, Method, Placement, Request};
use ndarray::{Array2, array};
use strum::VariantArray;

use crate::reference::Scorer;
use crate::{by, grid, map, scattered};

fn review(centroids: &Array2<f64>, cells: &[Cell]) -> Placement {
    let cells: Vec<_> = cells.iter().copied().map(Some).collect();
    map(Request { earlier: Some(Earlier::Keep(&cells)), ..Request::new(centroids.view()) })
}

#[test]
fn scores_follow_their_definitions() {
    for (seed, &distance) in (0..).zip(Distance::VARIANTS) {
        let centroids = scattered(5 + 7 * seed as usize, 4, seed) * 30.0;
        let found = map(Request { distance, grid: grid(6, 7), ..by(Method::Kp, &centroids) });
        let (scorer, cells) = (Scorer::new(&centroids, distance), &found.cells);
        assert!((found.stress.unwrap() - scorer.stress(cells)).abs() < 1e-12);
        assert!((found.dbm2.unwrap() / scorer.dbm2(cells) - 1.0).abs() < 1e-9);
        assert!(
            (found.neighbours_kept.unwrap() + scorer.neighbours_lost(cells) - 1.0).abs() < 1e-12
        );
    }
}

#[test]
fn the_papers_illustration_has_its_dbm2() {
    let centroids = array![[0.2, 0.3, 0.1], [0.3, 0.4, 0.2], [0.5, 0.6, 0.4], [0.9, 0.9, 0.8]];
    let found = review(&centroids, &[[0, 0], [0, 3], [2, 2], [5, 5]]);
    assert!((found.dbm2.unwrap() - 11.675).abs() < 5e-4);
}

#[test]
fn a_misplaced_cluster_is_named() {
    // Twelve points in a line, 10 apart. The first is drawn beyond the last.
    let line = Array2::from_shape_fn((12, 1), |(at, _)| 10.0 * at as f64);
    let cells: Vec<Cell> = (0..12).map(|at| [0, if at == 0 { 12 } else { at }]).collect();
    let found = review(&line, &cells);

    assert_eq!((found.too_close[0].clusters, found.too_close[0].distance), ([0, 11], 110.0));
    assert_eq!(found.too_far[0].clusters, [0, 1]);
    assert!((found.too_far[0].drawn - 11.0 * found.cell_distance.unwrap()).abs() < 1e-9);
    assert!(found.too_close.iter().chain(&found.too_far).all(|pair| pair.clusters[0] == 0));

    let shares: Vec<f64> = found.clusters.iter().map(|cluster| cluster.error_share).collect();
    assert!(shares[0] > 0.4 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    let nearest =
        |at: usize| found.clusters[at].nearest.iter().map(|near| (near.cluster, near.kept));
    assert!(nearest(0).eq([1, 2, 3, 4, 5].map(|cluster| (cluster, false))));
    assert!(nearest(6).all(|(_, kept)| kept));
}

#[test]
fn a_map_survives_json() {
    let found = map(by(Method::Kp, &scattered(15, 8, 9)));
    let text = serde_json::to_string(&found).unwrap();
    assert!(text.starts_with(r#"{"method":"kp","grid":[20,20],"#));
    assert_eq!(serde_json::from_str::<Placement>(&text).unwrap(), found);
}
