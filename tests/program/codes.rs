//! The `code` of a refusal, as a program sees it.

use flagfall_protocol::Code;
use serde_json::Value;
use utoipa::PartialSchema;

use crate::support::Clock;

fn failure(server: &Clock, route: &str, body: Option<&str>) -> (u16, String) {
    let (status, reply) = server.http(route, body);
    (status, serde_json::from_str::<Value>(&reply).unwrap()["code"].as_str().unwrap().to_owned())
}

#[test]
fn each_refusal_of_a_clock_has_its_code() {
    let clock = Clock::start(&["--no-ble", "--control", "1h"]);
    for (before, command, code) in [
        ("", "pause", "not-running"),
        ("", "undo", "no-press"),
        ("", "forget", "no-bluetooth"),
        ("start", "start", "already-running"),
        ("", "press black", "out-of-turn"),
        ("pause", "control 3+2", "unfinished"),
        ("", "add white -2h", "not-enough-time"),
        ("result 1-0", "start", "over"),
    ] {
        if !before.is_empty() {
            clock.play(before);
        }
        assert_eq!(failure(&clock, "command", Some(command)), (409, code.into()), "{command}");
    }
    assert_eq!(failure(&clock, "command?game=65536", Some("reset")).1, "malformed");
}

#[test]
fn a_bad_request_has_the_same_code_at_a_clock_and_at_a_hall() {
    let servers =
        [(Clock::start(&["--no-ble"]), "command"), (Clock::start_hall(&["--demo", "1"]), "boards/1/command")];
    for (server, route) in servers {
        assert_eq!(failure(&server, "nowhere", None), (404, "not-found".into()));
        assert_eq!(failure(&server, route, None), (405, "wrong-method".into()));
        assert_eq!(failure(&server, route, Some("leap")), (400, "malformed".into()));
        assert_eq!(failure(&server, route, Some(&" ".repeat(2000))), (413, "too-long".into()));
    }
}

#[test]
fn the_manual_lists_every_code() {
    let schema = serde_json::to_value(Code::schema()).unwrap();
    let codes = schema["enum"].as_array().unwrap();
    assert!(codes.contains(&"not-running".into()));
    for code in codes.iter().map(|code| code.as_str().unwrap()) {
        assert!(include_str!("../../docs/http.md").contains(&format!("`{code}`")), "{code}");
    }
}
