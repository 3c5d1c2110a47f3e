//! Holds the computer's radios to the clock's setting, whatever else blocks or unblocks them.

use std::fs::{File, OpenOptions};
use std::future::pending;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use flagfall_protocol::Fault;
use nix::fcntl::OFlag;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::time::sleep;

use crate::owner::Handle;

const DEVICE: &str = "/dev/rfkill";
/// A Bluetooth controller on a serial port, as a Pi's is, is not told of a block and keeps its links and
/// its advertising. So the service is given time to end them first, and HTTP to send its reply.
const TIME_TO_SIGN_OFF: Duration = Duration::from_secs(2);
/// A change must last this long to count as made. It also paces a contest with another program.
const TIME_TO_HOLD: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_secs(2);

/// One radio, as the kernel lists it.
#[derive(Clone, Copy)]
struct Switch {
    is_bluetooth: bool,
    block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Block {
    Soft,
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    BlockAll,
    UnblockAll,
    UnblockBluetooth,
}

impl Change {
    fn is_due(self, switch: Switch) -> bool {
        match self {
            Self::BlockAll => switch.block.is_none(),
            Self::UnblockAll => switch.block == Some(Block::Soft),
            Self::UnblockBluetooth => switch.is_bluetooth && switch.block == Some(Block::Soft),
        }
    }

    async fn make(self) -> io::Result<()> {
        const CHANGE_ALL: u8 = 3;
        let kind = if self == Self::UnblockBluetooth { 2 } else { 0 };
        // A `struct rfkill_event`: index, type, operation, soft block, hard block.
        let event = [0, 0, 0, 0, kind, CHANGE_ALL, (self == Self::BlockAll).into(), 0];
        // The kernel returns only when every driver has complied.
        tokio::task::spawn_blocking(move || open_to_change()?.write_all(&event)).await?
    }
}

/// Runs until the clock stops. While the radios are on, Wi-Fi is left as the system has set it.
pub async fn follow_radio_switch(clock: Handle, uses_bluetooth: bool) {
    let (mut changes, mut on) = (clock.changes(), clock.current().radios_are_on());
    // An earlier run may have blocked them.
    let mut has_blocked = !on;
    loop {
        let holding = async {
            if !on {
                sleep(TIME_TO_SIGN_OFF).await;
                has_blocked = true;
                return hold(&clock, Change::BlockAll).await;
            }
            if std::mem::take(&mut has_blocked) {
                clock.report(Fault::Radios, false);
                match Change::UnblockAll.make().await {
                    Ok(()) => tracing::info!("the radios are on"),
                    Err(error) => tracing::error!("cannot unblock the radios through {DEVICE}: {error}"),
                }
            }
            if uses_bluetooth { hold(&clock, Change::UnblockBluetooth).await } else { pending().await }
        };
        let switched = async {
            while changes.next().await?.radios_are_on() == on {}
            Some(!on)
        };
        let now_on = tokio::select! {
            () = holding => None,
            now_on = switched => now_on,
        };
        let Some(now_on) = now_on else { return };
        on = now_on;
    }
}

/// Makes the change, and makes it again whenever it is undone. It never ends.
async fn hold(clock: &Handle, change: Change) {
    let (is_undone, blocks) = (|| switches().any(|switch| change.is_due(switch)), change == Change::BlockAll);
    let (mut events, mut has_failed) = (None, false);
    // A block is made even with no radio in sight, as it also sets the state of any that comes later.
    let mut must_block = blocks;
    loop {
        // Opened before looking, so that nothing falls between the two.
        events = events.or_else(|| open_to_listen().ok());
        if must_block || is_undone() {
            let outcome = change.make().await;
            sleep(TIME_TO_HOLD).await;
            let failure = outcome.err().or_else(|| is_undone().then(|| io::Error::other("it does not last")));
            must_block = blocks && failure.is_some();
            clock.report(Fault::Radios, must_block);
            let what = if blocks { "block the radios" } else { "unblock Bluetooth" };
            match (&failure, std::mem::replace(&mut has_failed, failure.is_some())) {
                (None, _) => tracing::info!("used {DEVICE} to {what}"),
                (Some(why), false) => tracing::error!("cannot {what} through {DEVICE}: {why}"),
                (Some(_), true) => {}
            }
        } else {
            has_failed = false;
        }
        match &mut events {
            Some(open) if !has_failed => events = open.read_exact(&mut [0; 8]).await.ok().and(events),
            // Such as at boot, before udev has given the service its rights.
            _ => sleep(RETRY_AFTER).await,
        }
    }
}

fn open_to_change() -> io::Result<File> {
    OpenOptions::new().write(true).open(DEVICE)
}

/// It gives an event whenever a radio comes, goes or changes. It is no pipe, but can be read like one.
fn open_to_listen() -> io::Result<pipe::Receiver> {
    let file = OpenOptions::new().read(true).custom_flags(OFlag::O_NONBLOCK.bits()).open(DEVICE)?;
    pipe::Receiver::from_file_unchecked(file)
}

fn switches() -> impl Iterator<Item = Switch> {
    std::fs::read_dir("/sys/class/rfkill").into_iter().flatten().flatten().map(|entry| {
        let is = |file, value| {
            std::fs::read_to_string(entry.path().join(file)).is_ok_and(|text| text.trim() == value)
        };
        let block =
            [("hard", Block::Hard), ("soft", Block::Soft)].into_iter().find(|&(file, _)| is(file, "1"));
        Switch { is_bluetooth: is("type", "bluetooth"), block: block.map(|(_, block)| block) }
    })
}

/// The strongest block on any Bluetooth adapter.
pub fn bluetooth_block() -> Option<Block> {
    switches().filter(|switch| switch.is_bluetooth).filter_map(|switch| switch.block).max()
}

pub fn may_switch_radios() -> bool {
    open_to_change().is_ok()
}
