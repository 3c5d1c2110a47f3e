//! The notation of `tour.txt`: a step on each line, with any details indented below it.
//!
//! | Step | Does |
//! |---|---|
//! | `words FIELD...` | Records these fields' values, not just their types, in every later answer |
//! | `start clock FLAG...`, `start hall FLAG...` | Starts it, and sets `<clock>`, `<clock token>` and `<clock dir>` or the hall's |
//! | `clock METHOD PATH BODY`, `hall ...` | A request with that server's token. `\n` in the body is a new line |
//! | `clock WS PATH MESSAGE`, `hall ...` | Opens a WebSocket, sends the message if there is one, and reads one |
//! | `flagfall ARGUMENT...` | Runs the program. `<release>` is the release's folder |
//!
//! | Detail | Does |
//! |---|---|
//! | `as KEY` | Sends that instead of the token; `as nobody` sends none |
//! | `until POINTER JSON` | Repeats the step until that field has that value or, with none given, is not null. With no pointer, until it succeeds |
//! | `keep NAME POINTER` | Sets `<NAME>` to that field or, for a card's URL, to its code |
//! | `only POINTER` | Records no more than that part, where an earlier step has recorded the rest |
//! | `words FIELD...` | As above, for this answer |
//! | `message NUMBER` | Reads on to that message of a WebSocket |
//! | `columns COUNT` | Records the first line as a CSV header: so many of its columns, or all |
//! | `sample FILE` | Keeps the whole answer in `recorded/` |

pub struct Step<'a> {
    pub number: usize,
    pub line: &'a str,
    details: Vec<(&'a str, &'a str)>,
}

const DETAILS: [&str; 8] = ["as", "until", "keep", "only", "words", "message", "columns", "sample"];

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

pub fn read(text: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step>::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix("  ").map(first_word) {
            Some(detail) => {
                assert!(DETAILS.contains(&detail.0), "line {number}: no such detail");
                steps.last_mut().unwrap().details.push(detail);
            }
            None => steps.push(Step { number, line, details: Vec::new() }),
        }
    }
    steps
}

impl<'a> Step<'a> {
    pub fn detail(&self, name: &str) -> Option<&'a str> {
        self.details.iter().find(|detail| detail.0 == name).map(|detail| detail.1)
    }

    /// Sorts in the order of the tour.
    pub fn heading(&self) -> String {
        format!("line {:03}, {:.100}", self.number, self.line).trim_end().to_owned()
    }
}
