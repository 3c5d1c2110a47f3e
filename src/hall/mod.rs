//! A room of clocks as numbered boards. Clocks never depend on it. `docs/hall.md` is its manual.

mod arena;
mod desk;
mod errands;
mod event;
mod ledger;
mod phones;
mod room;
mod roster;
mod round;
mod routes;
mod store;
mod track;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use tokio::task::JoinSet;

pub use self::event::Engine;
use self::event::Office;
use self::ledger::Ledger;
use self::room::{Road, Room, Sighting};
use self::roster::Roster;
pub use self::round::PgnFiles;
use self::store::Store;
use crate::broadcast::Air;
use crate::daemon::now;
use crate::mqtt::{Broker, News, Relays};
use crate::receiver::{self, Event, Receiver};
use crate::shared::Shared;
use crate::tournament::{self, arena::Arena};
use crate::web::{Failure, Token};
use crate::wire::{Answer, Errand, MOVED_ON};

const TICK: Duration = Duration::from_millis(250);

pub struct Settings {
    pub state_dir: PathBuf,
    pub receiver: receiver::Settings,
    pub broker: Option<Broker>,
    pub pgn: Option<PgnFiles>,
    pub engine: Engine,
}

pub struct Hall {
    room: Arc<Shared<Room>>,
    /// For arbiters, and for the audience after the delay.
    live: Arc<Air>,
    air: Arc<Air>,
    receiver: Receiver,
    relays: Option<Relays>,
    /// Held from reading the roster to replacing it, so that two changes cannot lose one another.
    store: Arc<tokio::sync::Mutex<Store>>,
    token: Token,
    event: Ledger<tournament::Event>,
    office: Office,
    arena: Ledger<Arena>,
    arena_findings: Shared<arena::Findings>,
    pgn: Option<PgnFiles>,
    /// The board whose clock is showing a passkey, and the way by which it was asked.
    pairing: Shared<Option<(u32, Sighting)>>,
    /// What is wrong with each of the hall's own parts.
    troubles: Arc<Troubles>,
}

#[derive(Default)]
struct Troubles(Shared<BTreeMap<String, String>>);

impl Troubles {
    /// A refusal means only that somebody else was quicker.
    fn note_failure<T>(&self, part: &str, outcome: Result<T, Failure>) {
        let failure = outcome.err().filter(|failure| matches!(failure, Failure::Internal(_)));
        self.note(part, failure.map(|failure| failure.to_string()));
    }

    /// Logs it, if it is news.
    fn note(&self, part: &str, trouble: Option<String>) {
        let mut troubles = self.0.lock();
        if troubles.get(part) == trouble.as_ref() {
            return;
        }
        if let Some(trouble) = trouble.filter(|_| troubles.len() < receiver::MOST_CLOCKS) {
            tracing::warn!("{part}: {}", trouble.escape_debug());
            troubles.insert(part.to_owned(), trouble);
        } else if troubles.remove(part).is_some() {
            tracing::info!("{part}: working again");
        }
    }
}

impl Hall {
    pub fn open(
        Settings { state_dir, mut receiver, broker, pgn, engine }: Settings,
        air: Arc<Air>,
    ) -> Result<Arc<Self>> {
        let store = Store::open(&state_dir)?;
        let mut roster = store.roster()?;
        roster.seat_simulated(receiver.demo);
        receiver.addresses.extend(roster.addresses.iter().filter_map(|address| address.parse().ok()));
        let live = if air.delay().is_zero() { air.clone() } else { Arc::new(Air::new(Duration::ZERO)) };
        let outlets = if air.delay().is_zero() { vec![air.clone()] } else { vec![live.clone(), air.clone()] };
        let room = Arc::new(Shared::new(Room::new(roster, outlets, pgn.is_some(), now())));
        let troubles = Arc::new(Troubles::default());
        let (listening, noting) = (room.clone(), troubles.clone());
        let receiver = Receiver::start(receiver, move |event| match event {
            Event::Heard(report) => listening.lock().hear(&Road::Direct, &report, true, now()),
            Event::Lost(id) => listening.lock().lose(|road, lost| *road == Road::Direct && lost == id, now()),
            Event::Trouble(road, why) => noting.note(&road, why),
        });
        let (token, store) = (Token::load_or_create(&state_dir)?, Arc::new(tokio::sync::Mutex::new(store)));
        Ok(Arc::new(Self {
            room,
            live,
            air,
            receiver,
            relays: broker.map(Relays::new),
            event: Ledger::open(store.clone())?,
            office: Office::new(engine),
            arena: Ledger::open(store.clone())?,
            arena_findings: Shared::default(),
            store,
            token,
            pgn,
            pairing: Shared::default(),
            troubles,
        }))
    }

