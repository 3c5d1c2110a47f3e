//! Restarts, kills, and stores that are not as they should be.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal;
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Clock, run, wait_for};

fn stored(state_dir: &Path) -> Option<Value> {
    run(&["export", "--format", "json", "--state-dir", state_dir.to_str().unwrap()], "").states().pop()
}

fn wait_until_stored(clock: &Clock, moves: u32) {
    wait_for("the game to be stored", || stored(&clock.state_dir()).filter(|game| game["moves"] == moves));
}

fn edit_store(dir: &TempDir, statement: &str) {
    Connection::open(dir.path().join("state/games.db")).unwrap().execute_batch(statement).unwrap();
}

/// The files of the state directory, by name.
fn files(dir: &Path) -> Vec<(String, Vec<u8>)> {
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = fs::read_dir(dir.join("state")).unwrap().map(Result::unwrap).map(read).collect();
    files.sort();
    files
}

fn stopped_in_play() -> TempDir {
    let clock = Clock::start(&["--no-ble"]);
    clock.play("control 1h; start; press white");
    clock.end(Signal::SIGTERM)
}

#[test]
fn a_restart_charges_the_gap_to_the_side_to_move() {
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let clock = Clock::start(&["--no-ble", "--control", "1h"]);
        clock.play("start");
        let earliest = Instant::now();
        let pressed = clock.ctl("press white").states().remove(0);
        let latest = Instant::now();
        wait_until_stored(&clock, 1);
        let clock = Clock::start_in(clock.end(signal), &["--no-ble", "--control", "1m"]);
        let (least, state, most) = (latest.elapsed(), clock.state(), earliest.elapsed());
        assert_eq!([&state["game"], &state["white"]], [&pressed["game"], &pressed["white"]]);
        let used = Duration::from_millis(3_600_000 - state["black"]["remaining_ms"].as_u64().unwrap());
        // On a machine too busy to restart in time, the game rightly comes back paused.
        let away = Duration::from_millis(state["away_ms"].as_u64().unwrap_or(0));
        assert!(state["phase"] == "running" || away >= Duration::from_secs(5), "{state}");
        let slack = Duration::from_millis(3) + most / 10;
        assert!(least < used + away + slack && used < most + slack, "{least:?} {used:?} {most:?}");
    }
}

#[test]
fn a_long_gap_or_another_boot_comes_back_paused_at_the_checkpoint() {
    for (edit, cause) in
        [("checkpoint_ns = checkpoint_ns - 5000000000", "long"), ("boot_id = 'another'", "reboot")]
    {
        let dir = stopped_in_play();
        let before = stored(&dir.path().join("state")).unwrap();
        edit_store(&dir, &format!("UPDATE games SET {edit}"));
        let state = Clock::start_in(dir, &["--no-ble"]).state();
        assert_eq!(
            json!([state["phase"], state["away_cause"], state["black"]]),
            json!(["paused", cause, before["state"]["black"]])
        );
        assert!(state["away_ms"].as_u64().unwrap() >= 5000);
    }
}

#[test]
fn a_running_game_is_checkpointed_with_nobody_pressing() {
    let clock = Clock::start(&["--no-ble", "--control", "2h d1h"]);
    clock.play("start");
    wait_for("two checkpoints", || {
        stored(&clock.state_dir()).filter(|game| game["state"]["played_ms"].as_u64() >= Some(2000))
    });
}

#[test]
fn two_hundred_kills_lose_no_stored_press_and_never_break_the_store() {
    let (mut dir, mut seed) = (TempDir::new().unwrap(), 2010_u64);
    let mut random = |below: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % below
    };
    let mut known = Vec::new();
    for round in 0..200 {
        let clock = Clock::start_in(dir, &["--no-ble", "--control", "9h"]);
        let history: Value = serde_json::from_str(&clock.http("history", None).1).unwrap();
        let presses = history["presses"].as_array().unwrap();
        assert_eq!(presses.get(..known.len()), Some(&known[..]), "round {round}");
        clock.http("command", Some("start"));
        let mut colors = ["press white", "press black"].into_iter().cycle().skip(presses.len());
        clock.play(colors.next().unwrap());
        known = stored(&clock.state_dir())
            .map_or_else(Vec::new, |game| game["presses"].as_array().unwrap().clone());
        colors.take(random(4).try_into().unwrap()).for_each(|press| clock.play(press));
        // Not a wait for anything: it spreads the kills over the write that is under way.
        std::thread::sleep(Duration::from_micros(random(3000)));
        dir = clock.end(Signal::SIGKILL);
    }
    assert!(!known.is_empty());
    assert!(files(dir.path()).iter().all(|(name, _)| !name.contains("damaged")));
    let db = Connection::open(dir.path().join("state/games.db")).unwrap();
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

