//! Generated texts, filled by us and by `flux envsubst`: the same text, or the same refusal.

use std::process::Command;

use fastrand::Rng;

use super::envsubst::{MissingVariables, Variables};
use crate::input::tool;
use crate::testing::lab_tool;

const TEXTS: u64 = 500;
const VALUES: [(&str, &str); 4] = [("host", "web.example.com"), ("path", "/a/b.c"), ("n", "2"), ("empty", "")];

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split('|').collect::<Vec<_>>()).unwrap()
}

fn expression(rng: &mut Rng, depth: u8) -> String {
    let argument = |rng: &mut Rng| match rng.u8(..6) {
        0 if depth < 2 => expression(rng, depth + 1),
        _ => pick(rng, "x|1|4|.|*.|.*|web|com|?e|[a-w]|$$|\\/|a b|$n").to_owned(),
    };
    let rest = match rng.u8(..20) {
        0..3 => pick(rng, "||^|^^|,|,,").to_owned(),
        3..14 => format!("{}{}", pick(rng, ":=|:-|:+|:?|=|#|##|%|%%|:"), argument(rng)),
        14..17 => format!("{}{}/{}", pick(rng, "/|//|/#|/%"), argument(rng), argument(rng)),
        17 | 18 => pick(rng, ":0:3|:4:99|: -3|:1:-0|/./|:=|/#w/").to_owned(),
        _ => pick(rng, ".a|-x|:|#|/x|[0]| |^^^").to_owned(),
    };
    format!("${{{}{rest}}}", pick(rng, "host|host|host|path|path|n|empty|unset"))
}

#[test]
#[ignore = "needs the lab"]
fn a_text_is_filled_as_flux_fills_it_or_both_refuse() {
    let program = format!("{}/flux", lab_tool("flux"));
    let flux = |text: &str| tool::run(Command::new(&program).arg("envsubst").env_clear().envs(VALUES), text).unwrap();
    let values = VALUES.map(|(name, value)| (name.to_owned(), Some(value.to_owned()))).into();
    let variables = Variables { values, ..Variables::default() };
    let (mut taken, mut filled) = (Vec::new(), Vec::new());
    for mut rng in (0..TEXTS).map(Rng::with_seed) {
        let text = format!(
            "<{}{}{}>",
            pick(&mut rng, "|||$|$$|a |${#host}"),
            expression(&mut rng, 0),
            pick(&mut rng, "||}|$")
        );
        match variables.fill(&text, &mut MissingVariables::default()) {
            Ok(ours) => {
                taken.push(text);
                filled.push(ours);
            }
            Err(why) => assert!(flux(&text).is_err_and(|complaint| complaint.contains(why)), "{text}: {why}"),
        }
    }
    // It reads line by line, so one run does for all that it takes.
    let theirs = flux(&taken.join("\n")).unwrap();
    assert!(theirs.lines().count() == taken.len() && (400..TEXTS as usize).contains(&taken.len()), "{}", taken.len());
    for ((text, ours), theirs) in taken.iter().zip(&filled).zip(theirs.lines()) {
        assert_eq!(ours, theirs, "{text}");
    }
}