    pub fn token(&self) -> &Token {
        &self.token
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        routes::routes().merge(event::routes()).merge(arena::routes()).with_state(self.clone())
    }

    /// Runs until dropped, unless a part panics.
    pub async fn run(self: &Arc<Self>) -> anyhow::Error {
        // Each is a task, so that one that waits for a file holds up no other.
        let mut tasks = JoinSet::new();
        let hall = self.clone();
        tasks.spawn(async move { hall.tick().await });
        let hall = self.clone();
        tasks.spawn(async move {
            let Some(relays) = &hall.relays else { return std::future::pending().await };
            relays.listen(|news| hall.take_news(news)).await
        });
        tasks.spawn(event::watch(self.clone()));
        tasks.spawn(arena::watch(self.clone()));
        if let (hall, Some(files)) = (self.clone(), self.pgn.clone()) {
            tasks.spawn(async move { round::run(&hall, &files).await });
        }
        anyhow::anyhow!("a part of the hall has failed: {:?}", tasks.join_next().await)
    }

    fn take_news(&self, news: News) {
        match news {
            News::Heard { relay, report, current } => {
                self.room.lock().hear(&Road::Relay(relay.into()), &report, current, now());
            }
            News::Relay { relay, online, trouble } => {
                if !online {
                    self.room
                        .lock()
                        .lose(|road, _| matches!(road, Road::Relay(name) if **name == *relay), now());
                }
                self.troubles.note(
                    &format!("Relay {relay}"),
                    if online { trouble } else { Some("it is offline".into()) },
                );
            }
            News::Broker(trouble) => {
                if trouble.is_some() {
                    self.room.lock().lose(|road, _| *road != Road::Direct, now());
                }
                self.troubles.note("Broker", trouble);
            }
        }
    }

    async fn tick(self: &Arc<Self>) -> Infallible {
        loop {
            let visits = self.room.lock().tick(now());
            for visit in visits {
                let hall = self.clone();
                tokio::spawn(async move {
                    let answer =
                        hall.send(&visit.road, &visit.id, Errand::Read { history: hall.pgn.is_some() }).await;
                    let trouble = answer.as_ref().err().filter(|why| !why.starts_with(MOVED_ON)).cloned();
                    hall.troubles.note(&format!("Reading board {}", visit.board), trouble);
                    hall.room.lock().end_visit(&visit, answer.ok().flatten(), now());
                });
            }
            // Only when a clock turns out to be on Bluetooth too.
            if self.room.lock().has_aliases_to_add() {
                self.change_roster(|roster, room| {
                    room.add_aliases(roster);
                    Ok(())
                })
                .await
                .ok();
            }
            tokio::time::sleep(TICK).await;
        }
    }

    async fn send(&self, road: &Road, id: &str, errand: Errand) -> Answer {
        match (road, &self.relays) {
            (Road::Relay(name), Some(relays)) => relays.run(name, id, errand).await,
            _ => self.receiver.run(id, errand).await,
        }
    }

    /// Takes effect only once it has been stored.
    async fn change_roster(
        &self,
        change: impl FnOnce(&mut Roster, &Room) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut store = self.store.clone().lock_owned().await;
        let mut roster = self.room.lock().roster().clone();
        change(&mut roster, &self.room.lock())?;
        let room = self.room.clone();
        // On its own thread to the end, so that a request that is dropped cannot leave the two apart.
        let saving = tokio::task::spawn_blocking(move || {
            store.save_roster(&roster)?;
            room.lock().set_roster(roster, now());
            anyhow::Ok(())
        });
        Ok(saving.await.map_err(anyhow::Error::from)??)
    }
}
