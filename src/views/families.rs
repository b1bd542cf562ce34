//! A hunt's families, as `status` and `top --families` list them.

use recordhunt_coordinator::FamilyStatus;

use crate::text::grouped;

/// `unit` is what the score counts.
pub(crate) fn head(unit: &str) -> Vec<String> {
    ["FAMILY", &unit.to_uppercase(), "LIKENESS", "FINDS", "RESTARTS", "STATE"].map(str::to_owned).to_vec()
}

pub(crate) fn row(family: &FamilyStatus) -> Vec<String> {
    vec![
        family.id.to_string(),
        family.score.to_string(),
        // Rounded down, so that only the best family itself is 100%.
        format!("{}%", (family.likeness * 100.0).floor()),
        grouped(family.finds),
        grouped(family.restarts),
        if family.retired { "retired" } else { "active" }.to_owned(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::table;

    #[test]
    fn each_figure_stands_under_its_heading() {
        let family = FamilyStatus { id: 7, score: 171, likeness: 0.996, finds: 1200, restarts: 3, retired: true };
        let expected = "\
FAMILY  LINES  LIKENESS  FINDS  RESTARTS  STATE
7       171    99%       1,200  3         retired";
        assert_eq!(table(&[head("lines"), row(&family)]), expected);
    }
}
