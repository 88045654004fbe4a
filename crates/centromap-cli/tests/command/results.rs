//! The JSON and the saved files.

use serde_json::json;

use crate::support::{Folder, shoppers};

const WORKED_EXAMPLE: &str =
    "id,x,y\nA1,3,8\nA2,9,4\nA3,4,9\nA4,2,2\nA5,10,5\nA6,2,4\nA7,6,8\nA8,4,3\nA9,4,7\n";

#[test]
fn the_worked_example_gives_its_three_clusters() {
    let folder = Folder::with(WORKED_EXAMPLE);
    let result = folder.json("fit table.csv -k 3 --scale none --out run");
    assert!((result["sse"].as_f64().unwrap() - 12.41667).abs() < 5e-6, "{}", result["sse"]);
    let labels = folder.read("run/labels.csv");
    let mut groups = vec![String::new(); 3];
    for line in labels.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        groups[cells[1].parse::<usize>().unwrap()] += cells[0];
    }
    let first = groups.iter().position(|group| group.starts_with("A1")).unwrap();
    assert_eq!(result["clusters"][first]["centroid"], json!({"x": 4.25, "y": 8.0}));
    groups.sort();
    assert_eq!(groups, ["A1A3A7A9", "A2A5", "A4A6A8"]);
}

#[test]
fn the_json_has_the_promised_keys() {
    let result = Folder::with(&shoppers(90))
        .json("fit table.csv --class plan --weights info-gain --grid 8x12");
    let promised = json!({"rows": 90, "k": 3, "converged": true, "features": ["income", "visits"]});
    for (key, value) in promised.as_object().unwrap() {
        assert_eq!(&result[key], value, "{key}");
    }
    assert_eq!(
        (&result["map"]["method"], &result["map"]["grid"]),
        (&json!("distances"), &json!([8, 12]))
    );
    let numbers = "/sse /weighted_sse /weights/income /map/dbm2 /map/stress /map/neighbours_kept /classes/accuracy \
                   /classes/matched /classes/precision /classes/recall /classes/f_measure /classes/adjusted_rand \
                   /clusters/2/id /clusters/2/size /clusters/2/centroid/visits /clusters/2/cell/1";
    for path in numbers.split_whitespace() {
        assert!(result.pointer(path).is_some_and(|value| value.is_number()), "{path}");
    }
    assert!(result["warnings"].is_array() && result["structure"].is_string());
}

#[test]
fn a_name_edited_in_the_model_survives_a_refit() {
    let folder = Folder::with(&shoppers(90));
    let first = folder.json("fit table.csv -k 3 --out run");
    for name in ["report.html", "map.svg", "map.png", "labels.csv"] {
        assert!(folder.path("run").join(name).metadata().unwrap().len() > 0, "{name}");
    }
    let edited = folder
        .read("run/model.json")
        .replace(first["clusters"][1]["name"].as_str().unwrap(), "regulars");
    std::fs::write(folder.path("edited.json"), edited).unwrap();
    let again = folder.json("fit table.csv --like edited.json --seed 5");
    assert_eq!(again["clusters"][1]["name"], "regulars");
    assert_eq!(again["map"]["cells"], first["map"]["cells"]);
}

#[test]
fn map_takes_centroids_or_labels() {
    let corners = Folder::with("x,y\n0,0\n3,0\n0,4\n3,4\n").json("map table.csv");
    assert!(corners["k"] == 4 && corners["map"]["stress"].as_f64().unwrap() < 1e-6);
    let folder = Folder::with(&shoppers(90));
    folder.text("fit table.csv -k 2 --out run");
    let model = folder.read("run/model.json");
    let plans = folder.json("map table.csv --labels plan --out run");
    assert_eq!(
        (&plans["clusters"][1]["name"], &plans["clusters"][1]["size"]),
        (&json!("gold"), &json!(30))
    );
    assert!(folder.path("run/map.svg").exists() && !folder.path("run/model.json").exists());
    assert_eq!(folder.read("run/model.json.old"), model);
}

#[test]
fn a_column_with_a_comma_in_its_name_can_be_named() {
    let folder = Folder::with("\"size,cm\",size,cm\n1.5,2.5,1.5\n2.5,9.5,7.5\n8.5,1.5,3.5\n");
    assert_eq!(
        folder.json("fit table.csv -k 2 --use size,cm,size")["features"],
        json!(["size,cm", "size"])
    );
}

#[test]
fn standard_input_gives_the_result_of_the_file() {
    let folder = Folder::with(&shoppers(60));
    let file = std::fs::File::open(folder.path("table.csv")).unwrap();
    let piped = folder.command("fit - -k 3 --json").stdin(file).output().unwrap();
    let piped: serde_json::Value = serde_json::from_slice(&piped.stdout).unwrap();
    assert_eq!(piped["clusters"], folder.json("fit table.csv -k 3")["clusters"]);
}

#[test]
fn completions_know_the_options() {
    let script = Folder::with("").text("completions bash");
    assert!(script.contains("--like") && script.contains("info-gain"));
}
