//! Ten thousand games: played in a row, and in the store at start-up.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::percentile;
use crate::process::{Server, flagfalld, wait_for};

const GAMES: u64 = 10_000;
const PLIES: usize = 20;
/// Enough that together they may send commands as fast as the clock takes them.
const CLIENTS: u8 = 250;
const LIMIT_MIB: u64 = 4;

/// Calls `look` after every thousand.
fn play(clock: &Server, mut look: impl FnMut(u64)) {
    let mut clients: Vec<_> = (1..=CLIENTS).map(|number| clock.client(number)).collect();
    let presses = ["press white", "press black"].into_iter().cycle().take(PLIES);
    let game: Vec<_> = ["control 3+2", "start"].into_iter().chain(presses).chain(["result 1-0"]).collect();
    let mut turns = (0..clients.len()).cycle();
    for played in 1..=GAMES {
        for (command, turn) in game.iter().zip(&mut turns) {
            clients[turn].command(command);
        }
        if played % 1000 == 0 {
            look(played);
        }
    }
    let newest = || clock.get("games?limit=1")["games"][0].clone();
    wait_for("the store to have every game", || {
        (newest()["number"] == GAMES && newest()["result"] == "1-0").then_some(())
    });
}

fn stored_mib(dir: &Path, name: &str) -> f64 {
    dir.join(name).metadata().unwrap().len() as f64 / f64::from(1 << 20)
}

pub fn in_a_row() {
    let dir = tempfile::tempdir().unwrap();
    let config = dir.path().join("config.toml");
    std::fs::write(&config, format!("store_mib = {LIMIT_MIB}")).unwrap();
    let clock = Server::start(flagfalld(), dir.path(), &["--config", config.to_str().unwrap()]);
    play(&clock, |played| {
        let [store, log] = ["games.db", "games.db-wal"].map(|name| stored_mib(dir.path(), name));
        let resident = clock.megabytes("VmRSS");
        println!(
            "{played:5} games: {resident:.1} MB resident; the store has {store:.2} of {LIMIT_MIB} MiB, and its log {log:.2}"
        );
    });
}

pub fn start_up() {
    let [empty, full] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    drop(Server::start(flagfalld(), empty.path(), &[]));
    play(&Server::start(flagfalld(), full.path(), &[]), |_| {});
    let mut times = [Vec::<Duration>::new(), Vec::new()];
    for _ in 0..51 {
        for (dir, times) in [&empty, &full].into_iter().zip(&mut times) {
            let (began, clock) = (Instant::now(), Server::start(flagfalld(), dir.path(), &[]));
            assert!(clock.get("state")["display"]["left"].as_str().is_some_and(|digits| !digits.is_empty()));
            times.push(began.elapsed());
        }
    }
    let (size, [empty, full]) =
        (stored_mib(full.path(), "games.db"), times.map(|mut times| percentile(&mut times, 50)));
    println!(
        "empty {empty:.1?}; with {GAMES} games in {size:.0} MiB {full:.1?}: {:.2}×",
        full.div_duration_f64(empty)
    );
}
