//! Clocks on Bluetooth: heard through their advertisements, and connected to only for an errand.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bluer::{Address, Session};
use futures_util::StreamExt;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::orders::Orders;
use super::{Event, Listener, MOST_CLOCKS};
use crate::client::ble::{Clock, Radio, Sighting};
use crate::shared::Shared;
use crate::wire::bluetooth::{NAME_PREFIX, advertisement};
use crate::wire::{Details, Errand, MOVED_ON, Move, Report};

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// An advertisement that has not changed is passed on no more often than this.
const REPEAT_AFTER: Duration = Duration::from_secs(1);
/// Short, because every other clock's errand waits meanwhile.
const CONNECT_WITHIN: Duration = Duration::from_secs(12);
const VISIT_WITHIN: Duration = Duration::from_secs(15);
const PAIR_WITHIN: Duration = Duration::from_mins(1);

#[derive(Default)]
pub struct Bluetooth {
    radio: Shared<Option<Radio>>,
    /// An adapter holds only a few links and makes one at a time, so errands take turns. With it goes each
    /// clock's history as last read, so that only the new pages need be.
    turn: Mutex<HashMap<Address, Known>>,
    pairing: Shared<Option<Pairing>>,
}

#[derive(Default)]
struct Known {
    edition: (u16, u16),
    moves: Vec<Move>,
}

/// A pairing that waits for its passkey.
struct Pairing {
    address: Address,
    digits: oneshot::Sender<u32>,
    outcome: JoinHandle<Result<()>>,
}

impl Bluetooth {
    pub async fn listen(self: Arc<Self>, adapter: Option<String>, listener: Listener) {
        loop {
            let Err(error) = self.use_bus(adapter.as_deref(), &listener).await;
            listener(Event::Trouble("Bluetooth".into(), Some(format!("{error:#}"))));
            sleep(RETRY_AFTER).await;
        }
    }

    /// Keeps one session for as long as the bus lives, because bluer never closes a session's connection.
    async fn use_bus(&self, adapter: Option<&str>, listener: &Listener) -> Result<Infallible> {
        let (lost, _connection) =
            dbus_tokio::connection::new_system_sync().ok().context("there is no system D-Bus")?;
        let session = Session::new().await.context("there is no system D-Bus")?;
        let scanning = async {
            loop {
                let Err(error) = self.scan(session.clone(), adapter, listener).await;
                *self.radio.lock() = None;
                listener(Event::Trouble("Bluetooth".into(), Some(format!("{error:#}"))));
                sleep(RETRY_AFTER).await;
            }
        };
        tokio::select! {
            error = lost => Err(anyhow!("the system D-Bus has gone: {error}")),
            never = scanning => never,
        }
    }

    async fn scan(&self, session: Session, adapter: Option<&str>, listener: &Listener) -> Result<Infallible> {
        let radio = Radio::open_in(session, adapter).await?;
        let mut sightings = pin!(radio.sightings().await?);
        *self.radio.lock() = Some(radio.clone());
        listener(Event::Trouble("Bluetooth".into(), None));
        let mut passed_on = HashMap::<Address, (Vec<u8>, Instant)>::new();
        loop {
            let (address, Sighting { name, bytes, signal, .. }) =
                match timeout(RETRY_AFTER, sightings.next()).await {
                    Ok(Some(sighting)) => sighting,
                    Err(_) if radio.is_scanning().await => continue,
                    _ => bail!("the adapter has stopped scanning"),
                };
            if passed_on.len() > MOST_CLOCKS {
                passed_on.clear();
            }
            if passed_on
                .get(&address)
                .is_some_and(|(earlier, at)| *earlier == bytes && at.elapsed() < REPEAT_AFTER)
            {
                continue;
            }
            let Some((live, health)) = advertisement::decode_live(&bytes) else { continue };
            passed_on.insert(address, (bytes, Instant::now()));
            listener(Event::Heard(Box::new(Report {
                id: format!("ble:{address}"),
                name: name.strip_prefix(NAME_PREFIX).unwrap_or(&name).to_owned(),
                also: None,
                live,
                exact: false,
                health,
                signal: Some(signal),
                paired: radio.is_paired(address).await,
            })));
        }
    }

