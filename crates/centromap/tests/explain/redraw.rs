use centromap::analysis::{Outcome, analyze};
use centromap::options::Options;
use serde_json::{Value, from_value, json, to_value};

use crate::made_up::{outcome, table, uniform};

fn options(json: Value) -> Options {
    from_value(json).unwrap()
}

#[test]
fn a_redrawn_map_is_that_of_a_whole_run() {
    let table = table(&uniform(120, 3, 1));
    let whole = |one: Outcome| (to_value(one.analysis).unwrap(), one.model, one.labels);
    for (before, after) in [
        (json!({}), json!({"grid": [5, 9], "method": "neighbours"})),
        (json!({"k": 24, "method": "kp"}), json!({"k": 24, "grid": [6, 6]})),
        (json!({"k": 4, "weights": "info-gain"}), json!({"k": 4, "method": "wmi"})),
    ] {
        let (before, after) = (outcome(&table, &options(before)), options(after));
        let redrawn = before.redraw(&after, &()).unwrap().unwrap();
        assert_eq!(whole(redrawn), whole(outcome(&table, &after)));
    }
}

#[test]
fn what_could_change_the_clusters_or_needs_the_rows_is_not_redrawn() {
    let table = table(&uniform(120, 3, 1));
    let before = outcome(&table, &Options::default());
    for after in [
        json!({"seed": 1}),
        json!({"grid": [2, 2]}),
        json!({"method": "wmc"}),
        json!({"method": "kp"}),
    ] {
        assert!(before.redraw(&options(after), &()).unwrap().is_none());
    }
    let like = analyze(&table, &Options::default(), before.model.as_ref(), &()).unwrap();
    assert!(like.redraw(&Options::default(), &()).unwrap().is_none());
}
