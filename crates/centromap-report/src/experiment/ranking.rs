//! Feature scores for the terminal.

use centromap::explain::words::count;
use centromap::weights::Ranking;

use super::TextTable;

/// The columns with their four scores, from the highest information gain down.
pub fn ranking_text(ranking: &Ranking) -> String {
    let Ranking { class, classes, rows, .. } = ranking;
    let title = format!(
        "What each column tells about {class} ({} classes, {} rows)",
        count(*classes),
        count(*rows)
    );
    let mut table =
        TextTable::new(title, &["Column"], ["Info gain", "Gain ratio", "Correlation", "ReliefF"]);
    let mut columns: Vec<_> = ranking.columns.iter().collect();
    columns.sort_by(|(_, a), (_, b)| {
        b.info_gain.total_cmp(&a.info_gain).then(b.correlation.total_cmp(&a.correlation))
    });
    for (name, scores) in columns {
        let scores = [scores.info_gain, scores.gain_ratio, scores.correlation, scores.relief];
        table.push(&[name], scores.map(|score| format!("{score:.4}")));
    }
    table.note = "Higher tells more, and 0 tells nothing. Information gain is in bits.".into();
    table.to_string()
}
