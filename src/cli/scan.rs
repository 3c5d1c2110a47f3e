//! `flagfall scan`.

use std::io::{Write, stderr, stdout};
use std::time::Duration;

use flagfall_client::bluetooth::{Radio, ScannedClock};
use flagfall_protocol::{ClockPhase, Color, Outcome, format_time};

use super::watch::plain;
use super::{Failure, block_on};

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
    let clocks = block_on(async { Ok(Radio::open(arguments.adapter.as_deref()).await?.scan(time).await?) })?;
    if clocks.is_empty() {
        writeln!(stderr(), "No clock was heard in {} s.", arguments.seconds)?;
    } else if !arguments.json {
        writeln!(stdout(), "{:29}  {:17}  {:>8}  {:>8}  STATE", "NAME", "ADDRESS", "WHITE", "BLACK")?;
    }
    for clock in &clocks {
        writeln!(
            stdout(),
            "{}",
            if arguments.json { serde_json::to_string(&Line::of(clock))? } else { row(clock) }
        )?;
    }
    Ok(())
}

/// What `--json` prints of a clock.
#[derive(serde::Serialize)]
struct Line<'a> {
    name: &'a str,
    address: String,
    seq: u8,
    phase: ClockPhase,
    turn: Color,
    white_ms: i32,
    black_ms: i32,
    first_flag: Option<Color>,
    result: Option<Outcome>,
    has_proposal: bool,
    low_battery: bool,
    fault: bool,
}

impl<'a> Line<'a> {
    fn of(ScannedClock { name, address, advertisement: heard, .. }: &'a ScannedClock) -> Self {
        Self {
            name,
            address: address.to_string(),
            seq: heard.seq,
            phase: heard.phase,
            turn: heard.turn,
            white_ms: heard.times_ms.white,
            black_ms: heard.times_ms.black,
            first_flag: heard.first_flag,
            result: heard.result,
            has_proposal: heard.has_proposal,
            low_battery: heard.low_battery,
            fault: heard.fault,
        }
    }
}

fn row(ScannedClock { name, address, advertisement: heard, .. }: &ScannedClock) -> String {
    let notes = [
        Some(if heard.phase == ClockPhase::Running {
            format!("{} to move", heard.turn.word())
        } else {
            heard.phase.to_string()
        }),
        heard.first_flag.map(|color| format!("{}'s flag", color.word())),
        heard.result.map(|result| result.to_string()),
        heard.has_proposal.then(|| "result waiting".to_owned()),
        heard.low_battery.then(|| "low battery".to_owned()),
        heard.fault.then(|| "fault".to_owned()),
    ];
    let [white, black] = Color::ALL.map(|color| format_time(heard.times_ms[color].into()));
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("{:29}  {address}  {white:>8}  {black:>8}  {notes}", plain(name))
}