#[test]
fn a_damaged_store_is_set_aside_whole_and_the_clock_starts() {
    let overwrite = |from: usize| {
        move |dir: &TempDir| {
            let path = dir.path().join("state/games.db");
            let mut bytes = fs::read(&path).unwrap();
            bytes[from..].fill(0x55);
            fs::write(path, bytes).unwrap();
        }
    };
    let damages: [&dyn Fn(&TempDir); 6] = [
        &|dir| {
            fs::write(dir.path().join("state/games.db-wal"), "the only copy of a game").unwrap();
            fs::write(dir.path().join("state/games.db"), "").unwrap();
        },
        &overwrite(0),
        &overwrite(4096),
        &|dir| edit_store(dir, "DELETE FROM entries WHERE position = 1"),
        &|dir| edit_store(dir, "DROP TABLE settings"),
        &|dir| edit_store(dir, "PRAGMA application_id = 7"),
    ];
    for damage in damages {
        let dir = stopped_in_play();
        damage(&dir);
        let bytes = fs::read(dir.path().join("state/games.db")).unwrap();
        let clock = Clock::start_in(dir, &["--no-ble"]);
        wait_for("the note", || clock.http("games/current", None).1.find("the store was damaged"));
        clock.play("result 1/2; reset; start; press white; press black; press white");
        wait_until_stored(&clock, 2);
        assert_eq!(fs::read(clock.state_dir().join("damaged-1.db")).unwrap(), bytes);
    }
}

#[test]
fn a_store_that_is_deleted_in_play_is_written_again() {
    let clock = Clock::start(&["--no-ble"]);
    clock.play("start; press white");
    wait_until_stored(&clock, 1);
    fs::rename(clock.state_dir(), clock.dir.path().join("moved")).unwrap();
    wait_until_stored(&clock, 1);
}

#[test]
fn a_newer_store_is_left_untouched_and_the_clock_shows_a_fault() {
    let dir = stopped_in_play();
    edit_store(&dir, "PRAGMA user_version = 2");
    let before = files(dir.path());
    let clock = Clock::start_in(dir, &["--no-ble"]);
    clock.play("start");
    wait_for("the fault", || (clock.state()["faults"] == json!(["disk"])).then_some(()));
    let (status, reply) = clock.http("games", None);
    assert!(status == 500 && reply.contains("written by a newer flagfall (format 2"), "{reply}");
    assert!(files(clock.end(Signal::SIGTERM).path()) == before);
}

#[test]
fn two_clocks_cannot_share_a_store() {
    let clock = Clock::start(&["--no-ble"]);
    let second = run(
        &["run", "--no-ble", "--listen", "127.0.0.1:0", "--state-dir", clock.state_dir().to_str().unwrap()],
        "",
    );
    assert!(second.status == 1 && second.err.contains("another clock is using"), "{}", second.err);
}

#[test]
fn what_the_card_has_missed_comes_back_from_the_mirror() {
    let dir = TempDir::new().unwrap();
    fs::create_dir(dir.path().join("run")).unwrap();
    let clock = Clock::start_in(dir, &["--no-ble"]);
    clock.play("start; press white");
    wait_until_stored(&clock, 1);
    let in_the_way = Connection::open(clock.state_dir().join("games.db")).unwrap();
    in_the_way.execute_batch("BEGIN IMMEDIATE").unwrap();
    clock.play("press black; pause");
    let before = clock.state();
    wait_for("the mirror", || stored(&clock.dir.path().join("run")).filter(|game| game["phase"] == "paused"));
    let clock = Clock::start_in(clock.end(Signal::SIGKILL), &["--no-ble"]);
    assert_eq!(
        ["phase", "white", "black"].map(|field| clock.state()[field].take()),
        ["phase", "white", "black"].map(|field| before[field].clone())
    );
    drop(in_the_way);
    wait_for("the card", || stored(&clock.state_dir()).filter(|game| game["phase"] == "paused"));
}

#[test]
fn a_store_that_could_not_be_read_is_not_written_over() {
    let dir = stopped_in_play();
    let in_the_way = Connection::open(dir.path().join("state/games.db")).unwrap();
    in_the_way.execute_batch("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE").unwrap();
    let clock = Clock::start_in(dir, &["--no-ble"]);
    drop(in_the_way);
    wait_for("the fault", || (clock.state()["faults"] == json!(["disk"])).then_some(()));
    assert_eq!(Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]).state()["white"]["moves"], 1);
}

#[test]
fn a_record_that_does_not_add_up_comes_back_with_a_warning() {
    for edit in [
        "UPDATE entries SET text = 'prbss white' WHERE kind = 'press'",
        "UPDATE entries SET at_ns = at_ns + 9000000 WHERE text = 'pause'",
    ] {
        let clock = Clock::start(&["--no-ble"]);
        clock.play("start; press white; pause");
        let dir = clock.end(Signal::SIGTERM);
        edit_store(&dir, edit);
        assert_eq!(Clock::start_in(dir, &["--no-ble"]).state()["away_cause"], "record");
    }
}
