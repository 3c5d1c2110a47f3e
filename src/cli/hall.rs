//! `flagfall hall` and `flagfall relay`.

use std::fs::File;
use std::io::{IsTerminal, Write, stdout};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::http::Uri;
use flagfall_client::Target;
use flagfall_hall::{
    Broker, BrokerAddress, Hall, HallSettings, PgnFiles, ReceiverSettings, SwissEngine, is_topic_level,
};
use flagfall_serve::http::{Token, server};
use flagfall_serve::{Tasks, broadcast, stop_signal, text_file};
use futures_util::future::join_all;
use tokio::net::TcpListener;

use super::Failure;
use crate::http::Names;
use crate::{log, state_dir};

/// For changes to be stored, and for clocks that are being told something.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "Clocks")]
struct Clocks {
    /// Follow the clock at this address too; may be repeated
    #[arg(long = "clock", value_name = "URL", value_parser = Target::url)]
    addresses: Vec<Uri>,
    /// Do not listen on Bluetooth
    #[arg(long)]
    no_ble: bool,
    /// Do not look for clocks by mDNS
    #[arg(long)]
    no_mdns: bool,
    /// The Bluetooth adapter to use, such as hci1
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Play this many simulated games, with neither Bluetooth nor mDNS
    #[arg(long, value_name = "COUNT", value_parser = super::count_up_to::<2000>)]
    demo: Option<u16>,
}

impl From<Clocks> for ReceiverSettings {
    fn from(Clocks { addresses, no_ble, no_mdns, adapter, demo }: Clocks) -> Self {
        Self {
            bluetooth: !no_ble && demo.is_none(),
            adapter,
            mdns: !no_mdns && demo.is_none(),
            addresses,
            demo: demo.unwrap_or(0),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "MQTT")]
#[expect(clippy::struct_field_names, reason = "they are the flags' names")]
struct Mqtt {
    /// The broker: HOST or HOST:PORT, after mqtts:// for TLS
    #[arg(long, value_name = "URL")]
    mqtt: Option<BrokerAddress>,
    /// The user to log in as
    #[arg(long, value_name = "NAME", requires = "mqtt")]
    mqtt_user: Option<String>,
    /// A file with that user's password
    #[arg(long, value_name = "FILE", requires = "mqtt_user")]
    mqtt_password_file: Option<PathBuf>,
    /// A PEM file with the certificate that signed the broker's [default: the system's]
    #[arg(long, value_name = "FILE", requires = "mqtt")]
    mqtt_ca: Option<PathBuf>,
    /// What every topic begins with; give each hall on a shared broker its own
    #[arg(long, value_name = "TOPIC", default_value = "flagfall")]
    mqtt_prefix: String,
}

impl Mqtt {
    fn broker(self) -> Result<Option<Broker>> {
        let password = self.mqtt_password_file.map(|path| {
            File::open(&path)
                .and_then(|file| text_file::read(file, 1))
                .with_context(|| format!("cannot read {}", path.display()))
        });
        let password = password.transpose()?.unwrap_or_default().trim_end_matches('\n').to_owned();
        let login = self.mqtt_user.map(|user| (user, password));
        self.mqtt
            .map(|address| Broker::new(&address, &self.mqtt_prefix, login, self.mqtt_ca.as_deref()))
            .transpose()
    }
}

#[derive(clap::Args)]
pub struct HallArguments {
    /// Where to serve the page and the outputs
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8065", value_parser = server::address)]
    listen: SocketAddr,
    /// Where to keep the boards and the token [default: ~/.local/state/flagfall/hall, or a temporary directory for a demo]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// The organiser's PGN, to watch and add the clocks' times to. It is never written
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Where to write it with the times [default: games.pgn in the state directory]
    #[arg(long, value_name = "FILE", requires = "pgn")]
    pgn_out: Option<PathBuf>,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    broadcast: broadcast::BroadcastSettings,
    #[command(flatten)]
    engine: SwissEngine,
    #[command(flatten)]
    mqtt: Mqtt,
}

#[derive(clap::Args)]
#[command(mut_arg("mqtt", |broker| broker.required(true)))]
pub struct RelayArguments {
    /// What the hall calls this relay; each needs its own [default: the host name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    mqtt: Mqtt,
}

/// Runs `work` until it fails or the program is told to stop.
fn until_stopped(work: impl AsyncFnOnce(&Tasks) -> Result<()>) -> Result<()> {
    let _log = log::start();
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let (told_to_stop, tasks) = (stop_signal()?, Tasks::default());
        let outcome = tokio::select! {
            outcome = work(&tasks) => outcome,
            () = told_to_stop => Ok(()),
        };
        if !tasks.stop(TIME_TO_STOP).await {
            tracing::warn!("stopping with some work unfinished");
        }
        outcome
    });
    runtime.shutdown_background();
    outcome
}

