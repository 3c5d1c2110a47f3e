//! A running clock, through HTTP and `ctl`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::Message;

use crate::support::{Clock, agent, flagfall, run};

fn post(clock: &Clock, authorization: &str, body: &[u8]) -> (u16, Value) {
    let request = agent().post(format!("{}api/v1/command", clock.url)).header("Authorization", authorization);
    let mut response = request.send(body).unwrap();
    (
        response.status().as_u16(),
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap(),
    )
}

#[test]
fn ctl_shows_the_same_object_as_a_script() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    for command in ["add black -30s", "result -/+"] {
        assert_eq!(clock.ctl(command).status, 0);
    }
    let script = "0 add black -30s\n0 result -/+\n0 show";
    let mut scripted = run(&["replay", "-"], script).states().remove(0);
    scripted["game"] = clock.state()["game"].take();
    assert_eq!(clock.state(), scripted);
    assert_eq!(clock.state()["black"]["remaining_ms"], 270_000);
}

#[test]
fn ctl_fails_with_the_reason() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let refused = clock.ctl("pause");
    assert_eq!((refused.status, refused.err.as_str()), (1, "flagfall: refused: the clock is not running\n"));
    assert!(clock.ctl("forget").err.contains("Bluetooth is off"));
    assert_eq!(clock.ctl("press purple").status, 2);
    let impostor =
        run(&["ctl", "--to", &clock.url, "--token-file", "/dev/stdin", "start"], "0123456789abcdef");
    assert!(impostor.status == 1 && impostor.err.contains("not this clock's token"));
}

#[test]
fn each_kind_of_bad_command_has_its_status_and_changes_nothing() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let token = clock.bearer();
    for (authorization, body, status) in [
        ("", &b"start"[..], 401),
        ("Bearer ", b"start", 401),
        (&token[..token.len() - 1], b"start", 401),
        (&token, b"leap", 400),
        (&token, b"\xff", 400),
        (&token, &[b' '; 2000], 413),
        (&token, b"pause", 409),
    ] {
        let (found, reply) = post(&clock, authorization, body);
        assert!(found == status && reply["error"].is_string(), "{found} {reply}");
    }
    assert_eq!(clock.state()["seq"], 0);
    assert_eq!(post(&clock, &token, b"start\n").1["phase"], "running");
}

#[test]
fn a_wrong_route_or_method_is_refused_with_a_reason() {
    let clock = Clock::start(&["--no-ble"]);
    for (route, status, reason) in
        [("stat", 404, "no such route"), ("command", 405, "another method"), ("ws", 400, "upgrade")]
    {
        let mut response = agent().get(format!("{}api/v1/{route}", clock.url)).call().unwrap();
        let reply: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status() == status && reply["error"].as_str().unwrap().contains(reason), "{reply}");
        assert!(status != 405 || response.headers()["allow"] == "POST");
    }
}

#[test]
fn the_socket_sends_the_state_on_connecting_and_on_every_change() {
    let clock = Clock::start(&["--no-ble", "--control", "0.2s, 0.2s freeze"]);
    let mut states = clock.subscribe();
    assert_eq!(states.next(), clock.state());
    states.0.send(Message::text("result 1-0")).unwrap();
    clock.ctl("start");
    let changes =
        [(); 3].map(|()| states.next()).map(|s| json!([s["seq"], s["phase"], s["white"]["period"]]));
    assert_eq!(json!(changes), json!([[1, "running", 1], [2, "running", 2], [3, "frozen", 2]]));
}

#[test]
fn a_subscriber_that_does_not_read_holds_nobody_up_and_ends_on_the_current_state() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let (mut idle, token) = (clock.subscribe(), clock.bearer());
    for _ in 0..300 {
        assert_eq!(post(&clock, &token, b"add white 1s").0, 200);
    }
    let last = std::iter::repeat_with(|| idle.next()).find(|state| state["seq"] == 300).unwrap();
    assert_eq!(last["white"]["remaining_ms"], 600_000);
}

