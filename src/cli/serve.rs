//! Runs HTTP on a thread of its own, so that a flood of requests cannot hold up Bluetooth or a signal.

use std::io::{Write, stdout};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::block_on;
use super::games::StoreIn;
use crate::broadcast::{self, Single};
use crate::config::Name;
use crate::daemon::Handle;
use crate::panel::Fault;
use crate::web::{self, Names, Token};

const RETRY_LISTENING_AFTER: Duration = Duration::from_secs(2);

pub struct Site {
    pub address: SocketAddr,
    pub name: Option<Name>,
    pub state_dir: PathBuf,
    pub broadcast: broadcast::Settings,
}

impl Site {
    /// The channel tells how it ended: well once the clock has stopped, or with what went wrong.
    pub fn start(self, clock: Handle) -> Result<oneshot::Receiver<Result<()>>> {
        let (done, outcome) = oneshot::channel();
        let work = async move {
            tokio::select! {
                outcome = self.serve(&clock) => outcome,
                () = clock.stopped() => Ok(()),
            }
        };
        thread::Builder::new().name("http".into()).spawn(move || done.send(block_on(work)))?;
        Ok(outcome)
    }

    async fn serve(self, clock: &Handle) -> Result<()> {
        let token = token(clock, self.state_dir.clone()).await?;
        let listener = listen(clock, self.address).await?;
        let address = listener.local_addr()?;
        let names = Names::new(self.name.map(|name| name.0), address.port());
        let name = names.name.clone();
        let _announcement = web::announce(address, &name)
            .inspect_err(|error| tracing::warn!("cannot announce the clock by mDNS: {error:#}"));
        let (air, single) = (self.broadcast.air(), Single::new(token.clone()));
        let routes = web::routes(clock.clone(), token, names, StoreIn(self.state_dir))
            .merge(broadcast::routes(air.clone()))
            .merge(single.routes());
        let livechess = async {
            let Some(address) = self.broadcast.livechess else { return std::future::pending().await };
            broadcast::serve_livechess(listen(clock, address).await?, air.clone()).await;
            Ok(())
        };
        let kind = if clock.is_simulated() { "A simulated clock" } else { "The clock" };
        writeln!(stdout(), "{kind} is running. Its page is at http://{address}/").ok();
        tokio::select! {
            biased;
            () = single.follow(clock, &name, &air) => Ok(()),
            outcome = livechess => outcome,
            () = web::server::serve(listener, routes) => Ok(()),
            never = self.broadcast.run(&air) => match never {},
        }
    }
}

/// Without a disk the clock still runs, with a token that nobody knows.
async fn token(clock: &Handle, state_dir: PathBuf) -> Result<Token> {
    tokio::task::spawn_blocking(move || Token::load_or_create(&state_dir)).await?.or_else(|error| {
        clock.report(Fault::Token, true);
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
            Err(error) if clock.is_simulated() => bail!("{error:#}; choose another address"),
            Err(error) if clock.report(Fault::Network, true) => tracing::error!("{error:#}; trying again"),
            Err(_) => {}
        }
        tokio::time::sleep(RETRY_LISTENING_AFTER).await;
    }
}