pub fn relay(RelayArguments { name, clocks, mqtt }: RelayArguments) -> Result<(), Failure> {
    let name = Names::new(name, 0).name;
    if !is_topic_level(&name) {
        return Err(Failure::BadInput(anyhow!("a relay's --name must be 1 to 64 bytes, with no /, + or #")));
    }
    let broker =
        mqtt.broker().and_then(|broker| broker.context("a relay needs --mqtt")).map_err(Failure::BadInput)?;
    server::raise_file_limit();
    Ok(until_stopped(async |tasks| {
        Ok(tasks.spawn_to_end(flagfall_hall::relay(broker, name, clocks.into(), tasks.clone())).await?)
    })?)
}

pub fn hall(arguments: HallArguments) -> Result<(), Failure> {
    let HallArguments { listen, state_dir, pgn, pgn_out, clocks, broadcast, engine, mqtt } = arguments;
    let scratch = (state_dir.is_none() && clocks.demo.is_some()).then(tempfile::tempdir).transpose()?;
    let state_dir = state_dir
        .or(scratch.as_ref().map(|dir| dir.path().into()))
        .unwrap_or_else(|| state_dir::default().join("hall"));
    let pgn = pgn.map(|input| PgnFiles::new(input, pgn_out.unwrap_or_else(|| state_dir.join("games.pgn"))));
    let (pgn, broker) =
        (pgn.transpose().map_err(Failure::BadInput)?, mqtt.broker().map_err(Failure::BadInput)?);
    let settings = HallSettings { state_dir, receiver: clocks.into(), broker, pgn, engine };
    Ok(until_stopped(async |tasks| serve(listen, settings, &broadcast, tasks).await)?)
}

async fn serve(
    address: SocketAddr,
    settings: HallSettings,
    broadcast: &broadcast::BroadcastSettings,
    tasks: &Tasks,
) -> Result<()> {
    let bind = async |address| {
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
    };
    let listener = bind(address).await?;
    let livechess = join_all(broadcast.livechess.map(bind)).await.pop().transpose()?;
    let (feed, token_file) = (broadcast.feed(), settings.state_dir.join(Token::FILE_NAME));
    let hall = Hall::open(settings, feed.clone(), tasks)?;

    let url = format!("http://{}/", listener.local_addr()?);
    writeln!(stdout(), "The hall is running. Its page is at {url}\nIts token is in {}", token_file.display())
        .ok();
    // Never into a log.
    if stdout().is_terminal() {
        writeln!(stdout(), "This link unlocks the page: {url}#{}", hall.token().as_str()).ok();
    }
    if let Some(listener) = livechess {
        tasks.spawn_to_end(broadcast::serve_livechess(listener, feed.clone(), tasks.stopping()));
    }
    let routes = hall.routes().merge(broadcast::routes(feed.clone()));
    tasks.spawn_to_end(server::serve(listener, routes, tasks.stopping()));
    tokio::select! {
        never = broadcast.run(&feed) => match never {},
        error = hall.run() => Err(error),
    }
}
