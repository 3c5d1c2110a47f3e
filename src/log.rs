//! The daemon's log: standard error, which under systemd is the journal.

use std::io::{IsTerminal, stderr};
use std::os::fd::AsFd;
use std::{env, fmt};

use flagfall_panel::Faults;
use flagfall_protocol::Fault;
use tracing::{Event, Level, Subscriber};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

use crate::owner::Handle;

const QUEUED_LINES: usize = 256;

/// Lines are dropped rather than waited for, so a stalled log stalls nothing else. That rules out
/// tracing-journald, which blocks when the journal does.
pub fn start() -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(stderr());
    let log =
        tracing_subscriber::fmt().with_writer(writer).with_ansi(stderr().is_terminal()).with_target(false);
    if goes_to_the_journal() {
        log.event_format(WithPriority).init();
    } else {
        log.init();
    }
    guard
}

/// The variable is inherited by shells too, so it must name this very stream.
fn goes_to_the_journal() -> bool {
    let stream =
        nix::sys::stat::fstat(stderr().as_fd()).map(|file| format!("{}:{}", file.st_dev, file.st_ino));
    stream.is_ok_and(|stream| env::var("JOURNAL_STREAM") == Ok(stream))
}

/// The journal reads the priority from a prefix, and adds the time itself.
struct WithPriority;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N>
    for WithPriority
{
    fn format_event(&self, context: &FmtContext<S, N>, mut line: Writer, event: &Event) -> fmt::Result {
        let priority = match *event.metadata().level() {
            Level::ERROR => 3,
            Level::WARN => 4,
            _ => 6,
        };
        write!(line, "<{priority}>")?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}

/// The owner never logs, so this does it on its behalf.
pub async fn input_faults(clock: Handle) {
    let (mut changes, mut known) = (clock.changes(), Faults::default());
    while let Some(panel) = changes.next().await {
        let before = std::mem::replace(&mut known, panel.faults());
        for (fault, failed, mended) in [
            (Fault::Input, "the lever and keys cannot be read", "the lever and keys can be read again"),
            (
                Fault::Lever,
                "the lever is between its sensors, or one has failed",
                "the lever is on one sensor again",
            ),
        ] {
            match (before.has(fault), known.has(fault)) {
                (false, true) => tracing::error!("{failed}"),
                (true, false) => tracing::info!("{mended}"),
                _ => {}
            }
        }
    }
}
