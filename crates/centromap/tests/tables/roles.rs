use centromap::ndarray::Array2;
use centromap::prepare::{Categories, Role, Selection, decide, prepare};
use centromap::table::{Column, Table};
use centromap::{Distance, Error};

use crate::{names, numbers, scattered, table, text};

const ROWS: u32 = 200;

fn measure(name: &str) -> Column {
    numbers(name, scattered(ROWS, 2))
}

fn flag(name: &str) -> Column {
    numbers(name, (0..ROWS).map(|row| row % 2))
}

fn colours(name: &str) -> Column {
    text(name, (0..ROWS as usize).map(|row| ["red", "green", "blue"][row % 3]))
}

fn roles(table: &Table, selection: &Selection) -> Vec<Role> {
    decide(table, selection).unwrap().iter().map(|column| column.role).collect()
}

/// The role of a first column that stands beside a measurement.
fn role_of(column: Column) -> Role {
    roles(&table([column, measure("x")]), &Selection::default())[0]
}

#[test]
fn numberings_are_ids() {
    let shuffled = || (0..ROWS).map(|row| row * 37 % ROWS);
    for column in [
        numbers("", 0..ROWS),
        numbers("a", 1001..1001 + ROWS),
        numbers("a", shuffled()),
        numbers("a", shuffled().map(|row| row * 5 / 4)),
        numbers("CustomerID", shuffled().map(|row| row * 977)),
        numbers("Sample Number", (0..ROWS).map(|row| row % 70)),
        numbers("account", shuffled().map(|row| row * 977)),
        numbers("a", shuffled().map(|row| 400_000_000 + row * 977_001)),
        text("a", (0..ROWS).map(|row| format!("K{row}"))),
    ] {
        assert_eq!(role_of(column.clone()), Role::Id, "{column:?}");
    }
}

#[test]
fn measurements_are_features_even_if_all_distinct() {
    let incomes = || scattered(ROWS, 3).map(|x| (20_000.0 + 90_000.0 * x).round());
    for column in [
        numbers("income", incomes()),
        numbers("sorted income", (0..ROWS).map(|row| 20_000 + row * row)),
        numbers("paid", incomes()),
        numbers("lines_of_code", incomes()),
        numbers("weight", (0..ROWS).map(|row| 3000 + row * 37 % ROWS * 4)),
        numbers("number of visits", (0..ROWS).map(|row| row % 9)),
        numbers("rooms_number", (0..ROWS).map(|row| row % 9)),
        numbers("body mass index", (0..ROWS).map(|row| 18 + row % 20)),
        numbers("sales to date", incomes().map(|x| x + 1.0)),
        numbers("time", (0..ROWS).map(|row| f64::from(row) / 2.0)),
    ] {
        assert_eq!(role_of(column.clone()), Role::Feature, "{column:?}");
    }
    assert_eq!(roles(&table([numbers("x", 0..ROWS)]), &Selection::default()), [Role::Feature]);
}

#[test]
fn columns_that_say_nothing_are_skipped_with_a_reason() {
    let columns = [
        numbers("a", (0..ROWS).map(|_| 7)),
        numbers("b", (0..ROWS).map(|_| f64::NAN)),
        text("c", (0..ROWS).map(|row| format!("2024-01-{:02}", row % 28 + 1))),
        text("d", (0..ROWS).map(|row| format!("{} March 2024", row % 28 + 1))),
        numbers("order_date", (0..ROWS).map(|row| 20_240_101 + row % 28)),
        numbers("joined", (0..ROWS).map(|row| 45_000 + row * 3)),
        text("e", (0..ROWS).map(|row| format!("called {row} times about a late parcel"))),
        numbers("", (0..ROWS).map(|row| if row < 3 { f64::from(row) / 3.0 } else { f64::NAN })),
    ];
    let decisions = decide(&table(columns), &Selection::default()).unwrap();
    assert!(decisions.iter().all(|column| column.role == Role::Skipped));
    let reasons: Vec<_> = decisions.iter().map(|column| column.reason.as_str()).collect();
    assert_eq!(
        reasons,
        [
            "constant",
            "empty",
            "dates",
            "dates",
            "dates",
            "dates",
            "free text",
            "unnamed and almost empty"
        ]
    );
}

#[test]
fn flags_describe_unless_most_numeric_columns_are_flags() {
    assert_eq!(role_of(flag("f")), Role::Category);
    let survey = table([flag("f"), flag("g"), measure("x")]);
    assert_eq!(roles(&survey, &Selection::default()), [Role::Feature; 3]);
    let short = table([numbers("f", [0, 1, 0, 1]), numbers("x", [0.5, 3.0, 2.0, 9.0])]);
    assert_eq!(roles(&short, &Selection::default()), [Role::Feature; 2]);
}

#[test]
fn categories_are_used_when_asked_or_beyond_three_to_one() {
    let with = |count: usize| table([vec![colours("c"); count], vec![measure("x")]].concat());
    let asking = |categories| Selection { categories: Some(categories), ..Selection::default() };
    assert_eq!(roles(&with(3), &Selection::default())[0], Role::Category);
    assert_eq!(roles(&with(4), &Selection::default())[0], Role::Feature);
    assert_eq!(roles(&with(4), &asking(Categories::Describe))[0], Role::Category);
    assert_eq!(roles(&with(1), &asking(Categories::Use))[0], Role::Feature);
}

#[test]
fn the_user_overrides_every_decision() {
    use Role::{Category, Class, Feature, Id, Skipped};
    let table = table([numbers("id", 0..ROWS), measure("x"), flag("f"), colours("kind")])
        .with_default_class(Some(3));
    assert_eq!(roles(&table, &Selection::default()), [Id, Feature, Category, Class]);
    let using = Selection { use_columns: names(&["ID", "kind"]), ..Selection::default() };
    assert_eq!(roles(&table, &using), [Feature, Skipped, Category, Feature]);
    let other =
        Selection { class: Some("f".into()), ignore: names(&["id"]), ..Selection::default() };
    assert_eq!(roles(&table, &other), [Skipped, Feature, Class, Category]);

    let both = Selection { class: Some("kind".into()), ..using };
    assert!(matches!(decide(&table, &both), Err(Error::Usage(_))));
    let unknown =
        decide(&table, &Selection { ignore: names(&["y"]), ..Selection::default() }).unwrap_err();
    assert_eq!(
        unknown.to_string(),
        r#"there is no column "y"; the columns are "id", "x", "f" and "kind""#
    );
}

#[test]
fn every_column_of_an_array_is_a_feature() {
    let array = Array2::from_shape_fn((50, 3), |(row, column)| [row, row % 2, 7][column] as f32);
    assert_eq!(
        roles(&Table::from_matrix(array).unwrap(), &Selection::default()),
        [Role::Feature; 3]
    );
}

#[test]
fn a_table_without_features_says_what_became_of_its_columns() {
    let table = table([numbers("a", [1, 1, 1])]);
    let refusal =
        prepare(&table, &Selection::default(), None, Distance::Euclidean, &()).unwrap_err();
    assert!(refusal.to_string().contains(r#""a" (constant)"#), "{refusal}");
}
