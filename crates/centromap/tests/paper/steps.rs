use centromap::ndarray::Array2;
use centromap::options::Options;
use centromap::steps::{Steps, steps};
use centromap::table::{Column, Table};
use centromap::{Distance, Effort, KMeans, Points, Result};

use crate::{assert_close, grouped, text, with_k};

fn worked_example() -> Table<'static> {
    Table::new(vec![
        text("point", (1..=9).map(|number| format!("A{number}"))),
        Column::numbers("x", vec![3.0, 9.0, 4.0, 2.0, 10.0, 2.0, 6.0, 4.0, 4.0]),
        Column::numbers("y", vec![8.0, 4.0, 9.0, 2.0, 5.0, 4.0, 8.0, 3.0, 7.0]),
    ])
    .unwrap()
}

fn from(table: &Table, options: &Options, start: &[&str]) -> Result<Steps> {
    steps(table, options, &start.iter().map(|&name| name.into()).collect::<Vec<_>>(), &())
}

#[test]
fn the_worked_example_ends_as_the_textbook_does() {
    let run = from(&worked_example(), &Options::default(), &["A1", "A4", "A2"]).unwrap();
    assert_eq!((run.rounds.len(), run.converged, &run.start[..]), (2, true, &[0, 3, 1][..]));
    assert_eq!(run.rounds[0].distances[4], [58f64.sqrt(), 73f64.sqrt(), 2f64.sqrt()]);
    assert_eq!(run.rounds[1].labels, [0, 2, 0, 1, 2, 1, 0, 1, 0]);
    assert_eq!(run.rounds[1].centroids, [[4.25, 8.0], [8.0 / 3.0, 3.0], [9.5, 4.5]]);
    assert_close(run.sse, 149.0 / 12.0);
}

#[test]
fn the_rounds_end_where_plain_k_means_does() {
    let (values, _) = grouped(150, 3, 2);
    let table = Table::from_matrix(values.view()).unwrap();
    for (seed, distance) in
        (0..6).zip([Distance::Euclidean, Distance::Manhattan, Distance::Cosine].repeat(2))
    {
        let run =
            from(&table, &Options { seed, distance: Some(distance), ..with_k(6) }, &[]).unwrap();
        let kmeans = KMeans { seed, distance, effort: Effort::Plain, ..KMeans::new(6) };
        let fitted = kmeans.fit(&Points::new(values.view()).unwrap()).unwrap();
        assert_eq!(run.rounds.last().unwrap().labels, fitted.labels);
        assert_close(run.sse, fitted.sse);
        for (before, after) in run.rounds.iter().zip(&run.rounds[1..]) {
            assert_eq!(before.new_centroids, after.centroids);
            let moved = (0..150).filter(|&row| before.labels[row] != after.labels[row]);
            assert_eq!(after.moved, moved.collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_cluster_that_loses_its_members_is_refilled() {
    // The second cluster starts with 1 and 10, and then loses one to each side.
    let values = [0.0, 1.0, 10.0, 11.0, 11.0, 11.0, 20.0].map(|value| [value]);
    let table = Table::from_matrix(Array2::from(values.to_vec())).unwrap();
    let run = from(&table, &Options::default(), &["1", "2", "7"]).unwrap();
    assert!(run.rounds.iter().any(|round| round.members(1).count() == 0));
    let last = run.rounds.last().unwrap();
    assert!(run.converged && (0..3).all(|cluster| last.members(cluster).count() > 0));
}

#[test]
fn a_bad_start_is_refused_by_name() {
    let refusal =
        |options, start| from(&worked_example(), &options, start).unwrap_err().to_string();
    assert!(refusal(with_k(2), &["A1", "B7"]).contains("no row \"B7\""));
    assert!(refusal(with_k(2), &["A1", "A1"]).contains("the same point"));
    assert!(refusal(with_k(3), &["A1", "A2"]).contains("needs 3 rows"));
    assert!(refusal(with_k(10), &[]).contains("10 clusters from 9"));
    assert!(refusal(Options::default(), &[]).contains("-k"));
}

#[test]
fn a_table_too_large_to_show_is_refused() {
    let table = Table::from_matrix(grouped(20_000, 1, 2).0).unwrap();
    assert!(from(&table, &with_k(6), &[]).unwrap_err().to_string().contains("rows × k"));
}
