use crate::{assert_mentions, read, refusal, shown};

fn arff(attributes: &[&str], data: &str) -> String {
    let declared: String =
        attributes.iter().map(|attribute| format!("@attribute {attribute}\n")).collect();
    format!("@relation test\n{declared}@data\n{data}")
}

#[test]
fn only_a_bare_question_mark_is_missing() {
    let table = read(arff(&["a {'?', b}", "s string"], "'?','?'\n?,?\n"));
    assert_eq!(shown(&table), "a s / '?' '?' / _ _");
}

#[test]
fn a_sparse_row_omits_zero_or_the_first_value() {
    let table = read(arff(&["x real", "a {p, q}", "y real"], "{2 5}\n{0 1, 1 q}\n{}\n"));
    assert_eq!(shown(&table), "x a y / 0 'p' 5 / 1 'q' 0 / 0 'p' 0");
}

#[test]
fn marks_dates_and_ranges_load_unchanged() {
    let attributes =
        ["'the day' DATE \"yyyy-MM-dd HH:mm\"", "n integer [1,10]", "c {Iris setosa, it\\'s}"];
    let file = arff(&attributes, "% a comment\n\"2024-01-31 08:00\", 1.7, Iris setosa % another\n");
    assert_eq!(
        shown(&read(format!("\u{feff}{file}"))),
        "the day n c / '2024-01-31 08:00' 1.7 'Iris setosa'"
    );
}

#[test]
fn values_end_where_weka_ends_them() {
    let attributes = ["a {p, q}", "s string", "x real"];
    for row in ["p\t'a, b'\t1", "p 'a, b' 1 % c, d", "p\t'a, b',1%c", "{1 'a, b' 2 1}, {1}"] {
        assert_eq!(shown(&read(arff(&attributes, row))), "a s x / 'p' 'a, b' 1", "{row}");
    }
    assert_eq!(shown(&read("@attribute s string\n@data a%b\nc\n\u{1a}")), "s / 'a' / 'c'");
}

#[test]
fn rows_may_carry_weights() {
    let table = read(arff(&["x real", "y real"], "1,2,{3}\n4 5\n{1 6}, {0.5}\n"));
    assert_eq!(table.weights(), Some(&[3.0, 1.0, 0.5][..]));
}

#[test]
fn the_class_is_so_named_or_else_a_last_nominal() {
    let class = |attributes: &[&str]| read(arff(attributes, "")).default_class();
    assert_eq!(class(&["CLASS {a}", "x real", "kind {b}"]), Some(0));
    assert_eq!(class(&["x real", "kind {b}"]), Some(1));
    assert_eq!(class(&["kind {b}", "x real"]), None);
}

#[test]
fn faults_are_refused_with_line_and_cause() {
    let pair = ["x real", "a {p}"];
    for (file, parts) in [
        (arff(&pair, "1,p\n2\n"), ["line 6", "1 of its 2"]),
        (arff(&pair, "1,p,3\n"), ["line 5", "more than 2"]),
        (arff(&pair, "1,q\n"), ["line 5", "declared"]),
        (arff(&pair, "12x,p\n"), ["line 5", "\"12x\" is not a number"]),
        (arff(&pair, "{1 p, 0 2}\n"), ["line 5", "index"]),
        (arff(&pair, "1,p,{-1}\n"), ["line 5", "weight"]),
        (arff(&["bag relational"], ""), ["line 2", "\"bag\" is relational"]),
        (arff(&["x complex"], ""), ["line 2", "\"complex\""]),
        ("@relation r\n@attribute x real\n".into(), ["no", "@data"]),
    ] {
        assert_mentions(&refusal(file), &parts);
    }
}

#[test]
fn sparse_rows_cannot_expand_hugely() {
    let file = arff(&["x real"; 20_000], &"{}\n".repeat(100_000));
    assert_mentions(&refusal(file), &["expands"]);
}
