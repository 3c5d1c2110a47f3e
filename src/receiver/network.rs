//! Clocks on the network: found by mDNS or named by address, and followed over a WebSocket each.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use mdns_sd::{ServiceDaemon, ServiceEvent};
use serde::Deserialize;
use tokio::sync::{mpsc, watch};
use tokio::task::{AbortHandle, spawn_blocking};
use ureq::http::Uri;

use super::orders::Orders;
use super::twins::{Notice, Twins};
use super::{Event, HEARTBEAT, Listener, MOST_CLOCKS};
use crate::client::http;
use crate::shared::Shared;
use crate::wire::{Details, Errand, Identity, Live, MDNS_SERVICE, MOVED_ON, Move, Report};

const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct Network {
    listener: Listener,
    /// By mDNS name or address: where to try, and the task that does.
    followers: Shared<HashMap<String, (Vec<Uri>, AbortHandle)>>,
    /// Where each clock last answered, and a channel that closes when that visit ends.
    urls: Shared<HashMap<String, (Uri, watch::Receiver<()>)>>,
    twins: Twins,
}

impl Network {
    pub fn new(listener: Listener) -> Self {
        Self { listener, followers: Shared::default(), urls: Shared::default(), twins: Twins::default() }
    }

    /// A clock that says goodbye is still tried: it is usually only restarting.
    pub async fn browse(self: Arc<Self>) {
        let (_daemon, events) =
            match ServiceDaemon::new().and_then(|daemon| Ok((daemon.browse(MDNS_SERVICE)?, daemon))) {
                Ok((events, daemon)) => (daemon, events),
                Err(error) => return (self.listener)(Event::Trouble("mDNS".into(), Some(error.to_string()))),
            };
        while let Ok(event) = events.recv_async().await {
            let ServiceEvent::ServiceResolved(service) = event else { continue };
            let addresses = service.addresses.iter().map(mdns_sd::ScopedIp::to_ip_addr);
            // A URL cannot say which interface a link-local IPv6 address is on.
            let mut addresses: Vec<_> =
                addresses.filter(|ip| !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local())).collect();
            addresses.sort();
            let urls = addresses
                .into_iter()
                .filter_map(|ip| format!("http://{}", SocketAddr::new(ip, service.port)).parse().ok());
            self.follow(service.fullname.clone(), urls.collect());
        }
    }

    pub fn follow(self: &Arc<Self>, key: String, urls: Vec<Uri>) {
        let mut followers = self.followers.lock();
        let unchanged =
            followers.get(&key).map_or(followers.len() >= MOST_CLOCKS, |(known, _)| *known == urls);
        if urls.is_empty() || unchanged {
            return;
        }
        let (network, tried) = (self.clone(), urls.clone());
        let task = tokio::spawn(async move {
            for url in tried.iter().cycle() {
                network.visit(url).await.ok();
                tokio::time::sleep(RETRY_AFTER).await;
            }
        });
        if let Some((_, earlier)) = followers.insert(key, (urls, task.abort_handle())) {
            earlier.abort();
        }
    }

    pub fn forget(&self, key: &str) {
        if let Some((_, task)) = self.followers.lock().remove(key) {
            task.abort();
        }
    }

    /// Waits while the id that answers there is connected at another address, so that two machines never share a board.
    async fn claim(&self, url: &Uri) -> Result<(Identity, watch::Sender<()>)> {
        loop {
            let identity = identify(url).await?;
            if let Some(first) = self.twins.first_of(&identity) {
                let _notice = Notice::post(&self.listener, url, &first);
                while identify(url).await?.instance == identity.instance {
                    tokio::time::sleep(RETRY_AFTER).await;
                }
                bail!("it has restarted");
            }
            let (other, mut earlier) = match self.urls.lock().entry(identity.id.clone()) {
                Entry::Occupied(taken) if taken.get().1.has_changed().is_ok() => taken.get().clone(),
                free => {
                    let (visiting, visit) = watch::channel(());
                    free.insert_entry((url.clone(), visit));
                    return Ok((identity, visiting));
                }
            };
            match identify(&other).await {
                Ok(first) if first.id == identity.id && first.instance != identity.instance => {
                    self.twins.add(identity, other);
                    tokio::time::sleep(RETRY_AFTER).await;
                }
                _ => drop(earlier.changed().await),
            }
        }
    }

    /// Reports on a clock until it is lost.
    async fn visit(&self, url: &Uri) -> Result<()> {
        let (Identity { id, name, bluetooth, .. }, _visiting) = self.claim(url).await?;
        let also = bluetooth.map(|address| format!("ble:{address}"));
        let (sender, mut messages) = mpsc::channel(16);
        let mut following = pin!(http::follow(url, &sender));
        let mut latest: Option<(Report, Instant)> = None;
        loop {
            tokio::select! {
                biased;
                Some(message) = messages.recv() => {
                    let health = serde_json::from_str(&message.json).unwrap_or_default();
                    let (id, name, also, live) = (id.clone(), name.clone(), also.clone(), message.live);
                    latest = Some((Report { id, name, also, live, exact: true, health, signal: None, paired: false }, Instant::now()));
                }
                Err(error) = &mut following => {
                    (self.listener)(Event::Lost(id));
                    return Err(error);
                }
                () = tokio::time::sleep(HEARTBEAT) => {}
            }
            if let Some((report, at)) = &latest {
                (self.listener)(Event::Heard(Box::new(Report {
                    live: report.live.after(at.elapsed()),
                    ..report.clone()
                })));
            }
        }
    }

    pub async fn run(&self, id: &str, errand: Errand) -> Result<Option<Details>> {
        let (url, _) =
            self.urls.lock().get(id).cloned().context("the clock has not been reached on the network")?;
        let errand = Orders::of(errand);
        spawn_blocking(move || match errand {
            Ok((orders, token)) => {
                let token = token.context("the hall has not been given this clock's token")?;
                let states =
                    orders.texts()?.into_iter().map(|text| http::post(&url, "command", &token, &text));
                states.collect::<Result<Vec<_>>>()?.last().map(|state| details(state)).transpose()
            }
            Err(Errand::Read { history }) => read(&url, history).map(Some),
            Err(Errand::CheckToken { token }) => {
                ensure!(http::identity(&url, &token)?.authorized, http::WrongToken);
                Ok(None)
            }
            Err(_) => {
                bail!("on the network a clock takes its token, not a passkey")
            }
        })
        .await?
    }
}

