//! The hall's config file, and its password.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::support::{Clock, run, wait_for};

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn start(config: &str, flags: &[&str]) -> Clock {
    Clock::start_hall(&[&["--config", file(config).path().to_str().unwrap()], flags].concat())
}

fn unlock(hall: &Clock, password: &str) -> (u16, Value) {
    hall.post_without_token("hall/unlock", &json!({ "password": password }))
}

#[test]
fn a_config_saved_by_notepad_is_obeyed_and_a_flag_overrides_it() {
    let clock = Clock::start(&["--no-ble", "--name", "Corner"]);
    let config = format!(
        "\u{feff}password = 'Läufer auf f7'\r\n[clocks]\r\naddresses = ['{}']\r\n[broadcast]\r\ndelay = '15m'\r\n",
        clock.address()
    );
    for (flags, delay_ms) in [(&[][..], 900_000), (&["--delay", "1m"], 60_000)] {
        let hall = start(&config, flags);
        assert_eq!(unlock(&hall, "Läufer auf f7 "), (200, json!({ "token": hall.token() })));
        let overview = wait_for("the clock", || {
            let request = crate::support::agent().get(format!("{}api/v1/hall", hall.url));
            let mut reply = request.header("Authorization", hall.bearer()).call().unwrap();
            let overview: Value = serde_json::from_reader(reply.body_mut().as_reader()).unwrap();
            (overview["spares"][0]["name"] == "Corner").then_some(overview)
        });
        assert_eq!(overview["delay_ms"], delay_ms);
    }
}

#[test]
fn guessing_the_password_is_slowed_but_the_token_always_unlocks() {
    let hall = start("password = 'correct horse'", &[]);
    let statuses: Vec<_> = std::iter::repeat_with(|| unlock(&hall, "Correct horse").0).take(50).collect();
    assert_eq!(statuses[..5], [401; 5]);
    assert!(statuses.contains(&429) && !statuses.contains(&200), "{statuses:?}");
    assert_eq!(unlock(&hall, &hall.token()).0, 200);
}

#[test]
fn with_no_password_none_unlocks() {
    let hall = Clock::start_hall(&[]);
    assert_eq!(["", "password", &hall.token()].map(|typed| unlock(&hall, typed).0), [401, 401, 200]);
}

#[test]
fn a_mistake_is_named_with_its_line_and_a_password_is_not_repeated() {
    for (text, complaint) in [
        ("password = 'secret'", "line 1: a password has 8 to 128 characters"),
        ("\npassword = secret and long", "line 2: "),
        ("version = 2\nwifi = 1", "only version 1"),
        ("[lever]", "unknown key `lever`"),
        ("[clocks]\naddresses = [\n'ble:Board 1']", "line 3: this needs the clock's address on the network"),
        ("[mqtt]\nbroker = 'lan'\npassword_file = '/secret'", "line 3: a password needs a `user` too"),
        ("state_dir = '~/hall'", "write the path in full"),
        ("[pgn]\nfile = '~/round.pgn'", "line 2: write the path in full"),
        ("[broadcast]\ntext_dir = '~/obs'", "line 2: write the path in full"),
        ("pasword = 'secret and long'", "line 1: unknown key `pasword`"),
        ("[pgn]\nfile = '/tmp/round.pgn'\nout = '/tmp/round.pgn'", "would be written over"),
        ("[mqtt]\nbroker = 'lan'\nprefix = 'a/#'", "cannot begin a topic"),
    ] {
        let config = file(text);
        for command in [["check-config", "--hall"], ["hall", "--config"]] {
            let ran = run(&[command[0], command[1], config.path().to_str().unwrap()], "");
            assert!(
                ran.status == 2 && ran.err.contains(complaint) && !ran.err.contains("secret"),
                "{}",
                ran.err
            );
        }
    }
}

#[test]
fn a_config_of_format_1_is_still_read() {
    let ran = run(&["check-config", "--hall", "tests/stores/hall-config-1.toml"], "");
    assert!(ran.out.contains("unlocked by its password"), "{}", ran.err);
}
