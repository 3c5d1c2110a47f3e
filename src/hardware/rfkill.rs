//! Blocks every radio of the computer, Wi-Fi included, while the radios are set to off.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::time::Duration;

use flagfall_protocol::Fault;

use crate::owner::Handle;

const DEVICE: &str = "/dev/rfkill";
/// A Bluetooth controller on a serial port, as a Pi's is, is not told of a block and keeps its links and
/// its advertising. So the service is given time to end them first, and HTTP to send its reply.
const TIME_TO_SIGN_OFF: Duration = Duration::from_secs(2);
const ALL_RADIOS: u8 = 0;
const CHANGE_ALL: u8 = 3;

/// Runs until the clock stops. Until the radios are first switched off, they are left as the system set them.
pub async fn follow_radio_switch(clock: Handle) {
    let (mut changes, mut was_on) = (clock.changes(), true);
    while let Some(panel) = changes.next().await {
        let on = panel.radios_are_on();
        if on == was_on {
            continue;
        }
        if !on {
            tokio::time::sleep(TIME_TO_SIGN_OFF).await;
            if clock.current().radios_are_on() {
                continue;
            }
        }
        was_on = on;
        // The kernel returns only when every driver has complied.
        let outcome =
            tokio::task::spawn_blocking(move || block(!on)).await.unwrap_or_else(|error| Err(error.into()));
        clock.report(Fault::Radios, outcome.is_err() && !on);
        match outcome {
            Ok(()) => tracing::info!("the radios are {}", if on { "on" } else { "off" }),
            Err(error) => tracing::error!("cannot switch the board's radios through {DEVICE}: {error}"),
        }
    }
}

fn block(blocked: bool) -> io::Result<()> {
    // A `struct rfkill_event`: index, type, operation, soft block, hard block.
    OpenOptions::new().write(true).open(DEVICE)?.write_all(&[
        0,
        0,
        0,
        0,
        ALL_RADIOS,
        CHANGE_ALL,
        blocked.into(),
        0,
    ])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Block {
    Soft,
    Hard,
}

/// The strongest block on any Bluetooth adapter.
pub fn bluetooth_block() -> Option<Block> {
    let block = |switch: std::fs::DirEntry| {
        let is = |file, value| {
            std::fs::read_to_string(switch.path().join(file)).is_ok_and(|text| text.trim() == value)
        };
        let found =
            [("hard", Block::Hard), ("soft", Block::Soft)].into_iter().find(|&(file, _)| is(file, "1"));
        found.filter(|_| is("type", "bluetooth")).map(|(_, block)| block)
    };
    std::fs::read_dir("/sys/class/rfkill").ok()?.flatten().filter_map(block).max()
}
