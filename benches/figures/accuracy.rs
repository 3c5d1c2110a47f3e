//! Time charged against the lever's own times, on a machine that is overloaded and keeps stopping the clock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal;

use crate::process::{Server, now, part, wait_for, with_plan};

const MOVES: usize = 10_000;

pub fn run() {
    let (dir, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(9));
    // Whole milliseconds, so that an error of a nanosecond shows in the time used or in the time left.
    let moves: Vec<_> = (0..MOVES).map(|_| random.u64(9..15)).collect();
    let mut presses = vec![now() + Duration::from_secs(2)];
    for &millis in &moves {
        presses.push(presses[presses.len() - 1] + Duration::from_millis(millis));
    }
    let clock = Server::start(
        with_plan(part("bouncing-lever"), &presses, dir.path()),
        "run",
        dir.path(),
        &["--control", "1h"],
    );
    clock.client(1).command("start");

    let (done, mut stalls, mut stalled) = (AtomicBool::new(false), 0, Duration::ZERO);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        while now() < presses[MOVES] {
            let stall = Duration::from_micros(random.u64(..500_000));
            thread::sleep(Duration::from_micros(random.u64(..500_000)));
            clock.signal(Signal::SIGSTOP);
            thread::sleep(stall);
            clock.signal(Signal::SIGCONT);
            (stalls, stalled) = (stalls + 1, stalled + stall);
        }
        done.store(true, Ordering::Relaxed);
    });

    let history = wait_for("every press", || {
        clock.get("history")["presses"].as_array().filter(|all| all.len() > MOVES).cloned()
    });
    let field = |press: usize, name: &str| history[press][name].as_u64().unwrap();
    // The first move began with a command, whose time is not known here.
    let (mut left, mut error) = ([field(0, "remaining_ms"), 3_600_000], 0);
    for (press, &millis) in (1..).zip(&moves) {
        left[press % 2] -= millis;
        error +=
            field(press, "used_ms").abs_diff(millis) + field(press, "remaining_ms").abs_diff(left[press % 2]);
    }
    println!("{} presses, {stalls} stalls of {stalled:.0?} in all: {error} ms of error", history.len() - 1);
}
