use centromap::compare::{Comparison, PAPER_DISTANCES, Plan, compare};
use centromap::layout::Method;
use centromap::options::Options;
use centromap::table::{Column, Table};
use centromap::weights::Weighting;
use centromap::{Distance, Error};

use crate::{assert_close, grouped_table, with_k};

fn quick() -> Options {
    Options { generations: Some(10), ..Options::default() }
}

fn run(tables: &[Table], options: &Options, methods: &[Method], runs: usize) -> Comparison {
    compare(tables, options, &Plan { methods: methods.to_vec(), runs }, &()).unwrap()
}

#[test]
fn every_method_runs_and_those_with_one_weighting_share_their_clusters() {
    let found = run(&[grouped_table("four", 80, 4)], &quick(), &Plan::default().methods, 1);
    let dataset = &found.datasets[0];
    assert_eq!((dataset.k, dataset.methods.len(), dataset.clusterings().len()), (4, 11, 5));
    assert_eq!(dataset.features, ["a", "b", "c", "d"]);
    for (method, result) in &dataset.methods {
        assert!(result.sse_by_distance.keys().eq(&PAPER_DISTANCES));
        assert_eq!(result.sse, result.sse_by_distance[&Distance::Euclidean]);
        assert_eq!(result.map.sizes.iter().sum::<usize>(), 80);
        match result.weighted_sse {
            Some(weighted) => {
                assert!(weighted < result.sse && method.weighting() != Weighting::None)
            }
            None => assert_eq!(result.classes, dataset.methods[&Method::Ks].classes),
        }
    }
}

#[test]
fn each_figure_is_the_mean_of_the_single_seeds() {
    let tables = [grouped_table("five", 100, 5)];
    let figures = |seed, runs| {
        let found = run(&tables, &Options { seed, ..quick() }, &[Method::Wmi], runs);
        let result = &found.datasets[0].methods[0];
        [
            result.sse,
            result.weighted_sse.unwrap(),
            result.dbm2.unwrap(),
            result.classes.unwrap().recall,
        ]
    };
    let (first, second, both) = (figures(7, 1), figures(8, 1), figures(7, 2));
    assert_ne!(first, second);
    (0..4).for_each(|at| assert_close(both[at], first[at].midpoint(second[at])));
}

#[test]
fn compatibility_rescales_dbm2_among_the_methods_run_on_three_classes_or_more() {
    let tables = [2, 4, 6].map(|groups| grouped_table("", 90, groups));
    let methods = [Method::Kp, Method::B2fm, Method::Wmc];
    let found = run(&tables, &quick(), &methods, 1);
    for method in methods {
        let points = found.datasets[1..].iter().map(|dataset| {
            let mut all = methods.map(|method| dataset.methods[&method].dbm2.unwrap());
            all.sort_by(f64::total_cmp);
            100.0 * (all[2] - dataset.methods[&method].dbm2.unwrap()) / (all[2] - all[0])
        });
        assert_close(found.compatibility[&method], points.sum::<f64>() / 2.0);
    }
    let accuracies =
        found.datasets.iter().map(|dataset| dataset.methods[0].classes.unwrap().accuracy);
    assert_close(found.mean_classes[&Weighting::None].accuracy, accuracies.sum::<f64>() / 3.0);
    assert!(run(&tables[..1], &quick(), &methods, 1).compatibility.is_empty());
}

#[test]
fn the_known_classes_never_reach_the_weights() {
    let table = grouped_table("", 90, 3);
    let blind = Options { ignore: vec!["class".into()], ..with_k(3) };
    let [with, without] = [with_k(3), blind].map(|options| {
        run(std::slice::from_ref(&table), &options, &[Method::Wmr], 1).datasets[0].methods[0]
            .clone()
    });
    assert!(with.classes.is_some() && without.classes.is_none());
    assert_eq!((with.weighted_sse, with.map), (without.weighted_sse, without.map));
}

#[test]
fn weights_combine_with_any_map_and_threads_change_nothing() {
    let tables = [grouped_table("", 60, 3)];
    let on = |threads| {
        let options =
            Options { weights: Some(Weighting::InfoGain), threads: Some(threads), ..quick() };
        run(&tables, &options, &[Method::Kq, Method::Wmi, Method::Wmc], 3)
    };
    let found = on(1);
    let methods = &found.datasets[0].methods;
    assert_eq!(methods[0].weighted_sse, methods[1].weighted_sse);
    assert_eq!(methods[2].weighting, Weighting::Correlation);
    assert_eq!(found, on(3));
}

#[test]
fn a_weighting_that_cannot_cluster_is_reported_and_the_rest_go_on() {
    let side = Column::numbers("side", (0..60).map(|row| f64::from(row % 2) + 0.5).collect());
    let depth = Column::numbers("depth", (0..60).map(|row| f64::from(row / 2) / 1e4).collect());
    let options = Options { scale: Some(centromap::prepare::Scale::None), ..with_k(3) };
    let found =
        run(&[Table::new(vec![side, depth]).unwrap()], &options, &[Method::Kp, Method::Wmc], 1);
    assert!(found.datasets[0].methods.keys().eq(&[Method::Kp]));
    assert!(found.datasets[0].warnings[0].contains("correlation weights"));
}

#[test]
fn a_refusal_names_the_dataset() {
    let tables =
        [grouped_table("first", 30, 3), grouped_table("second", 30, 3).with_default_class(None)];
    let refusal = compare(&tables, &quick(), &Plan::default(), &()).unwrap_err().to_string();
    assert!(refusal.starts_with("second: ") && refusal.contains("--class"), "{refusal}");
    let no_runs = Plan { runs: 0, ..Plan::default() };
    assert!(matches!(compare(&tables, &quick(), &no_runs, &()), Err(Error::Usage(_))));
}