    pub async fn run(&self, address: Address, errand: Errand) -> Result<Option<Details>> {
        let radio = self.radio.lock().clone().context("Bluetooth is not working here")?;
        let (command, history) = match Orders::of(errand) {
            Ok((orders, _)) => (Some(orders), false),
            Err(Errand::Read { history }) => (None, history),
            Err(Errand::Pair) => return self.begin_pairing(radio, address).await,
            Err(Errand::Passkey { digits }) => {
                return self.finish_pairing(address, digits).await.map(|()| None);
            }
            Err(_) => bail!("on Bluetooth a clock is paired by passkey, and takes no token"),
        };
        ensure!(command.is_none() || radio.is_paired(address).await, "the clock has not been paired");
        let mut histories = self.turn.lock().await;
        let clock = radio.connect_to(address, CONNECT_WITHIN).await?;
        let visit = async {
            if let Some(orders) = command {
                // Read first, so that the time left until a start is as fresh as can be.
                let mut game = clock.game().await?;
                for text in orders.texts()? {
                    clock.command_in(game, &text).await?;
                    game = clock.game().await.unwrap_or(game);
                }
                // It has been carried out, whether or not the state after it can be read.
                return Ok(read(&clock, None).await.ok());
            }
            read(&clock, history.then(|| histories.entry(address).or_default())).await.map(Some)
        };
        let outcome = timeout(VISIT_WITHIN, visit).await.context("the clock has stopped answering");
        // Even a link that was there already is ours, unless it is waiting for a passkey.
        if self
            .pairing
            .lock()
            .as_ref()
            .is_none_or(|pairing| pairing.address != address || pairing.outcome.is_finished())
        {
            radio.disconnect(address).await;
        }
        outcome?
    }

    /// Returns the clock's details if it turns out to be paired already.
    async fn begin_pairing(&self, radio: Radio, address: Address) -> Result<Option<Details>> {
        // Dropping its sender cancels an earlier attempt.
        let earlier = self.pairing.lock().take().map(|earlier| earlier.outcome);
        futures_util::future::join_all(earlier).await;
        let _turn = self.turn.lock().await;
        if radio.is_paired(address).await {
            if let Ok(clock) = radio.connect_to(address, CONNECT_WITHIN).await {
                let details =
                    if clock.takes_commands().await { Some(read(&clock, None).await) } else { None };
                clock.close().await;
                if details.is_some() {
                    return details.transpose();
                }
            }
            // The clock has forgotten its half of the bond.
            radio.forget(address).await?;
            radio.find(&address.to_string()).await?;
        }
        // With no connection first: a clock that still has its half of an old bond would not serve one.
        let (asks, mut asked) = mpsc::channel(1);
        let mut outcome = tokio::spawn(async move {
            let ask = move || {
                let (digits, typed) = oneshot::channel();
                asks.try_send(digits).ok();
                async { typed.await.ok() }
            };
            let outcome =
                timeout(PAIR_WITHIN, radio.pair(address, ask)).await.context("no passkey came in time");
            radio.disconnect(address).await;
            outcome?
        });
        tokio::select! {
            Some(digits) = asked.recv() => *self.pairing.lock() = Some(Pairing { address, digits, outcome }),
            ended = &mut outcome => ended??,
        }
        Ok(None)
    }

    async fn finish_pairing(&self, address: Address, digits: u32) -> Result<()> {
        let pairing = self
            .pairing
            .lock()
            .take_if(|pairing| pairing.address == address)
            .context("pairing has not begun")?;
        pairing.digits.send(digits).ok();
        pairing.outcome.await?
    }
}

async fn read(clock: &Clock, known: Option<&mut Known>) -> Result<Details> {
    let (game, live) = (clock.game().await?, clock.state().await?);
    let Some(known) = known else { return Ok(Details { live, game, moves: None }) };
    let mut page = clock.history_page().await?;
    if known.edition != page.edition || known.moves.len() > page.total {
        *known = Known { edition: page.edition, moves: Vec::new() };
    }
    let total = page.total;
    let mut moves: Vec<_> =
        known.moves.iter().copied().map(Some).chain(std::iter::repeat(None)).take(total).collect();
    // The pages go round, so wherever the clock's bookmark stands, each comes in turn.
    loop {
        ensure!((page.edition, page.total) == (known.edition, total), MOVED_ON);
        for (place, press) in moves.iter_mut().skip(page.first).zip(page.moves) {
            *place = Some(press);
        }
        if let Some(complete) = moves.iter().copied().collect() {
            known.moves = complete;
            break;
        }
        page = clock.history_page().await?;
    }
    let after = clock.state().await?;
    ensure!(after.seq == live.seq && game == known.edition.0, MOVED_ON);
    Ok(Details { live: after, game, moves: Some(known.moves.clone()) })
}
