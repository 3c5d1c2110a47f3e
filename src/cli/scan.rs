//! `flagfall scan`.

use std::io::{Write, stderr, stdout};
use std::time::Duration;

use super::watch::plain;
use super::{Failure, block_on};
use crate::client::ble::{Radio, Sighting};
use crate::wire::{Stage, written};

#[derive(clap::Args)]
pub struct Arguments {
    /// How long to listen
    #[arg(long, default_value_t = 4, value_parser = super::count_up_to::<600>)]
    seconds: u16,
    /// Print a line of JSON for each clock
    #[arg(long)]
    json: bool,
    /// The Bluetooth adapter to use, such as hci1
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let time = Duration::from_secs(arguments.seconds.into());
    let clocks = block_on(async { Radio::open(arguments.adapter.as_deref()).await?.scan(time).await })?;
    if clocks.is_empty() {
        writeln!(stderr(), "No clock was heard in {} s.", arguments.seconds)?;
    } else if !arguments.json {
        writeln!(stdout(), "{:29}  {:17}  {:>8}  {:>8}  STATE", "NAME", "ADDRESS", "WHITE", "BLACK")?;
    }
    for clock in &clocks {
        writeln!(stdout(), "{}", if arguments.json { serde_json::to_string(clock)? } else { row(clock) })?;
    }
    Ok(())
}

fn row(Sighting { name, address, heard, .. }: &Sighting) -> String {
    let notes = [
        Some(if heard.phase == Stage::Running {
            format!("{} to move", heard.turn)
        } else {
            heard.phase.to_string()
        }),
        heard.first_flag.map(|color| format!("{color}'s flag")),
        heard.result.map(str::to_owned),
        heard.result_waiting.then(|| "result waiting".to_owned()),
        heard.low_battery.then(|| "low battery".to_owned()),
        heard.fault.then(|| "fault".to_owned()),
    ];
    let [white, black] = [heard.white_ms, heard.black_ms].map(|millis| written(millis.into()));
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("{:29}  {address}  {white:>8}  {black:>8}  {notes}", plain(name))
}
