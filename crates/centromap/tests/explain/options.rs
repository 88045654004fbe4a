use centromap::Error;
use centromap::explain::words::{listed, number, percent};
use centromap::options::{ClusterCount, Options};
use serde_json::{from_value, json, to_value};

#[test]
fn k_is_a_number_or_a_range() {
    assert_eq!("6".parse(), Ok(ClusterCount::Exactly(6)));
    assert_eq!("2..40".parse(), Ok(ClusterCount::Between(2, 40)));
    for wrong in ["0", "-1", "1.5", "1..5", "9..3", "2..", "2..5000", "many"] {
        assert!(matches!(wrong.parse::<ClusterCount>(), Err(Error::Usage(_))), "{wrong}");
    }
}

#[test]
fn options_go_through_json_and_become_arguments() {
    let options: Options =
        from_value(json!({"k": "2..9", "use": ["x", "y"], "weights": "info-gain", "seed": 3}))
            .unwrap();
    assert_eq!(from_value::<Options>(to_value(&options).unwrap()).unwrap(), options);
    assert_eq!(options.to_arguments().join(" "), "-k 2..9 --use x,y --weights info-gain --seed 3");
    assert!(from_value::<Options>(json!({"clusters": 3})).is_err());
}

#[test]
fn options_that_cannot_work_are_refused_before_any_data() {
    for wrong in [
        json!({"k": 5, "grid": [2, 2]}),
        json!({"k": 10_001}),
        json!({"method": "wmc", "weights": "none"}),
    ] {
        assert!(matches!(from_value::<Options>(wrong).unwrap().check(), Err(Error::Usage(_))));
    }
}

#[test]
fn figures_read_well() {
    let numbers = [0.0, 0.031_24, -41.84, 999.7, -123_456.7, 2.5e-9];
    assert_eq!(numbers.map(number), ["0", "0.0312", "-41.8", "1,000", "-123,457", "2.50e-9"]);
    assert_eq!([0.0, 0.001, 0.456, 0.999, 1.0].map(percent), ["0%", "<1%", "46%", ">99%", "100%"]);
    assert_eq!(listed(&["a", "b", "c", "d"], 2), "a, b and 2 more");
}
