//! What each of a Parquet schema's leaves is to a user.

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

/// A leaf's name, without the groups that only wrap a list's elements: `point.x`, `reading.vector`.
#[derive(Clone)]
pub(super) struct Label {
    pub name: String,
    /// Whether it is a map's keys or values, whose position says nothing about their meaning.
    pub in_map: bool,
}

/// The labels of the leaves under `root`, in their order.
pub(super) fn labels(root: &Type) -> Vec<Label> {
    let mut labels = Vec::new();
    root.get_fields().iter().for_each(|field| walk(field, field.name(), false, &mut labels));
    labels
}

fn walk(node: &Type, name: &str, in_map: bool, labels: &mut Vec<Label>) {
    if node.is_primitive() {
        return labels.push(Label { name: name.into(), in_map });
    }
    let info = node.get_basic_info();
    let kind = info.converted_type();
    let in_map = in_map || matches!(kind, ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE);
    let repeats = info.has_repetition() && info.repetition() == Repetition::REPEATED;
    let wraps = in_map || kind == ConvertedType::LIST || (repeats && node.get_fields().len() == 1);
    for field in node.get_fields() {
        let name = if wraps { name.into() } else { format!("{name}.{}", field.name()) };
        walk(field, &name, in_map, labels);
    }
}
