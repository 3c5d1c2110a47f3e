//! `flagfall run`: wires the owner to its inputs and outputs.

use std::io::{IsTerminal, Write, stderr, stdout};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::future::join_all;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

use super::{Failure, block_on, state_dir};
use crate::config::{Config, Hardware};
use crate::daemon::{Handle, NoInputs, Owner};
use crate::engine::Control;
use crate::hardware::{Battery, GpioInputs, Output, follow_radio_switch};
use crate::panel::{Debouncer, Fault, Faults, Lever, LeverKind, Panel, Settings};
use crate::web::Token;
use crate::{ble, web};

const RETRY_LISTENING_AFTER: Duration = Duration::from_secs(2);
const BLANKING_TIMEOUT: Duration = Duration::from_secs(2);
const QUEUED_LOG_LINES: usize = 256;

#[derive(Default, clap::Args)]
pub struct Arguments {
    /// The config file. Without one, the clock is simulated
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Leave the config's lever, keys and displays alone, and use the page's
    #[arg(long)]
    simulate: bool,
    /// Do not use Bluetooth
    #[arg(long)]
    no_ble: bool,
    /// Where to serve the page and the API [default: 127.0.0.1:8064]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// Where to keep the token [default: ~/.local/state/flagfall]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// The time control to set up, such as 3+2
    #[arg(long, value_name = "SPEC")]
    control: Option<Control>,
}

impl Arguments {
    fn into_config(self) -> Result<Config> {
        let file = Config::load_or_default(self.config.as_deref())?;
        Ok(Config {
            panel: Settings { control: self.control.or(file.panel.control), ..file.panel },
            state_dir: self.state_dir.or(file.state_dir),
            listen: self.listen.unwrap_or(file.listen),
            bluetooth: file.bluetooth.filter(|_| !self.no_ble),
            hardware: file.hardware.filter(|_| !self.simulate),
        })
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let config = arguments.into_config().map_err(Failure::BadInput)?;
    let _log = start_logging();
    Ok(block_on(serve(config))?)
}

/// Lines are dropped rather than waited for, so a stalled log stalls nothing else.
fn start_logging() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LOG_LINES).finish(stderr());
    tracing_subscriber::fmt().with_writer(writer).with_ansi(stderr().is_terminal()).with_target(false).init();
    guard
}

async fn serve(config: Config) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (owner, clock) = start_owner(&config)?;
    let blanked = config.hardware.as_ref().map(|hardware| start_devices(hardware, &clock)).transpose()?;
    if let Some(settings) = config.bluetooth {
        tokio::spawn(ble::serve(clock.clone(), settings));
    }
    tokio::spawn(log_input_faults(clock.clone()));
    let state_dir = config.state_dir.unwrap_or_else(state_dir::default);

    let outcome = tokio::select! {
        Err(error) = serve_http(&clock, config.listen, &state_dir) => Err(error),
        () = clock.stopped() => Err(anyhow::anyhow!("the clock's own thread has failed")),
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    drop(owner);
    tokio::time::timeout(BLANKING_TIMEOUT, join_all(blanked.unwrap_or_default())).await.ok();
    outcome
}

fn start_owner(config: &Config) -> Result<(Owner, Handle)> {
    let [low, high, ..] = getrandom::u32()?.to_le_bytes();
    let settings = Settings {
        uses_bluetooth: config.bluetooth.is_some(),
        game_ids_after: u16::from_le_bytes([low, high]),
        charge: config.hardware.as_ref().and_then(|hardware| hardware.battery.as_ref()?.charge()),
        ..config.panel.clone()
    };
    Ok(if let Some(hardware) = &config.hardware {
        let inputs = GpioInputs::open(hardware.inputs.clone())?;
        let debouncer = Debouncer::new(hardware.lever, hardware.settle, &inputs.levels());
        Owner::start(
            Panel::new(Lever::new(hardware.lever, debouncer.lever_down()), settings),
            debouncer,
            inputs,
        )?
    } else {
        Owner::start(
            Panel::simulated(settings),
            Debouncer::new(LeverKind::Simulated, Duration::ZERO, &[]),
            NoInputs,
        )?
    })
}

/// Returns a channel for each output, which closes once it has been blanked.
fn start_devices(hardware: &Hardware, clock: &Handle) -> Result<Vec<oneshot::Receiver<()>>> {
    // All are opened before any is lit, so that an error leaves no digits behind.
    let battery = hardware.battery.as_ref().map(Battery::open).transpose()?;
    let outputs =
        [hardware.display.as_ref().map(Output::displays), hardware.signals.as_ref().map(Output::signals)];
    let outputs = outputs.into_iter().flatten().collect::<Result<Vec<_>>>()?;
    tokio::spawn(follow_radio_switch(clock.clone()));
    battery.map(|battery| battery.watch(clock.clone())).transpose()?;
    outputs.into_iter().map(|output| output.follow(clock.clone())).collect()
}

/// The owner never logs, so this does it on its behalf.
async fn log_input_faults(clock: Handle) {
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

async fn serve_http(clock: &Handle, address: SocketAddr, state_dir: &Path) -> Result<()> {
    let token = token(clock, state_dir.to_owned()).await?;
    let listener = listen(clock, address).await?;
    let kind = if clock.is_simulated() { "A simulated clock" } else { "The clock" };
    writeln!(stdout(), "{kind} is running. Its page is at http://{}/", listener.local_addr()?).ok();
    web::serve(listener, clock.clone(), token).await;
    Ok(())
}

/// Without a disk the clock still runs, with a token that nobody knows.
async fn token(clock: &Handle, state_dir: PathBuf) -> Result<Token> {
    tokio::task::spawn_blocking(move || Token::load_or_create(&state_dir)).await?.or_else(|error| {
        clock.report(Fault::Disk, true);
        tracing::error!("commands that need the token will be refused: {error:#}");
        Token::generate()
    })
}

/// A real clock plays on without its network. A simulated one is nothing without its page.
async fn listen(clock: &Handle, address: SocketAddr) -> Result<TcpListener> {
    loop {
        match TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}")) {
            Ok(listener) => {
                clock.report(Fault::Network, false);
                return Ok(listener);
            }
            Err(error) if clock.is_simulated() => bail!("{error:#}; choose another address with --listen"),
            Err(error) if clock.report(Fault::Network, true) => tracing::error!("{error:#}; trying again"),
            Err(_) => {}
        }
        tokio::time::sleep(RETRY_LISTENING_AFTER).await;
    }
}
