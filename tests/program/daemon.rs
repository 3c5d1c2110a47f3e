//! `flagfalld`, and how both programs stop.

use std::io::{Read, Write};
use std::net::TcpStream;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::support::{Clock, flagfall, flagfalld, wait_for};

#[test]
fn flagfalld_takes_the_flags_of_flagfall_run() {
    let flags = |command: &mut std::process::Command| {
        let help = String::from_utf8(command.arg("--help").output().unwrap().stdout).unwrap();
        let words = help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--version");
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    let own = flags(&mut flagfalld());
    assert!(own.iter().any(|flag| flag == "--config"), "{own:?}");
    assert_eq!(own, flags(flagfall().arg("run")));
}

#[test]
fn a_game_passes_between_flagfall_run_and_flagfalld() {
    let clock = Clock::start(&["--no-ble", "--control", "1h"]);
    clock.play("start; press white; pause");
    let before = clock.state();
    let clock = Clock::start_flagfalld(clock.end(Signal::SIGTERM), &["--no-ble"]);
    assert_eq!((&clock.state()["white"], &clock.state()["black"]), (&before["white"], &before["black"]));
    clock.play("result 1-0");
    assert_eq!(Clock::start_in(clock.end(Signal::SIGTERM), &["--no-ble"]).state()["result"], "1-0");
}

#[test]
fn flagfalld_exits_with_2_on_a_bad_config_so_that_systemd_does_not_retry() {
    let dir = TempDir::new().unwrap();
    std::fs::write(dir.path().join("clock.toml"), "colour = 1").unwrap();
    let ran = flagfalld().current_dir(&dir).args(["--config", "clock.toml"]).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("colour"));
}

#[test]
fn both_programs_stop_with_a_viewer_connected_and_a_request_half_sent() {
    for mut server in [Clock::start_flagfalld(TempDir::new().unwrap(), &["--no-ble"]), Clock::start_hall(&[])]
    {
        let _viewer = server.connect("/api/v1/boards/ws").unwrap();
        let mut stalled = TcpStream::connect(server.address()).unwrap();
        stalled.write_all(b"GET /api/v1/boards HTTP/1.1\r\n").unwrap();
        kill(Pid::from_raw(server.child.id().cast_signed()), Signal::SIGINT).unwrap();
        assert!(wait_for("the end", || server.child.try_wait().unwrap()).success());
        assert_eq!(stalled.read(&mut [0]).unwrap_or(0), 0);
    }
}
