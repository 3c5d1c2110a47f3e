//! Configs and commands.

use super::folder::{entries, releases};
use crate::support::{Ran, run};

fn complaint(what: &str, ran: &Ran) -> Option<String> {
    (ran.status != 0).then(|| format!("`{what}` is not understood: {}", ran.err.trim()))
}

#[test]
fn every_config_is_still_accepted() {
    for release in releases() {
        let check = |file: &str| complaint(file.rsplit('/').next()?, &run(&["check-config", file], ""));
        let files = entries(&release.dir.join("config"));
        release
            .assert_kept(&files.iter().filter_map(|file| check(file.to_str().unwrap())).collect::<Vec<_>>());
    }
}

/// A clock that refuses a command has understood it, and `replay` then still succeeds.
#[test]
fn every_command_is_still_understood() {
    for release in releases() {
        let text = release.read("commands.txt");
        let commands = text.lines().flat_map(|line| line.split("; "));
        let check = |command| complaint(command, &run(&["replay", "-"], format!("0 {command}")));
        release.assert_kept(&commands.filter_map(check).collect::<Vec<_>>());
    }
}
