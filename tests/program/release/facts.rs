//! What a program offers, as short statements under headings. A promise is kept while each is still true.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

const INDENT: &str = "  ";
const BETWEEN: &str = " | ";
const WIDTH: usize = 120;

#[derive(Default)]
pub struct Facts(BTreeMap<String, BTreeSet<String>>);

impl Facts {
    pub fn add(&mut self, heading: &str, facts: impl IntoIterator<Item = String>) {
        self.0.entry(heading.to_owned()).or_default().extend(facts);
    }

    pub fn read(text: &str) -> Self {
        let (mut facts, mut heading) = (Self::default(), "");
        for line in text.lines() {
            match line.strip_prefix(INDENT) {
                Some(line) => facts.add(heading, line.split(BETWEEN).map(str::to_owned)),
                None => heading = line,
            }
        }
        facts
    }

    pub fn gone_from(&self, now: &Self) -> Vec<String> {
        self.0.keys().flat_map(|heading| self.gone_under(heading, now)).collect()
    }

    /// A line for each fact under `heading` that `now` lacks, with what it has by the same name instead.
    pub fn gone_under(&self, heading: &str, now: &Self) -> Vec<String> {
        let nothing = BTreeSet::new();
        let [before, now] = [self, now].map(|facts| facts.0.get(heading).unwrap_or(&nothing));
        let loss = |fact: &String| {
            let instead =
                now.difference(before).find(|other| other.split(':').next() == fact.split(':').next());
            let fate = instead.map_or("is gone".into(), |other| format!("is now `{other}`"));
            format!("{heading}: `{fact}` {fate}")
        };
        before.difference(now).map(loss).collect()
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (heading, facts) in &self.0 {
            f.write_str(heading)?;
            let mut used = WIDTH;
            for fact in facts {
                used += BETWEEN.len() + fact.len();
                if used > WIDTH {
                    used = INDENT.len() + fact.len();
                    write!(f, "\n{INDENT}{fact}")?;
                } else {
                    write!(f, "{BETWEEN}{fact}")?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[test]
fn additions_pass_and_each_loss_is_named() {
    let before = Facts::read("state\n  moves: integer | turn: text\nrun\n  --name VALUE\n");
    let more = Facts::read(&format!("{before}state\n  pace: text\nscan\n  --json\n"));
    assert_eq!(before.gone_from(&more), [""; 0]);
    assert_eq!(
        before.gone_from(&Facts::read("state\n  moves: text | side: text\n")),
        [
            "run: `--name VALUE` is gone",
            "state: `moves: integer` is now `moves: text`",
            "state: `turn: text` is gone"
        ]
    );
}
