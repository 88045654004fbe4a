//! A rule in the table's own terms.

use super::Test;
use crate::explain::subject::Series;
use crate::explain::tally::Tally;
use crate::explain::{Condition, Operator, Rule, Value, words};

pub(super) fn write(tests: &[Test], features: &[Tally], precision: f64, coverage: f64) -> Rule {
    let condition = |test: &Test| {
        let Tally { series, profile, .. } = &features[test.feature];
        let value = match series {
            Series::Numbers(_) => Value::Number(test.value),
            Series::Categories(cells) => Value::Text(cells.levels[test.value as usize].clone()),
        };
        Condition { column: profile.column.clone(), operator: test.operator, value }
    };
    // A column's lower bound comes just before its upper one.
    let first_use = |test: &Test| tests.iter().position(|other| other.feature == test.feature);
    let mut ordered = tests.to_vec();
    ordered.sort_by_key(|test| (first_use(test), test.operator != Operator::Above));
    let conditions: Vec<Condition> = ordered.iter().map(condition).collect();

    let shown = |condition: &Condition| match &condition.value {
        Value::Number(value) => words::exact(*value),
        other => other.to_string(),
    };
    let is_range = |low: &Condition, high: &Condition| {
        low.column == high.column
            && (low.operator, high.operator) == (Operator::Above, Operator::AtMost)
    };
    let clause = |run: &[Condition]| {
        let last = &run[run.len() - 1];
        let sign = match last.operator {
            Operator::AtMost => "≤",
            Operator::Above => ">",
            Operator::Is => "is",
            Operator::IsNot => "is not",
        };
        let from = if run.len() > 1 { format!("{} < ", shown(&run[0])) } else { String::new() };
        format!("{from}{} {sign} {}", last.column, shown(last))
    };
    let text = conditions.chunk_by(is_range).map(clause).collect::<Vec<_>>().join(" and ");
    Rule { text, conditions, precision, coverage }
}
