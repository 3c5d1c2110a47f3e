//! What a running clock costs when nobody looks. The rig measures a wired one.

use std::collections::HashMap;
use std::thread::sleep;
use std::time::Duration;

use crate::process::{Server, flagfalld};

pub fn run() {
    // Under twenty minutes, so that the digits change every second.
    let dir = tempfile::tempdir().unwrap();
    let clock = Server::start(flagfalld(), dir.path(), &["--control", "15m"]);
    clock.client(1).command("start");
    // The threads that helped it start end after ten idle seconds.
    sleep(Duration::from_secs(12));
    let (before, used) = (clock.wake_ups().into_iter().collect::<HashMap<_, _>>(), clock.processor_time());
    sleep(Duration::from_secs(20));
    let rate = |(name, count): (String, u64)| ((count - before.get(&name).unwrap_or(&0)) as f64 / 20.0, name);
    let rates: Vec<_> = clock.wake_ups().into_iter().map(rate).collect();
    let (total, used) =
        (rates.iter().map(|(rate, _)| rate).sum::<f64>(), clock.processor_time().saturating_sub(used) / 20);
    println!(
        "{:.1} MB resident, {total:.1} wake-ups and {used:.1?} of processor a second",
        clock.megabytes("VmRSS")
    );
    println!(
        "{:.1} MB of that is its own data, and the rest code. By thread: {rates:?}",
        clock.megabytes("RssAnon")
    );
}
