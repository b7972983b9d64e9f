//! Generates `docs/checks.md` from the manual entries that `explain` prints.

use super::CHECKS;
use crate::testing::assert_generated;

const HEAD: &str = "\
<!-- Generated from src/checks/*.md by `UPDATE_GENERATED=1 cargo test`. -->
# Checks

`kube-precheck explain CHECK` prints the same entries.

| check | what it ensures |
|---|---|
";

#[test]
fn the_page_of_checks_is_current() {
    let rows = CHECKS.iter().map(|check| format!("| [`{0}`](#{0}) | {1} |\n", check.id, check.summary));
    let entries = CHECKS.iter().map(|check| format!("\n## {}\n\n{}.\n\n{}", check.id, check.summary, check.manual));
    assert_generated("docs/checks.md", &(HEAD.to_owned() + &rows.chain(entries).collect::<String>()));
}

#[test]
fn every_check_has_a_whole_manual_entry() {
    for check in CHECKS {
        for heading in ["What it finds", "Why it matters", "Example", "Fix"] {
            assert!(check.manual.contains(&format!("### {heading}\n")), "{} lacks {heading}", check.id);
        }
    }
}
