//! Public datasets with known answers.

use serde_json::Value;

use crate::support::fit_dataset;

fn json(name: &str, arguments: &str) -> Option<Value> {
    Some(serde_json::from_str(&fit_dataset(name, &format!("{arguments} --json"))?).unwrap())
}

#[test]
fn every_uci_file_runs_with_its_class_count() {
    let files = [
        ("arrhythmia", 452, 13),
        ("breast-w", 699, 2),
        ("column_3C_weka", 310, 3),
        ("diabetes", 768, 2),
        ("ecoli", 336, 8),
        ("glass", 214, 6),
        ("heart-statlog", 270, 2),
        ("ionosphere", 351, 2),
        ("iris", 150, 3),
        ("optdigits", 5620, 10),
        ("page-blocks", 5473, 5),
        ("vowel", 990, 11),
        ("waveform-5000", 5000, 3),
        ("wine", 178, 3),
        ("yeast", 1484, 10),
    ];
    for (name, rows, k) in files {
        let Some(result) = json(&format!("uci/{name}.arff"), &format!("-k {k}")) else { return };
        let sizes: Vec<u64> = result["clusters"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["size"].as_u64().unwrap())
            .collect();
        assert_eq!((sizes.len(), sizes.iter().sum::<u64>()), (k, rows), "{name}");
        assert!(
            !sizes.contains(&0) && result["classes"]["names"].as_array().unwrap().len() == k,
            "{name}"
        );
    }
}

#[test]
fn unscaled_iris_has_its_known_sse() {
    let Some(result) = json("uci/iris.arff", "-k 3 --scale none") else { return };
    assert!((result["sse"].as_f64().unwrap() - 78.94).abs() < 0.005, "{}", result["sse"]);
}

#[test]
fn the_benchmarks_give_their_true_k() {
    for (name, range, k) in [("s1", "", 15), ("unbalance", "", 8), ("a2", "-k 2..50", 35)] {
        let Some(result) = json(&format!("benchmarks/{name}.csv"), &format!("--use x,y {range}"))
        else {
            return;
        };
        assert_eq!((&result["k"], &result["structure"]), (&k.into(), &"clear".into()), "{name}");
    }
}

#[test]
fn the_summary_tells_the_penguins_apart() {
    let Some(summary) = fit_dataset("everyday/penguins_raw.csv", "-k 3") else { return };
    for words in
        ["Species = Adelie", "Species = Chinstrap", "Species = Gentoo", "high Flipper Length"]
    {
        assert!(summary.contains(words), "{words} is not in\n{summary}");
    }
}