#[test]
fn the_token_is_private_and_outlives_a_restart() {
    let clock = Clock::start(&["--no-ble"]);
    let mode = |clock: &Clock| fs::metadata(clock.token_file()).unwrap().permissions().mode() & 0o777;
    let token = clock.bearer();
    assert_eq!((mode(&clock), token.len()), (0o600, "Bearer ".len() + 32));
    fs::set_permissions(clock.token_file(), fs::Permissions::from_mode(0o644)).unwrap();
    let again = Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]);
    assert_eq!((mode(&again), again.bearer()), (0o600, token));
}

#[test]
fn with_no_disk_and_no_bluetooth_the_clock_runs_and_shows_the_faults() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("state"), "a file where the directory should be").unwrap();
    let clock = Clock::start_in(dir, &[]);
    let mut states = clock.subscribe();
    while states.next()["faults"] != json!(["bluetooth", "disk", "token"]) {}
    assert_eq!(post(&clock, "Bearer ", b"start").0, 401);
}

#[test]
fn missing_hardware_is_an_error_unless_asked_to_simulate() {
    let dir = TempDir::new().unwrap();
    let config = dir.path().join("clock.toml").display().to_string();
    fs::write(&config, "[gpio]\nchip = 'no such chip'\n[lever]\nkind = 'one-sensor'\nleft = 1").unwrap();
    let ran = run(&["run", "--no-ble", "--config", &config, "--state-dir", dir.path().to_str().unwrap()], "");
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
    assert!(ran.err.contains("there is no GPIO chip \"no such chip\""), "{}", ran.err);
    assert_eq!(Clock::start(&["--no-ble", "--config", &config, "--simulate"]).ctl("lever left").status, 0);
}

#[test]
fn a_port_in_use_is_named() {
    let clock = Clock::start(&["--no-ble"]);
    let address = clock.address();
    let ran =
        run(&["run", "--no-ble", "--listen", address, "--state-dir", clock.dir.path().to_str().unwrap()], "");
    assert!(ran.status == 1 && ran.err.contains(&format!("cannot listen on {address}")), "{}", ran.err);
}

#[test]
fn a_command_for_an_earlier_game_is_refused_and_the_history_lists_the_presses() {
    let clock = Clock::start(&["--no-ble", "--control", "3+2"]);
    let send = |game: &Value, command: &str| {
        let request =
            ureq::post(format!("{}api/v1/command?game={game}", clock.url)).config().proxy(None).build();
        request.header("Authorization", clock.bearer()).send(command).is_ok()
    };
    let earlier = clock.state()["game"].take();
    assert!(send(&earlier, "reset") && !send(&earlier, "start"));
    assert!(send(&clock.state()["game"], "start"));
    let white = clock.ctl("press white").states()[0]["white"]["remaining_ms"].as_u64().unwrap();
    let mut response =
        ureq::get(format!("{}api/v1/history", clock.url)).config().proxy(None).build().call().unwrap();
    let history: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
    let press = json!({ "color": "white", "used_ms": 184_000 - white, "remaining_ms": white, "over_ms": 0 });
    assert_eq!(history["presses"], json!([press]));
}

#[test]
fn watch_prints_each_change_and_marks_a_lost_clock_as_stale() {
    let clock = Clock::start(&["--no-ble", "--control", "5m"]);
    let mut watchers = [&["--json"][..], &[]].map(|options| {
        flagfall()
            .args(["watch", "--to", &clock.url])
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    let [mut json, mut drawn] = watchers
        .each_mut()
        .map(|watcher| BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap));
    assert_eq!(json.next().unwrap(), clock.ctl("state").out.trim());
    assert!(drawn.any(|line| line.contains("5m · ready")));
    assert_eq!(clock.ctl("result 1-0").out.trim(), json.next().unwrap());
    assert_eq!(run(&["watch", "--to", &format!("{}elsewhere", clock.url)], "").status, 1);
    drop(clock);
    assert!(drawn.any(|line| line.contains("STALE")));
    for mut watcher in watchers {
        watcher.kill().unwrap();
        watcher.wait().unwrap();
    }
}
