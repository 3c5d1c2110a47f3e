//! Plays a release's tour against a clock, a hall and the command line.

use std::collections::HashMap;

use super::answer::Answer;
use super::facts::Facts;
use super::folder::{Release, releases};
use super::json;
use super::steps::{self, Step, first_word};
use crate::support::{Clock, wait_for};

#[derive(Default)]
struct Tour<'a> {
    servers: HashMap<&'a str, Clock>,
    names: HashMap<String, String>,
    words: Vec<&'a str>,
}

impl<'a> Tour<'a> {
    fn fill(&self, text: &str) -> String {
        self.names
            .iter()
            .fold(text.to_owned(), |text, (name, value)| text.replace(&format!("<{name}>"), value))
    }

    /// Split before it is filled, as a path may have spaces.
    fn with_arguments<T>(&self, text: &str, work: impl FnOnce(&[&str]) -> T) -> T {
        let words: Vec<_> = shlex::split(text).unwrap().iter().map(|word| self.fill(word)).collect();
        work(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn start(&mut self, (name, flags): (&'a str, &str)) {
        let server =
            self.with_arguments(flags, if name == "hall" { Clock::start_hall } else { Clock::start });
        self.names.extend([
            (name.to_owned(), server.address().to_owned()),
            (format!("{name} token"), server.bearer().replace("Bearer ", "")),
            (format!("{name} dir"), server.state_dir().display().to_string()),
        ]);
        self.servers.insert(name, server);
    }

    fn ask(&self, step: &Step) -> Answer {
        let (who, rest) = first_word(step.line);
        if who == "flagfall" {
            return self.with_arguments(rest, Answer::of_program);
        }
        let (server, rest) = (&self.servers[who], self.fill(rest).replace("\\n", "\n"));
        let (method, rest) = first_word(&rest);
        let (path, body) = first_word(rest);
        if method == "WS" {
            let number = step.detail("message").map_or(1, |number| number.parse().unwrap());
            return Answer::on_socket(server, path, body, number);
        }
        let bearer = match step.detail("as") {
            None => Some(server.bearer()),
            Some("nobody") => None,
            Some(key) => Some(format!("Bearer {}", self.fill(key))),
        };
        Answer::to_request(server, method, path, bearer, body)
    }

    fn ask_until_ready(&self, step: &Step) -> Answer {
        let Some(condition) = step.detail("until") else { return self.ask(step) };
        let is_ready = |answer: &Answer| match first_word(condition) {
            ("", _) => answer.succeeded,
            (pointer, "") => answer.field(pointer).is_some(),
            (pointer, wanted) => answer.field(pointer) == Some(serde_json::from_str(wanted).unwrap()),
        };
        wait_for(&format!("`{condition}` at {}", step.heading()), || Some(self.ask(step)).filter(is_ready))
    }

    fn take(&mut self, step: &Step, release: &Release) -> Vec<String> {
        let answer = self.ask_until_ready(step);
        if let Some((name, pointer)) = step.detail("keep").map(first_word) {
            let value = answer.field(pointer);
            let text = value.as_ref().and_then(|value| value.as_str()?.rsplit('#').next());
            let text = text
                .unwrap_or_else(|| panic!("{}: `{pointer}` is gone from {}", step.heading(), answer.body));
            self.names.insert(name.into(), text.into());
        }
        if let Some(file) = step.detail("sample") {
            release.record(file, &answer.body);
        }
        let mut words = self.words.clone();
        words.extend(step.detail("words").into_iter().flat_map(|words| words.split(' ')));
        let (values, part) = (answer.values(), step.detail("only").unwrap_or(""));
        let mut facts = answer.facts;
        facts.extend(
            values.iter().filter_map(|value| value.pointer(part)).flat_map(|part| json::fields(part, &words)),
        );
        if let Some(count) = step.detail("columns") {
            let header = answer.body.lines().next().unwrap_or("");
            // A separator stays with its column, so that a change of it is seen.
            let starts = header.match_indices([',', ';']).map(|(at, _)| at);
            let edges: Vec<_> = [0].into_iter().chain(starts).chain([header.len()]).collect();
            let columns = edges.windows(2).zip(1..).take(count.parse().unwrap_or(usize::MAX));
            facts.extend(
                columns.map(|(edge, place)| format!("column {place:02}: {}", &header[edge[0]..edge[1]])),
            );
        }
        facts
    }
}

#[test]
fn every_route_and_output_has_the_same_fields() {
    for release in releases() {
        let text = release.read("tour.txt");
        let (mut tour, mut facts) = (Tour::default(), Facts::default());
        let promised =
            if release.is_being_recorded() { Facts::default() } else { release.recorded("tour.txt") };
        tour.names.insert("release".into(), release.dir.display().to_string());
        for step in steps::read(&text) {
            match first_word(step.line) {
                ("words", words) => tour.words.extend(words.split(' ')),
                ("start", rest) => tour.start(first_word(rest)),
                _ => {
                    facts.add(&step.heading(), tour.take(&step, &release));
                    // At once, as the steps after a broken one might only wait in vain.
                    release.assert_kept(&promised.gone_under(&step.heading(), &facts));
                }
            }
        }
        release.compare("tour.txt", &facts);
    }
}