async fn identify(url: &Uri) -> Result<Identity> {
    let url = url.clone();
    let mut identity = spawn_blocking(move || http::identity(&url, "")).await??;
    identity.id.insert_str(0, "net:");
    Ok(identity)
}

fn details(state: &str) -> Result<Details> {
    #[derive(Deserialize)]
    struct State {
        game: u16,
        #[serde(flatten)]
        live: Live,
    }
    let State { game, live } = serde_json::from_str(state)?;
    Ok(Details { live, game, moves: None })
}

fn read(url: &Uri, history: bool) -> Result<Details> {
    #[derive(Deserialize)]
    struct History {
        presses: Vec<Press>,
    }
    #[derive(Deserialize)]
    struct Press {
        color: String,
        used_ms: u64,
        remaining_ms: u64,
    }
    let before = details(&http::state(url)?)?;
    if !history {
        return Ok(before);
    }
    let History { presses } = serde_json::from_str(&http::get(url, "history")?)?;
    let after = details(&http::state(url)?)?;
    ensure!(after.live.seq == before.live.seq, MOVED_ON);
    let moves = presses.into_iter().map(|Press { color, used_ms, remaining_ms }| Move {
        by_black: color == "black",
        used_ms,
        remaining_ms,
    });
    Ok(Details { moves: Some(moves.collect()), ..after })
}
