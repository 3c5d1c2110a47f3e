//! Listing, exporting and loading games.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Clock, Ran, run, wait_for};

const EVENTFUL: &str = "default-time 15m; control 2/5m+2s, 1m; lever left; start; lever right; press black; illegal white; \
    press white; undo; add black -30s; start; press white; pause; lever right; amend 2/6m+2s, 1m; sound on";

/// All but what counts messages and games on one clock.
fn game_state(mut state: Value) -> Value {
    (state["seq"], state["game"]) = (Value::Null, Value::Null);
    state
}

fn ask(clock: &Clock, arguments: &str) -> Ran {
    run(&arguments.split(' ').chain(["--to", &clock.url]).collect::<Vec<_>>(), "")
}

fn load(clock: &Clock, script: impl AsRef<[u8]>) -> Ran {
    run(&["load", "-", "--to", &clock.url, "--token-file", &clock.token_file()], script)
}

#[test]
fn an_exported_script_replays_to_the_same_state() {
    let clock = Clock::start(&["--no-ble"]);
    clock.play(EVENTFUL);
    assert_eq!(clock.ctl("pause").status, 1);
    let replayed = run(&["replay", "-"], ask(&clock, "export --format script").out);
    assert_eq!((replayed.status, replayed.err.as_str()), (0, ""));
    assert_eq!(game_state(replayed.states().remove(0)), game_state(clock.state()));
    assert_eq!(
        game_state(ask(&clock, "export -f JSON").states()[0]["state"].clone()),
        game_state(clock.state())
    );
}

#[test]
fn every_format_tells_what_was_done_when_and_by_whom() {
    let clock = Clock::start(&["--no-ble"]);
    clock.play("control 1m vs 0.05s freeze; start; press white");
    let mut states = clock.subscribe();
    while states.next()["phase"] != "frozen" {}
    clock.ctl("start");
    clock.play("result 1-0");

    let document = ask(&clock, "export --format json").states().remove(0);
    let entries = &document["entries"].as_array().unwrap()[4..];
    let told: Vec<_> = entries.iter().map(|entry| json!([entry["kind"], entry["sender"]])).collect();
    let arbiter = "http 127.0.0.1";
    assert_eq!(
        json!(told),
        json!([
            ["press", arbiter],
            ["flag", "clock"],
            ["note", "clock"],
            ["refused", arbiter],
            ["command", arbiter]
        ])
    );
    assert_eq!(entries[1]["at_ms"].as_u64().unwrap() - entries[0]["at_ms"].as_u64().unwrap(), 50);
    assert_eq!(document["presses"][0]["remaining_ms"], entries[0]["white_ms"]);

    let csv = ask(&clock, "export --format csv").out;
    assert_eq!(csv.lines().next(), Some("at_ms,time,move,kind,text,sender,white_ms,black_ms"));
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), json!(rows[7][4])), (9, entries[3]["text"].clone()));

    let table = ask(&clock, "export").out;
    assert!(table.contains("0:00.000  clock           Black's flag falls\n"), "{table}");
    assert!(table.contains("\nResult 1-0. White had "), "{table}");
}

#[test]
fn a_running_clock_and_its_store_list_and_export_alike() {
    let clock = Clock::start(&["--no-ble"]);
    clock.play("control 1m; start; press white; result 0-1; control 2m; start; pause; reset");
    let listed =
        wait_for("three games", || Some(ask(&clock, "games --json")).filter(|ran| ran.states().len() == 3));
    let brief: Vec<_> = listed
        .states()
        .iter()
        .map(|game| json!([game["number"], game["control"], game["phase"], game["result"]]))
        .collect();
    assert_eq!(
        json!(brief),
        json!([[1, "1m", "over", "0-1"], [2, "2m", "abandoned", null], [3, "2m", "ready", null]])
    );
    let questions = ["games", "games -n 1", "export 1", "export 2 --format script"];
    let answers = questions.map(|question| ask(&clock, question).out);
    assert_eq!(answers[1].lines().count(), 2);
    assert_eq!(ask(&clock, "export 4").err, "flagfall: there is no game 4\n");

    let dir = clock.end(Signal::SIGTERM);
    let state_dir = dir.path().join("state");
    let read = |question: &str| {
        run(&question.split(' ').chain(["--state-dir", state_dir.to_str().unwrap()]).collect::<Vec<_>>(), "")
    };
    assert_eq!(questions.map(|question| read(question).out), answers);
    assert_eq!(read("export 4").err, "flagfall: there is no game 4\n");
}

#[test]
fn a_game_moves_to_a_spare_clock_and_survives_there() {
    let (clock, spare) = (Clock::start(&["--no-ble"]), Clock::start(&["--no-ble"]));
    clock.play(EVENTFUL);
    spare.play("sound on");
    let script = format!("\u{feff}{}", ask(&clock, "export --format script").out.replace('\n', "\r\n"));
    assert_eq!(game_state(load(&spare, &script).states().remove(0)), game_state(clock.state()));
    assert!(load(&spare, &script).err.contains("a game is unfinished"));

    let spare = Clock::start_in(spare.end(Signal::SIGTERM), &["--no-ble"]);
    for clock in [&clock, &spare] {
        clock.play("undo");
    }
    assert_eq!(game_state(spare.state()), game_state(clock.state()));
    spare.play("result 1/2; reset");
    assert_eq!(spare.state()["default_time_ms"], Value::Null);
}

#[test]
fn a_running_game_is_loaded_paused_and_a_wrong_script_not_at_all() {
    let spare = Clock::start(&["--no-ble"]);
    for (script, error) in [
        ("# nothing", "line 1: the script sets up no game"),
        ("0 control 5m\n1 press white", "line 2: refused: the clock is not running"),
        ("0 control 5m\n1 leap", "line 2: unknown command"),
        ("0 start\n999999999 show", "line 2: a game that is loaded may span"),
    ] {
        let (ran, (status, reply)) = (load(&spare, script), spare.http("load", Some(script)));
        assert!(
            ran.status == 2 && ran.err.contains(error) && status == 400 && reply.contains(error),
            "{reply}"
        );
    }
    assert_eq!(spare.state()["seq"], 0);
    let state = load(&spare, "0 control 5m\n0 start\n10 press white\n12.5 show").states().remove(0);
    assert_eq!(
        json!([state["phase"], state["turn"], state["black"]["remaining_ms"]]),
        json!(["paused", "black", 297_500])
    );
}
