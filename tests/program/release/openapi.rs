//! Checks that a tour leaves no operation out. Only while it is recorded, as the document grows afterwards.

use super::folder::{Release, releases};
use super::steps;

const DOCUMENT: &str = include_str!("../../../docs/openapi.yaml");

fn calls(line: &str, method: &str, pattern: &str) -> bool {
    let &[_, used, url, ..] = &line.split(' ').collect::<Vec<_>>()[..] else { return false };
    let (parts, wanted) = (url.split('?').next().unwrap().split('/'), pattern.split('/'));
    used.replace("WS", "GET").eq_ignore_ascii_case(method)
        && parts.clone().count() == wanted.clone().count()
        && parts.zip(wanted).all(|(part, wanted)| part == wanted || wanted.starts_with('{'))
}

#[test]
fn a_new_tour_calls_every_operation() {
    for release in releases().filter(Release::is_being_recorded) {
        let tour = release.read("tour.txt");
        let (steps, mut path) = (steps::read(&tour), "");
        for key in DOCUMENT.lines().filter_map(|line| line.strip_suffix(':')) {
            if key.starts_with("  /") {
                path = key.trim();
            } else if let Some(method @ ("get" | "put" | "post" | "delete" | "patch")) =
                key.strip_prefix("    ")
            {
                assert!(
                    steps.iter().any(|step| calls(step.line, method, path)),
                    "no step calls {method} {path}"
                );
            }
        }
    }
}
