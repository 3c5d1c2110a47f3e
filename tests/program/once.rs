//! Requests that are repeated, withdrawn, or come from another origin.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Clock, agent, run, wait_for};

const WITHDRAW: (&str, &str) = ("Idempotency-Withdraw", "true");

fn request(
    server: &Clock,
    method: &str,
    route: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> axum::http::Response<String> {
    let request = axum::http::Request::builder().method(method).uri(format!("{}api/v1/{route}", server.url));
    let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    agent().run(request.body(body).unwrap()).unwrap().map(|mut body| body.read_to_string().unwrap())
}

/// With the token. `what` is a method and a route.
fn send(server: &Clock, what: &str, key: &str, body: &str, more: &[(&str, &str)]) -> (u16, Value) {
    let ((method, route), bearer) = (what.split_once(' ').unwrap(), server.bearer());
    let headers = [&[("Authorization", bearer.as_str()), ("Idempotency-Key", key)], more].concat();
    let response = request(server, method, route, &headers, body);
    (response.status().as_u16(), serde_json::from_str(response.body()).unwrap())
}

fn code((status, reply): (u16, Value)) -> (u16, String) {
    (status, reply["code"].as_str().unwrap_or_default().into())
}

#[test]
fn a_repeat_gets_the_first_answer_after_a_new_game_and_a_restart() {
    let mut clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let requests = [
        ("POST command", "add white 1m"),
        ("POST command", "pause"),
        ("POST load", "0 control 9m\n0 start\n1 pause"),
        ("POST command", "reset"),
        ("POST command", "name Board 7"),
        ("POST command", "add black 2m"),
    ];
    let send_all = |clock: &Clock| {
        requests.map(|(what, body)| send(clock, what, &body.replace([' ', '\n'], "-"), body, &[]))
    };
    let first = send_all(&clock);
    assert_eq!(first.each_ref().map(|(status, _)| *status), [200, 409, 200, 200, 200, 200]);
    clock.play("name Board 8");
    for _ in 0..2 {
        assert_eq!(send_all(&clock), first);
        let state = clock.state();
        assert_eq!([&state["black"]["remaining_ms"], &state["name"]], [&json!(660_000), &json!("Board 8")]);
        clock = Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]);
    }
    assert_eq!(code(send(&clock, "POST command", "pause", "start", &[])), (409, "id-in-use".into()));
    assert_eq!(code(send(&clock, "POST command?game=1", "pause", "pause", &[])), (409, "id-in-use".into()));
}

#[test]
fn repeats_that_race_are_applied_once() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(send(&clock, "POST command", "\"one\"", "add white 1m", &[]).0, 200));
        }
    });
    assert_eq!(clock.state()["white"]["remaining_ms"], 360_000);
}

#[test]
fn an_acknowledged_command_outlives_a_kill() {
    let mut clock = Clock::start(&["--no-ble", "--control", "5m"]);
    for added in 1..=10 {
        let (key, expected) = (added.to_string(), 300_000 + added * 1000);
        // A write that is slow is rightly not waited for, and the one at the start may be.
        wait_for("the store", || clock.http("games", None).1.contains("5m").then_some(()));
        let began = std::time::Instant::now();
        let (_, reply) = send(&clock, "POST command", &key, "add white 1s", &[]);
        if began.elapsed().as_millis() > 300 {
            wait_for("a slow disk", || {
                clock.http("games", None).1.contains(&expected.to_string()).then_some(())
            });
        }
        clock = Clock::start_in(clock.end(Signal::SIGKILL), &["--no-ble"]);
        assert_eq!(reply["white"]["remaining_ms"], expected);
        assert_eq!(clock.state()["white"]["remaining_ms"], expected);
        assert_eq!(send(&clock, "POST command", &key, "add white 1s", &[]).1, reply);
    }
}

#[test]
fn a_withdrawn_request_is_never_applied_and_a_bad_key_is_named() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let done = send(&clock, "POST command", "a", "add white 1m", &[]);
    assert_eq!(send(&clock, "POST command", "a", "add white 1m", &[WITHDRAW]), done);
    assert_eq!(
        code(send(&clock, "POST command", "b", "add white 1m", &[WITHDRAW])),
        (409, "withdrawn".into())
    );
    let clock = Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]);
    assert_eq!(code(send(&clock, "POST command", "b", "add white 1m", &[])), (409, "withdrawn".into()));
    for key in ["", "two words", &"k".repeat(129)] {
        let (status, reply) = send(&clock, "POST command", key, "add white 1m", &[]);
        assert!(status == 400 && reply["error"].as_str().unwrap().contains("Idempotency-Key"), "{reply}");
    }
    assert_eq!(send(&clock, "POST command", "c", "add white 1m", &[("Idempotency-Withdraw", "no")]).0, 400);
    assert_eq!(clock.state()["white"]["remaining_ms"], 360_000);
}

#[test]
fn ctl_names_the_game_that_it_means() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let (game, token) = (clock.state()["game"].to_string(), clock.token_file());
    let reset = || run(&["ctl", "--to", &clock.url, "--token-file", &token, "--game", &game, "reset"], "");
    assert_eq!(reset().status, 0);
    assert!(reset().err.contains("an earlier game"), "{}", reset().err);
    assert!(clock.http("games/current", None).1.contains("reset: the command was meant for an earlier game"));
}

