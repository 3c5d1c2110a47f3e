use proptest::collection::vec;
use proptest::prelude::*;

use super::command::{Assembler, Garbled, Request, Status};
use super::*;
use crate::panel::{Panel, Settings};
use crate::script::{self, Line};
use crate::testing::seeded;
use crate::wire::{Live, State};

const MANUAL: &str = include_str!("../../../docs/bluetooth.md");

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

fn replay(script: &str) -> Panel {
    let mut panel = Panel::simulated(Settings::default());
    for Line { at, action, .. } in script::lines(script).map(Result::unwrap) {
        panel.advance(at);
        action.map(|action| panel.act(at, action)).transpose().unwrap();
    }
    panel
}

fn examples() -> Vec<&'static str> {
    let examples: Vec<_> =
        MANUAL.split("```script\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() >= 4);
    examples
}

#[test]
fn the_manual_gives_the_uuids() {
    for uuid in [SERVICE, STATE, CONTROL, GAME, COMMAND, HISTORY] {
        assert!(MANUAL.replace('-', "").contains(&format!("`{uuid:032x}`")));
    }
}

/// Each example is a script, followed by comments of the form `# name: bytes`.
#[test]
fn the_manuals_examples_are_what_the_clock_sends() {
    for example in examples() {
        let panel = replay(example);
        for (name, bytes) in example.lines().filter_map(|line| line.strip_prefix("# ")?.split_once(": ")) {
            let sent = match name {
                "State" => hex(&state::encode(&panel)),
                "Game" => hex(&state::game(&panel)),
                "History" => hex(&history::page_before(&panel, None).1),
                "Advertisement" => hex(&advertisement::encode(&panel)),
                _ => panic!("no such value: {name}"),
            };
            assert_eq!(bytes, sent, "{name}");
        }
    }
}

#[test]
fn the_manuals_command_is_what_ctl_writes() {
    let request = Request { id: 0x0a0b_0c0d, game: 2, text: "set white 4m30s".into() };
    let reply = command::reply(request.id, Status::Refused, "the clock is not running");
    for bytes in request.writes().iter().chain([&reply]) {
        assert!(MANUAL.contains(&hex(bytes)), "{}", hex(bytes));
    }
}

#[test]
fn a_bluetooth_client_learns_what_an_http_client_does() {
    for panel in examples().into_iter().chain(["0 control 3+2\n0 berserk black"]).map(replay) {
        let by_http: Live = serde_json::from_value(serde_json::to_value(State::of(&panel)).unwrap()).unwrap();
        let heard = advertisement::decode(&advertisement::encode(&panel)).unwrap();
        let times = [&by_http.white, &by_http.black].map(crate::wire::live::Player::signed_ms);
        assert_eq!([heard.white_ms, heard.black_ms].map(i64::from), times);
        assert_eq!((heard.phase, heard.first_flag), (by_http.phase, by_http.first_flag.as_deref()));
        let mut by_bluetooth = state::decode(&state::encode(&panel), by_http.control.clone()).unwrap();
        // Only the mover's delay is sent.
        by_bluetooth.black.delay_ms = by_http.black.delay_ms;
        by_bluetooth.game = state::game_id(&state::game(&panel));
        assert_eq!(by_bluetooth, by_http);
    }
}

#[test]
fn history_pages_run_from_the_newest_back_and_then_round() {
    let presses = (1..=60).map(|second| format!("{second} press {}\n", ["black", "white"][second % 2]));
    let panel = replay(&presses.fold("0 start\n".to_owned(), |script, line| script + &line));
    let mut previous = None;
    let pages = [(); 4].map(|()| {
        let (number, bytes) = history::page_before(&panel, previous);
        previous = Some(number);
        (bytes[4], bytes[6], (bytes.len() - 8) / 8)
    });
    assert_eq!(pages, [(60, 56, 4), (60, 28, 28), (60, 0, 28), (60, 56, 4)]);
}

#[test]
fn a_part_that_is_lost_or_from_another_request_spoils_the_request() {
    let request = |id| Request { id, game: 1, text: "control 40/90m+30s, 30m+30s, 15m".into() };
    let (ours, other) = (request(1).writes(), request(2).writes());
    for wrong in [&ours[2], &other[1]] {
        let mut assembler = Assembler::default();
        assert_eq!(assembler.take(&ours[0]), Ok(None));
        assert_eq!(assembler.take(wrong), Err(Garbled::OutOfOrder));
        assert_eq!(assembler.take(&ours[1]), Err(Garbled::OutOfOrder));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_request_arrives_whole_whatever_came_before(
        id: u32,
        game: u16,
        text in "\\PC{0,250}",
        noise in vec(vec(any::<u8>(), 0..24), 0..8),
    ) {
        let mut assembler = Assembler::default();
        for bytes in &noise {
            assembler.take(bytes).ok();
            advertisement::decode(bytes);
            state::decode(bytes, String::new());
        }
        let request = Request { id, game, text };
        let writes = request.writes();
        prop_assert!(writes.iter().all(|write| write.len() <= 20));
        let taken: Vec<_> = writes.iter().filter_map(|write| assembler.take(write).unwrap()).collect();
        prop_assert_eq!(taken, [request]);
    }
}
