//! `flagfalld`, and `flagfall run`: starts the owner with its inputs and outputs, and stops them in order.

mod arguments;
mod http_thread;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Parser;
use flagfall_panel::record::Saved;
use flagfall_panel::{Debouncer, Face, Lever, LeverKind, Panel, PanelSettings};
use flagfall_protocol::Fault;
use flagfall_serve::{Tasks, stop_signal, time};
use nix::sys::mman::{MlockAllFlags, mlockall};
use nix::sys::prctl::set_thp_disable;

pub use self::arguments::Arguments;
use self::http_thread::HttpThread;
use crate::config::{Config, Hardware};
use crate::hardware::{Battery, GpioInputs, Output, follow_radio_switch};
use crate::owner::{Handle, Inputs, NoInputs, Owner, Systemd};
use crate::program::{Failure, block_on, exit_status};
use crate::store::Checkpointer;
use crate::tokens::Tokens;
use crate::{bluetooth, computer, log, state_dir};

/// For the game to be stored and the displays blanked.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

/// A tournament chess clock. It is `flagfall run` in a smaller program, for a service to keep in memory.
#[derive(Parser)]
#[command(name = "flagfalld", version)]
pub struct Program {
    #[command(flatten)]
    pub arguments: Arguments,
}

/// Runs the `flagfalld` program on the process's arguments.
pub fn main() -> ExitCode {
    exit_status(run(Program::parse().arguments))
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
    // The kernel may otherwise give a thread's stack a page of 2 MB.
    set_thp_disable(true).ok();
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
    let (told_to_stop, tasks) = (stop_signal()?, Tasks::default());
    let systemd = Systemd::from_environment();
    let state_dir = config.state_dir.clone().unwrap_or_else(state_dir::default);
    let (checkpointer, mut saved) =
        Checkpointer::open(state_dir.clone(), config.store_mib, state_dir::in_memory()).await?;
    if let Some(saved) = saved.as_mut().filter(|_| control_is_asked_for) {
        saved.memory.forget_configured_control();
    }
    let must_run =
        systemd.is_present() || saved.as_ref().is_some_and(|saved| saved.played.panel.game().is_unfinished());

    let (owner, clock) = start_owner(&config, open(&config)?, saved.as_ref(), systemd.clone())?;
    drop(saved);
    if let Some(hardware) = &config.hardware {
        start_devices(hardware, &clock, &tasks, must_run)?;
        tasks.spawn(follow_radio_switch(clock.clone(), config.bluetooth.is_some()));
        tasks.spawn(computer::report_address(clock.clone(), config.listen));
        tasks.spawn(computer::switch_off_when_asked(clock.clone()));
    }
    clock.report(Fault::Config, config.panel.mistake_in_line.is_some());
    let tokens = Tokens::new(state_dir.clone());
    let stored = tasks.spawn_to_end(checkpointer.follow(clock.clone()));
    if let Some(settings) = config.bluetooth {
        let network = bluetooth::NetworkAccess { listen: config.listen, tokens: tokens.clone() };
        tasks.spawn(bluetooth::serve(clock.clone(), settings, network));
    }
    tasks.spawn(log::input_faults(clock.clone()));
    let http_failed = HttpThread { address: config.listen, tokens, state_dir, broadcast: config.broadcast }
        .start(clock.clone(), &tasks)?;
    while !systemd.tell("READY=1") {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }

    let outcome = tokio::select! {
        () = told_to_stop => Ok(()),
        () = clock.stopped() => Err(anyhow!("the clock's own thread has failed")),
        ended = http_failed => Err(ended.unwrap_or_else(|_| anyhow!("the HTTP thread has failed"))),
    };
    systemd.tell("STOPPING=1");
    // The owner first: its last checkpoint is what the store then waits to write.
    drop(owner);
    tasks.stop(TIME_TO_STOP).await;
    if !(stored.is_finished() && stored.await.unwrap_or(false)) {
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
    systemd: Systemd,
) -> Result<(Owner, Handle)> {
    let random = getrandom::u64()?;
    let [low, high, ..] = random.to_le_bytes();
    let settings = PanelSettings {
        host_name: computer::host_name().into(),
        uses_bluetooth: config.bluetooth.is_some(),
        game_ids_after: u16::from_le_bytes([low, high]),
        charge: config.hardware.as_ref().and_then(|hardware| hardware.battery.as_ref()?.charge()),
        ..config.panel.clone()
    };
    let mut panel = Panel::new(Lever::new(lever, debouncer.lever_down()), settings);
    panel.advance(time::now());
    panel.start_recording(random.cast_signed(), time::wall_ms());
    saved.inspect(|saved| panel.restore(saved));
    if let Some(away) = panel.away() {
        tracing::warn!("the game is paused at its last checkpoint, {:.1?} before the restart", away.time);
    }
    Ok(Owner::start(panel, debouncer, inputs, systemd)?)
}

/// A builder at a terminal is told at once of a device that does not answer. For a service, or with a game in
/// play, it is only a fault.
fn start_devices(hardware: &Hardware, clock: &Handle, tasks: &Tasks, must_run: bool) -> Result<()> {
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
    outputs.into_iter().try_for_each(|output| output.follow(clock.clone(), tasks))
}
