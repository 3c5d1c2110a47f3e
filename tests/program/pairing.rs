//! Getting a clock's token over the network, by the passkey on its segments.

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tungstenite::Message;

use crate::support::{Clock, agent, wait_for};

const GLYPHS: [u64; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];

fn open_pairing(clock: &Clock) {
    clock.play("down ok; tap power; up ok; tap ok");
}

/// What somebody at the clock reads. Its page shows the segments to those who have the token.
fn passkey(clock: &Clock) -> String {
    let mut page = clock.connect("/panel").unwrap();
    page.0.send(Message::text(json!({ "token": clock.token() }).to_string())).unwrap();
    wait_for("the passkey", || {
        let windows = page.next()["frame"]["face"]["windows"].take();
        let digits =
            ["left", "right"].into_iter().filter_map(|side| windows[side]["digits"].as_array()).flatten();
        let read = |digit: &Value| GLYPHS.iter().position(|&glyph| digit["segments"] == glyph);
        Some(digits.filter_map(read).map(|digit| digit.to_string()).collect::<String>())
            .filter(|text| text.len() == 6)
    })
}

fn another(passkey: &str) -> String {
    format!("{:06}", (passkey.parse::<u32>().unwrap() + 1) % 1_000_000)
}

fn step(clock: &Clock, passkey: Option<&str>) -> (u16, Value) {
    clock.post_without_token("pairing", &json!({ "passkey": passkey }))
}

fn refusal((status, mut reply): (u16, Value)) -> (u16, Value) {
    (status, reply["code"].take())
}

fn is_authorized(clock: &Clock, token: &Value) -> bool {
    let request = agent().get(format!("{}api/v1/clock", clock.url));
    let mut reply =
        request.header("Authorization", format!("Bearer {}", token.as_str().unwrap())).call().unwrap();
    serde_json::from_reader::<_, Value>(reply.body_mut().as_reader()).unwrap()["authorized"] == true
}

#[test]
fn the_right_passkey_gets_a_token_and_closes_pairing() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    assert_eq!(refusal(step(&clock, None)), (409, json!("not-pairing")));
    open_pairing(&clock);
    assert_eq!(step(&clock, None), (200, json!({ "token": null })));
    let digits = passkey(&clock);
    assert_eq!(clock.state()["display"], json!({ "left": "PAIr", "right": "----" }));
    // These are no guesses, and so cost no try.
    for typo in ["12345", "+12345", "1234567", "one"] {
        assert_eq!(refusal(step(&clock, Some(typo))), (400, json!("malformed")));
    }
    let given = step(&clock, Some(&digits));
    assert!(is_authorized(&clock, &given.1["token"]));
    assert_eq!(step(&clock, Some(&digits)), given);
    wait_for("pairing to close", || (clock.state()["display"]["left"] == "5.00").then_some(()));
    assert_eq!(clock.http("games/current", None).1.matches("on the network has paired").count(), 1);
}

#[test]
fn three_wrong_passkeys_close_pairing_and_the_right_one_then_comes_too_late() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    open_pairing(&clock);
    step(&clock, None);
    let digits = passkey(&clock);
    for _ in 0..3 {
        assert_eq!(step(&clock, None).0, 200);
        assert_eq!(refusal(step(&clock, Some(&another(&digits)))), (409, json!("wrong-passkey")));
    }
    for passkey in [Some(digits.as_str()), None] {
        assert_eq!(refusal(step(&clock, passkey)), (409, json!("not-pairing")));
    }
    wait_for("the record", || clock.http("games/current", None).1.contains("too many wrong").then_some(()));
}

#[test]
fn clearing_at_the_keys_withdraws_the_token_that_pairing_gave_and_not_the_clocks_own() {
    let pair = |clock: &Clock| {
        open_pairing(clock);
        step(clock, None);
        step(clock, Some(&passkey(clock))).1["token"].take()
    };
    let restart = |clock: Clock| Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]);
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let first = pair(&clock);
    let clock = restart(clock);
    assert!(is_authorized(&clock, &first));
    clock.play("down ok; tap power; up ok; tap minus; tap ok");
    let on_disk = || std::fs::read_to_string(clock.state_dir().join("paired-token")).ok();
    wait_for("a new token", || on_disk().filter(|token| first != token.trim()));
    assert!(!is_authorized(&clock, &first));
    let clock = restart(clock);
    assert_eq!(
        [&first, &json!(clock.token()), &pair(&clock)].map(|token| is_authorized(&clock, token)),
        [false, true, true]
    );
}
