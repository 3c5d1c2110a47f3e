//! `flagfall pgn merge`.

use std::fs;

use tempfile::TempDir;

use crate::support::{Clock, Ran, run};

const SCRIPT: &str = "0 control 3+2\n0 start\n5.4 press white\n65 press black\n66 press white\n";

fn merge(pgn: &str, script: &str, options: &[&str]) -> Ran {
    let dir = TempDir::new().unwrap();
    let path = dir.path().join("moves.pgn");
    fs::write(&path, pgn).unwrap();
    let ran = run(&[&["pgn", "merge", path.to_str().unwrap(), "-"], options].concat(), script);
    assert_eq!(fs::read_to_string(path).unwrap(), pgn);
    ran
}

#[test]
fn only_the_chosen_game_gets_times() {
    let first = "\u{feff}[White \"=1+1\"]\r\n\r\n1. d4 *\r\n\r\n[White \"<script>\"]\r\n\r\n";
    let pgn = format!("{first}1. e4 e5 2. Qh5 1-0\r\n");
    let ran = merge(&pgn, SCRIPT, &["--game", "2"]);
    let moves = "1. e4 {[%clk 0:02:59] [%emt 0:00:05]} e5 {[%clk 0:02:05] [%emt 0:01:00]} 2. Qh5 {[%clk 0:03:00] [%emt 0:00:01]}";
    assert_eq!((ran.status, ran.out, ran.err), (0, format!("{first}{moves} 1-0\r\n"), String::new()));
    let unchosen = merge(&pgn, SCRIPT, &[]);
    assert!(
        unchosen.status == 2 && unchosen.err.contains("choose one with --game\n   1  =1+1 – ?"),
        "{}",
        unchosen.err
    );
}

#[test]
fn a_game_out_of_step_gets_no_times_unless_forced() {
    let pgn = "1. e4 e5 2. d4 d5 3. c4 1-0\n";
    let ran = merge(pgn, SCRIPT, &[]);
    assert!(
        ran.status == 1 && ran.out == pgn && ran.err.contains("5 half-moves and the clock counted 3"),
        "{}",
        ran.err
    );
    let forced = merge(pgn, SCRIPT, &["--force"]);
    assert_eq!((forced.status, forced.out.matches("%clk").count()), (0, 3));
}

#[test]
fn a_flaw_in_either_file_is_named_with_its_line() {
    for (pgn, script, error) in [
        ("\n1. e4 {[%clk 0:", SCRIPT, "moves.pgn: line 2: a comment is not closed"),
        ("1. e4 *", "0 leap", "standard input: line 1"),
        ("", SCRIPT, "it has no game"),
    ] {
        let ran = merge(pgn, script, &[]);
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(error), "{}", ran.err);
    }
}

#[test]
fn it_takes_what_export_gives() {
    let clock = Clock::start(&["--no-ble", "--control", "1h delay 10m"]);
    clock.play("start; add black 1m; press white; press black; result 1/2");
    let script = run(&["export", "--to", &clock.url, "--format", "script"], "").out;
    let out = merge("1. e4 e5 1/2-1/2", &script, &[]).out;
    assert!(out.starts_with("1. e4 {[%clk 1:00:00]") && out.contains("e5 {[%clk 1:01:00]"), "{out}");
}

#[test]
fn a_forfeit_is_a_game_and_a_penalty_result_is_no_move() {
    let merge = |pgn: &str, script: &str, game: &str| {
        let [pgn, script] = [pgn, script].map(|name| format!("tests/inputs/{name}"));
        let ran = run(&["pgn", "merge", &pgn, &script, "--game", game], "");
        (ran.status, ran.out.matches("%clk").count())
    };
    assert_eq!(merge("pgn-forfeit-game.pgn", "presses-2.txt", "2"), (0, 2));
    assert_eq!(merge("pgn-result-0-0.pgn", "presses-3.txt", "1"), (0, 3));
}