#[test]
fn a_hall_repeats_its_answers_too_and_names_the_game() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let mut hall = Clock::start_hall(&["--clock", &clock.url]);
    let overview = |hall: &Clock| send(hall, "GET hall", "ignored", "", &[]).1;
    let id = wait_for("the clock", || overview(&hall)["spares"][0].get("id").cloned());
    let command = format!("POST boards/2/command?game={}", clock.state()["game"]);
    let requests = [
        ("PUT boards/1/clock", json!({ "id": id }).to_string()),
        ("PUT boards/1/token", json!({ "token": clock.token() }).to_string()),
        ("PUT boards/1/number", json!({ "number": 2 }).to_string()),
        (&command, "add white 1m".into()),
        (&command, "reset".into()),
        (&command, "add black 1m".into()),
        ("POST boards/2/command", "add black 2m".into()),
    ];
    for _ in 0..2 {
        for (key, (what, body)) in requests.iter().enumerate() {
            let expected = if key == 5 { (409, "other-game".into()) } else { (200, String::new()) };
            for _ in 0..2 {
                assert_eq!(code(send(&hall, what, &key.to_string(), body, &[])), expected, "{what} {body}");
            }
        }
        assert_eq!(code(send(&hall, "DELETE boards/2", "0", "", &[])), (409, "id-in-use".into()));
        assert_eq!(code(send(&hall, "DELETE boards/2", "late", "", &[WITHDRAW])), (409, "withdrawn".into()));
        assert_eq!(code(send(&hall, "DELETE boards/2", "late", "", &[])), (409, "withdrawn".into()));
        hall = Clock::start_hall_in(hall.end(Signal::SIGKILL), &["--clock", &clock.url]);
    }
    let state = clock.state();
    assert_eq!([&state["white"]["remaining_ms"], &state["black"]["remaining_ms"]], [300_000, 420_000]);
    wait_for("the game's id", || (overview(&hall)["boards"][0]["game"] == state["game"]).then_some(()));
    // A stranger who knows a key gets nobody's answer.
    let stranger = request(&hall, "POST", "boards/2/command", &[("Idempotency-Key", "6")], "add black 2m");
    assert_eq!(stranger.status(), 401);
}

#[test]
fn a_hall_that_stopped_during_a_request_does_not_do_it_again_or_call_it_failed() {
    let hall = Clock::start_hall(&["--demo", "1"]);
    let name = |hall: &Clock| code(send(hall, "PUT boards/1/players", "a", r#"{"white": "Heron"}"#, &[]));
    assert_eq!(name(&hall).0, 200);
    let dir = hall.end(Signal::SIGKILL);
    let store = rusqlite::Connection::open(dir.path().join("state/hall.db")).unwrap();
    store.execute_batch("UPDATE answers SET status = NULL, body = NULL").unwrap();
    assert_eq!(name(&Clock::start_hall_in(dir, &["--demo", "1"])), (504, "unsure".into()));
}

#[test]
fn another_origin_may_read_only_what_the_token_opens() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let (origin, bearer) = (("Origin", "https://app.example"), clock.bearer());
    let seen = |method, route, header, body| {
        let response = request(&clock, method, route, &[origin, header], body);
        (response.status().as_u16(), response.headers().contains_key("access-control-allow-origin"))
    };
    let (preflight, token, guess) = (
        ("Access-Control-Request-Method", "POST"),
        ("Authorization", bearer.as_str()),
        ("Authorization", "Bearer guess"),
    );
    assert_eq!(seen("OPTIONS", "command", preflight, ""), (204, true));
    assert_eq!(seen("OPTIONS", "pairing", preflight, ""), (405, false));
    assert_eq!(seen("POST", "command", guess, "start"), (401, true));
    assert_eq!(seen("POST", "command", token, "pause"), (409, true));
    for route in ["clock", "games", "games/current", "control?spec=5m", "amendment?spec=5m"] {
        assert_eq!(
            [seen("GET", route, guess, ""), seen("GET", route, token, "")],
            [(200, false), (200, true)]
        );
    }
    assert_eq!(clock.state()["phase"], "ready");
}

#[test]
fn an_amendment_is_shown_without_being_made() {
    let clock = Clock::start(&["--no-ble", "--control", "15m"]);
    clock.play("start; pause; set white 14m30s");
    let (before, (status, reply)) = (clock.state(), clock.http("amendment?spec=90%2B30", None));
    let reply: Value = serde_json::from_str(&reply).unwrap();
    assert_eq!((status, &reply["before"], &reply["set_by_hand"]), (200, &before, &json!(["white"])));
    assert_eq!(["white", "black"].map(|color| &reply["after"][color]["remaining_ms"]), [870_000, 5_430_000]);
    assert_eq!((clock.http("amendment?spec=gong+10s", None).0, clock.state()), (409, before));
    assert_eq!(clock.ctl("amend 90+30").states()[0], reply["after"]);
}

#[test]
fn a_hall_whose_store_is_locked_still_commands_a_clock_once() {
    let hall = Clock::start_hall(&["--demo", "1"]);
    let store = rusqlite::Connection::open(hall.state_dir().join("hall.db")).unwrap();
    let withdrawal = request(&hall, "DELETE", "boards/1", &[("Idempotency-Key", "a"), WITHDRAW], "");
    let stored: u32 = store.query_one("SELECT count(*) FROM answers", [], |row| row.get(0)).unwrap();
    assert_eq!((withdrawal.status().as_u16(), stored), (409, 0));
    let wrong_method = || code(send(&hall, "PUT boards/1/command", "b", "", &[]));
    assert_eq!(
        [wrong_method(), wrong_method()],
        [(405, "wrong-method".into()), (405, "wrong-method".into())]
    );

    wait_for("the clock", || (hall.http("boards/1/command", Some("result 1-0")).0 == 200).then_some(()));
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    // A second one would be refused, as there is then no result.
    let reopen = || send(&hall, "POST boards/1/command", "c", "result none", &[]).0;
    assert_eq!([reopen(), reopen()], [200, 200]);
}
