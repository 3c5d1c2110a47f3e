//! `flagfall run`: wires the owner to its inputs and outputs.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures_util::future::{join, join_all};
use nix::sys::mman::{MlockAllFlags, mlockall};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::serve::Site;
use super::{Failure, block_on, log, state_dir};
use crate::config::{Config, Hardware, Name};
use crate::daemon::{self, Handle, Inputs, NoInputs, Owner, Supervisor};
use crate::engine::Control;
use crate::hardware::{Battery, GpioInputs, Output, follow_radio_switch};
use crate::panel::record::Saved;
use crate::panel::{Debouncer, Face, Fault, Lever, LeverKind, Panel, Settings};
use crate::store::Keeper;
use crate::{ble, broadcast};

/// For the game to be stored and the displays blanked.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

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
    #[arg(long, value_name = "ADDR", value_parser = crate::web::server::address)]
    listen: Option<SocketAddr>,
    /// Where to keep the games and the token [default: ~/.local/state/flagfall]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// The time control to set up, such as 3+2, unless a stored game is unfinished
    #[arg(long, value_name = "SPEC")]
    control: Option<Control>,
    /// What to call the clock on Bluetooth and the network
    #[arg(long)]
    name: Option<Name>,
    #[command(flatten)]
    broadcast: broadcast::Settings,
}

impl Arguments {
    fn into_config(self) -> Result<Config> {
        let file = Config::load_or_default(self.config.as_deref())?;
        Ok(Config {
            name: self.name.or(file.name),
            panel: Settings { control: self.control.or(file.panel.control), ..file.panel },
            state_dir: self.state_dir.or(file.state_dir),
            store_mib: file.store_mib,
            broadcast: self.broadcast.or(file.broadcast),
            listen: self.listen.unwrap_or(file.listen),
            bluetooth: file.bluetooth.filter(|_| !self.no_ble),
            hardware: file.hardware.filter(|_| !self.simulate),
        })
    }
}

/// The lever and keys, opened.
pub struct Wired {
    pub lever: LeverKind,
    pub debouncer: Debouncer,
    pub inputs: Box<dyn Inputs>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    run_with(arguments, open_inputs)
}

pub fn run_with(arguments: Arguments, open: impl FnOnce(&Config) -> Result<Wired>) -> Result<(), Failure> {
    let control_is_asked_for = arguments.control.is_some();
    let config = arguments.into_config().map_err(Failure::BadInput)?;
    if config.hardware.is_some() {
        // Code that has yet to run would otherwise be fetched from a card that may have stalled.
        mlockall(MlockAllFlags::MCL_CURRENT).ok();
    }
    let _log = log::start();
    Ok(block_on(serve(config, control_is_asked_for, open))?)
}

async fn serve(
    config: Config,
    control_is_asked_for: bool,
    open: impl FnOnce(&Config) -> Result<Wired>,
) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let supervisor = Supervisor::from_environment();
    let state_dir = config.state_dir.clone().unwrap_or_else(state_dir::default);
    let (keeper, mut saved) =
        Keeper::open(state_dir.clone(), config.store_mib, state_dir::in_memory()).await?;
    if let Some(saved) = saved.as_mut().filter(|_| control_is_asked_for) {
        saved.memory.forget_configured_control();
    }
    let must_run = supervisor.is_present()
        || saved.as_ref().is_some_and(|saved| saved.played.panel.game().is_unfinished());

    let (owner, clock) = start_owner(&config, open(&config)?, saved.as_ref(), supervisor.clone())?;
    drop(saved);
    let blanked =
        config.hardware.as_ref().map(|hardware| start_devices(hardware, &clock, must_run)).transpose()?;
    let stored = tokio::spawn(keeper.follow(clock.clone()));
    if let Some(settings) = config.bluetooth {
        let name = config.name.clone().map(|name| name.0);
        tokio::spawn(ble::serve(clock.clone(), ble::Settings { name, ..settings }));
    }
    tokio::spawn(log::input_faults(clock.clone()));
    let mut site = Site { address: config.listen, name: config.name, state_dir, broadcast: config.broadcast }
        .start(clock.clone())?;
    while !supervisor.tell("READY=1") {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }

    let (outcome, site) = tokio::select! {
        ended = &mut site => (ended?.and(Err(anyhow!("the clock's own thread has failed"))), None),
        _ = terminate.recv() => (Ok(()), Some(site)),
        _ = interrupt.recv() => (Ok(()), Some(site)),
    };
    supervisor.tell("STOPPING=1");
    drop(owner);
    let stored = async { timeout(TIME_TO_STOP, stored).await.is_ok_and(|stored| stored.unwrap_or(false)) };
    let tidied = timeout(TIME_TO_STOP, join(join_all(blanked.unwrap_or_default()), join_all(site)));
    if !join(stored, tidied).await.0 {
        tracing::error!("the latest state of the game could not be stored");
    }
    outcome
}

fn open_inputs(config: &Config) -> Result<Wired> {
    let Some(hardware) = &config.hardware else {
        let lever = LeverKind::Simulated;
        return Ok(Wired {
            lever,
            debouncer: Debouncer::new(lever, Duration::ZERO, &[]),
            inputs: Box::new(NoInputs),
        });
    };
    let inputs = GpioInputs::open(hardware.inputs.clone())?;
    let debouncer = Debouncer::new(hardware.lever, hardware.settle, &inputs.levels());
    Ok(Wired { lever: hardware.lever, debouncer, inputs: Box::new(inputs) })
}

fn start_owner(
    config: &Config,
    Wired { lever, debouncer, inputs }: Wired,
    saved: Option<&Saved>,
    supervisor: Supervisor,
) -> Result<(Owner, Handle)> {
    let random = getrandom::u64()?;
    let [low, high, ..] = random.to_le_bytes();
    let settings = Settings {
        uses_bluetooth: config.bluetooth.is_some(),
        game_ids_after: u16::from_le_bytes([low, high]),
        charge: config.hardware.as_ref().and_then(|hardware| hardware.battery.as_ref()?.charge()),
        ..config.panel.clone()
    };
    let mut panel = Panel::new(Lever::new(lever, debouncer.lever_down()), settings);
    panel.advance(daemon::now());
    panel.start_recording(random.cast_signed(), daemon::wall_ms());
    saved.inspect(|saved| panel.restore(saved));
    if let Some(away) = panel.away() {
        tracing::warn!("the game is paused at its last checkpoint, {:.1?} before the restart", away.time);
    }
    Ok(Owner::start(panel, debouncer, inputs, supervisor)?)
}

/// Returns a channel for each output, which closes once it has been blanked. A builder at a terminal is
/// told at once of a device that does not answer. For a service, or with a game in play, it is only a fault.
fn start_devices(hardware: &Hardware, clock: &Handle, must_run: bool) -> Result<Vec<oneshot::Receiver<()>>> {
    // All are opened before any is lit, so that an error leaves no digits behind.
    let mut outputs = Output::all(hardware.display.as_ref(), hardware.signals.as_ref());
    if !must_run {
        outputs.iter_mut().try_for_each(|output| output.show(&Face::default(), true))?;
    }
    match hardware.battery.as_ref().map(Battery::open) {
        Some(Ok(battery)) => battery.watch(clock.clone())?,
        Some(Err(error)) if !must_run => return Err(error),
        Some(Err(error)) if clock.report(Fault::Gauge, true) => tracing::error!("{error:#}"),
        _ => {}
    }
    tokio::spawn(follow_radio_switch(clock.clone()));
    outputs.into_iter().map(|output| output.follow(clock.clone())).collect()
}
