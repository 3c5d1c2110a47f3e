//! Runs HTTP on a thread of its own, so that a flood of requests cannot hold up Bluetooth or a signal.

use std::future::pending;
use std::io::{Write, stdout};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use flagfall_protocol::Fault;
use flagfall_serve::http::{Token, server};
use flagfall_serve::{Tasks, broadcast};
use futures_util::FutureExt;
use futures_util::future::try_join;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::config::Name;
use crate::http::{self, Names, SingleBoard};
use crate::owner::Handle;
use crate::program::block_on;
use crate::store::Archive;

const RETRY_LISTENING_AFTER: Duration = Duration::from_secs(2);

pub struct HttpThread {
    pub address: SocketAddr,
    pub name: Option<Name>,
    pub state_dir: PathBuf,
    pub broadcast: broadcast::BroadcastSettings,
}

impl HttpThread {
    /// The channel tells what went wrong, if it ends before it is told to.
    pub fn start(self, clock: Handle, tasks: &Tasks) -> Result<oneshot::Receiver<anyhow::Error>> {
        let ((report, failure), running, stopping) = (oneshot::channel(), tasks.guard(), tasks.stopping());
        thread::Builder::new().name("http".into()).spawn(move || {
            if let Err(error) = block_on(self.serve(&clock, &stopping)) {
                report.send(error).ok();
            }
            drop(running);
        })?;
        Ok(failure)
    }

    async fn serve(self, clock: &Handle, stopping: &CancellationToken) -> Result<()> {
        let opening = async {
            anyhow::Ok((token(clock, self.state_dir.clone()).await?, listen(clock, self.address).await?))
        };
        let Some((token, listener)) = stopping.run_until_cancelled(opening).await.transpose()? else {
            return Ok(());
        };
        let address = listener.local_addr()?;
        let names = Names::new(self.name.map(|name| name.0), address.port());
        let name = names.name.clone();
        let _announcement = http::announce(address, &name)
            .inspect_err(|error| tracing::warn!("cannot announce the clock by mDNS: {error:#}"));
        let (feed, single) = (self.broadcast.feed(), SingleBoard::new(token.clone()));
        let routes = http::routes(clock.clone(), token, names, Archive(self.state_dir))
            .merge(broadcast::routes(feed.clone()))
            .merge(single.routes());
        let livechess = async {
            let Some(address) = self.broadcast.livechess else { return Ok(()) };
            if let Some(listener) = stopping.run_until_cancelled(listen(clock, address)).await.transpose()? {
                broadcast::serve_livechess(listener, feed.clone(), stopping.clone()).await;
            }
            Ok(())
        };
        let page = server::serve(listener, routes, stopping.clone()).map(anyhow::Ok);
        let kind = if clock.is_simulated() { "A simulated clock" } else { "The clock" };
        writeln!(stdout(), "{kind} is running. Its page is at http://{address}/").ok();
        tokio::select! {
            biased;
            never = single.follow(clock, &name, &feed).then(|()| pending()) => never,
            ended = try_join(livechess, page) => ended.map(drop),
            never = self.broadcast.run(&feed) => match never {},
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
