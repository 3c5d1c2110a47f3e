//! The words of the state, on virtual time, where every one of them can be reached at once.

use super::facts::Facts;
use super::folder::releases;
use super::json;
use crate::support::run;

const WORDS: &str =
    "phase turn white_side control pace counting first_flag result proposed_result proposed_for";

#[test]
fn every_script_gives_the_same_words() {
    let words: Vec<_> = WORDS.split(' ').collect();
    for release in releases() {
        let mut facts = Facts::default();
        for (title, script) in release.scripts() {
            let ran = run(&["replay", "-"], script);
            assert_eq!(ran.err, "", "{}: {title}", release.name);
            for state in ran.states() {
                let fields = json::fields(&state, &words);
                // Types need saying only once.
                let (exact, types): (Vec<_>, _) = fields.into_iter().partition(|fact| fact.ends_with('"'));
                facts.add(&title, exact);
                facts.add("any state", types);
            }
        }
        release.compare("states.txt", &facts);
    }
}
