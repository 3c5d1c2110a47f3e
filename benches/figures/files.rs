//! The commands on files, at a usual size and at ten times that.

use std::path::Path;
use std::process::{Command, Stdio};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::process::part;

const TURNS: usize = 11;

/// Gives the arguments, having written the files.
type Case = fn(&Path, usize) -> Vec<String>;

/// Each usual size is at the large end of real use, so that starting the program hides little.
const CASES: [(&str, usize, Case); 6] = [
    ("script, presses", 2000, |dir, size| arguments(dir, &["replay"], [script(size)])),
    ("PGN to time, games", 500, |dir, size| {
        arguments(dir, &["pgn", "merge", "--game", "1"], [pgn(size), script(80)])
    }),
    ("TRF of 9 rounds, players", 998, |dir, size| arguments(dir, &["trf", "standings"], [trf(size, 9)])),
    ("Arena CSV, games", 5000, |dir, size| arguments(dir, &["arena", "standings"], [arena(size)])),
    ("Arena PGN, games", 1000, |dir, size| arguments(dir, &["arena", "standings"], [pgn(size)])),
    ("series, events of 100", 50, |dir, size| arguments(dir, &["series"], (0..size).map(night))),
];

pub fn run() {
    for (name, usual, case) in CASES {
        let dirs = [usual, 10 * usual].map(|size| (tempfile::tempdir().unwrap(), size));
        let commands = dirs.each_ref().map(|(dir, size)| case(dir.path(), *size));
        // A shared machine's speed comes and goes, so the two take turns that last about as long.
        let turn = |_| [mean_cost(&commands[0], 10), mean_cost(&commands[1], 1)];
        let mut turns: Vec<_> = (0..TURNS).map(turn).collect();
        turns.sort_by(|one, other| (one[1].0 / one[0].0).total_cmp(&(other[1].0 / other[0].0)));
        let [small, large] = turns[TURNS / 2];
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!(
            "{name}: {usual} in {:.1} ms and {:.1} MB; ten times that in {:.1} ms and {:.1} MB: {time:.1}× and {memory:.1}×",
            small.0, small.1, large.0, large.1
        );
    }
}

/// Milliseconds and megabytes.
fn mean_cost(arguments: &[String], runs: u32) -> (f64, f64) {
    let (micros, kib) =
        (0..runs).map(|_| cost(arguments)).fold((0, 0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
    (micros as f64 / 1e3 / f64::from(runs), kib as f64 * 1024.0 / 1e6 / f64::from(runs))
}

/// Microseconds of processor time, and KiB of memory at the peak.
fn cost(arguments: &[String]) -> (i64, i64) {
    let metered = part("meter").args(arguments).stderr(Stdio::inherit()).output().unwrap();
    assert!(metered.status.success());
    serde_json::from_slice(&metered.stdout).unwrap()
}

/// The kernel adds up a process's children, so each run needs a parent of its own.
pub fn meter() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
    let status = command.args(std::env::args().skip(1)).stdout(Stdio::null()).status().unwrap();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    println!("[{}, {}]", (usage.user_time() + usage.system_time()).num_microseconds(), usage.max_rss());
    std::process::exit(status.code().unwrap_or(-1));
}

fn arguments(dir: &Path, words: &[&str], files: impl IntoIterator<Item = String>) -> Vec<String> {
    let save = |(index, text): (usize, String)| {
        std::fs::write(dir.join(index.to_string()), text).unwrap();
        dir.join(index.to_string()).display().to_string()
    };
    words.iter().map(ToString::to_string).chain(files.into_iter().enumerate().map(save)).collect()
}

pub fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n") + "\n"
}

pub fn script(presses: usize) -> String {
    let press = |press: usize| format!("{0} press {1}\n{0} show", press + 1, ["white", "black"][press % 2]);
    "0 control 3+2\n0 start\n".to_owned() + &lines(presses, press)
}

/// Each player has about twenty of the games.
fn players(game: usize, games: usize) -> [usize; 2] {
    [game % (games / 10), (game + 1 + game / (games / 10)) % (games / 10)]
}

pub fn pgn(games: usize) -> String {
    let moves = lines(40, |number| {
        format!("{0}. Nf3 {{ [%clk 0:03:00] }} {0}... Nf6 {{ [%clk 0:03:00] }}", number + 1)
    });
    lines(games, |game| {
        let ([white, black], time) = (
            players(game, games),
            [game / 3600 % 24, game / 60 % 60, game % 60].map(|part| format!("{part:02}")),
        );
        format!(
            "[White \"P{white}\"]\n[Black \"P{black}\"]\n[Result \"1-0\"]\n[UTCDate \"2026.01.07\"]\n[UTCTime \"{}\"]\n\
             [TimeControl \"180+2\"]\n\n{moves}1-0\n",
            time.join(":")
        )
    })
}

fn arena(games: usize) -> String {
    let game = |game: usize| {
        let ([white, black], result) = (players(game, games), ["1-0", "0-1", "1/2-1/2"][game % 3]);
        format!("P{white},P{black},1500,1600,{result},50,")
    };
    "white,black,white_rating,black_rating,result,plies,berserk\n".to_owned() + &lines(games, game)
}

pub fn trf(players: usize, rounds: usize) -> String {
    let half = players / 2;
    lines(players, |player| {
        let round = |round: usize| {
            let white = if player < half { player } else { (player + half - round) % half };
            let (opponent, color) =
                if player < half { (half + (player + round) % half, 'w') } else { (white, 'b') };
            let results = if player < half { ['1', '=', '0'] } else { ['0', '=', '1'] };
            format!("  {:4} {color} {}", opponent + 1, results[(white * white / 7 + white * round) % 3])
        };
        format!(
            "001 {:4}      {:33} 2000{:37}{}",
            player + 1,
            format!("P{player}"),
            "",
            (0..rounds).map(round).collect::<String>()
        )
    })
}

fn night(seed: usize) -> String {
    let mut members: Vec<_> = (0..300).collect();
    fastrand::Rng::with_seed(seed as u64).shuffle(&mut members);
    "rank,name\n".to_owned() + &lines(100, |place| format!("{},P{}", place + 1, members[place]))
}
