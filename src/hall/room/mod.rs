//! Every clock that is heard, and the boards that they make. Time comes in as an argument.

mod showing;
mod visits;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use self::visits::Visit;
use super::roster::{Enrolled, Roster};
use super::track::Track;
use crate::broadcast::{Air, Item, Players};
use crate::engine::Moment;
use crate::receiver::MOST_CLOCKS;
use crate::tournament::ClockGame;
use crate::wire::{Details, Live, Report};

/// Three heartbeats, or several advertisements.
const SILENT_AFTER: Duration = Duration::from_secs(6);
/// A stopped clock's advertisement does not change, and an adapter may hide repeats for some ten seconds.
const SILENT_WHEN_STOPPED_AFTER: Duration = Duration::from_secs(15);
const FORGOTTEN_AFTER: Duration = Duration::from_mins(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Road {
    Direct,
    Relay(Arc<str>),
}

/// A clock as one receiver last heard it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub road: Road,
    pub report: Report,
    fresh_until: Moment,
}

impl Sighting {
    /// One of `--demo`, whose games are nobody's.
    pub fn is_simulated(&self) -> bool {
        self.report.id.starts_with("demo:")
    }
}

/// What the round's PGN says of a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FromPgn {
    pub players: Players,
    pub trouble: String,
}

#[derive(Default)]
struct Table {
    /// Its clock's ids.
    ids: Vec<String>,
    track: Option<Track>,
    stale: bool,
    details: Option<Arc<Details>>,
    visited: Moment,
    visiting: bool,
    pgn: FromPgn,
}

pub struct Room {
    roster: Roster,
    tables: BTreeMap<u32, Table>,
    /// By clock id, one for each road.
    sightings: HashMap<String, Vec<Sighting>>,
    /// Receivers that are busy with a Bluetooth visit.
    busy_radios: HashSet<Road>,
    outlets: Vec<Arc<Air>>,
    wants_histories: bool,
    /// Who the event has at each board.
    seated: BTreeMap<u32, Players>,
    /// While every clock is being told something, nothing else may take up the radios.
    pub visits_are_held: bool,
}

impl Room {
    pub fn new(roster: Roster, outlets: Vec<Arc<Air>>, wants_histories: bool, now: Moment) -> Self {
        let mut room = Self {
            roster: Roster::default(),
            tables: BTreeMap::new(),
            sightings: HashMap::new(),
            busy_radios: HashSet::new(),
            outlets,
            wants_histories,
            seated: BTreeMap::new(),
            visits_are_held: false,
        };
        room.set_roster(roster, now);
        room
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn set_roster(&mut self, roster: Roster, now: Moment) {
        let before = std::mem::replace(&mut self.roster, roster);
        for &gone in before.boards.keys().filter(|number| !self.roster.boards.contains_key(number)) {
            self.tables.remove(&gone);
            self.publish(&Item::Gone(gone), now);
        }
        let mut ids = BTreeMap::<u32, Vec<String>>::new();
        for (id, clock) in &self.roster.clocks {
            ids.entry(clock.board).or_default().push(id.clone());
        }
        for (number, players) in self.roster.boards.clone() {
            let (table, ids) =
                (self.tables.entry(number).or_default(), ids.remove(&number).unwrap_or_default());
            if table.ids == ids && before.boards.get(&number) == Some(&players) {
                continue;
            }
            if !ids.iter().any(|id| table.ids.contains(id)) {
                *table = Table { pgn: std::mem::take(&mut table.pgn), stale: true, ..Table::default() };
            }
            table.ids = ids;
            self.show(number, now);
        }
    }

    /// A report that is not `current` may be of any age.
    pub fn hear(&mut self, road: &Road, report: &Report, current: bool, now: Moment) {
        let number = self.roster.clocks.get(&report.id).map(|clock| clock.board);
        if number.is_none()
            && !self.sightings.contains_key(&report.id)
            && self.sightings.len() >= 2 * MOST_CLOCKS
        {
            return;
        }
        let lasts =
            if report.exact || report.live.is_running() { SILENT_AFTER } else { SILENT_WHEN_STOPPED_AFTER };
        let sightings = self.sightings.entry(report.id.clone()).or_default();
        sightings.retain(|sighting| sighting.road != *road);
        sightings.push(Sighting {
            road: road.clone(),
            report: report.clone(),
            fresh_until: if current { now + lasts } else { now },
        });
        let Some((number, table)) = number.and_then(|number| Some((number, self.tables.get_mut(&number)?)))
        else {
            return;
        };
        let changed = match &mut table.track {
            Some(_) if !current => false,
            Some(track) if !table.stale => track.hear(road, report, now),
            track => {
                (*track, table.stale) = (Some(Track::new(road, report, now)), !current);
                true
            }
        };
        if self.check_silence(number, now) || changed {
            self.show(number, now);
        }
    }

    /// Nothing more will come by these roads of these clocks, until something does.
    pub fn lose(&mut self, is_lost: impl Fn(&Road, &str) -> bool, now: Moment) {
        for sighting in self
            .sightings
            .values_mut()
            .flatten()
            .filter(|sighting| is_lost(&sighting.road, &sighting.report.id))
        {
            sighting.fresh_until = sighting.fresh_until.min(now);
        }
    }

    /// Marks the boards that have fallen silent, and returns the visits to make now.
    pub fn tick(&mut self, now: Moment) -> Vec<Visit> {
        self.sightings.retain(|_, sightings| {
            sightings.retain(|sighting| now.since(sighting.fresh_until) < FORGOTTEN_AFTER);
            !sightings.is_empty()
        });
        for number in self.tables.keys().copied().collect::<Vec<_>>() {
            if self.check_silence(number, now) {
                self.show(number, now);
            }
        }
        self.begin_visits(now)
    }

    /// The roads on which a board's clock is being heard, best first: the network, then the strongest radio.
    pub fn ways_to(&self, board: u32, now: Moment) -> Vec<Sighting> {
        let mut ways: Vec<_> = self.fresh_sightings(board, now).cloned().collect();
        ways.sort_by_key(|way| {
            (!way.report.exact, std::cmp::Reverse(way.report.signal), way.road != Road::Direct)
        });
        ways
    }

    fn fresh_sightings(&self, board: u32, now: Moment) -> impl Iterator<Item = &Sighting> {
        let ids = self.tables.get(&board).into_iter().flat_map(|table| &table.ids);
        ids.filter_map(|id| self.sightings.get(id))
            .flatten()
            .filter(move |sighting| sighting.fresh_until > now)
    }

    /// The best sighting of each clock that is being heard. One that is on both roads counts as on the network.
    pub fn heard(&self, now: Moment) -> Vec<&Sighting> {
        let best = self.sightings.values().filter_map(|sightings| {
            sightings
                .iter()
                .filter(|sighting| sighting.fresh_until > now)
                .max_by_key(|sighting| sighting.report.signal)
        });
        let mut heard: Vec<_> = best.collect();
        let aliases: HashSet<_> = heard.iter().filter_map(|sighting| sighting.report.also.clone()).collect();
        heard.retain(|sighting| !aliases.contains(&sighting.report.id));
        heard
            .sort_by_key(|sighting| (sighting.report.name.len(), &sighting.report.name, &sighting.report.id));
        heard
    }

    /// Enrolled clocks' own word for their Bluetooth addresses, where those are not enrolled yet.
    fn new_aliases(&self) -> impl Iterator<Item = (&String, &Enrolled)> {
        let aliases = self.sightings.values().flatten().filter_map(|sighting| {
            Some((sighting.report.also.as_ref()?, self.roster.clocks.get(&sighting.report.id)?))
        });
        aliases.filter(|(alias, _)| !self.roster.clocks.contains_key(*alias))
    }

    pub fn has_aliases_to_add(&self) -> bool {
        self.new_aliases().next().is_some()
    }

    pub fn add_aliases(&self, roster: &mut Roster) {
        roster.clocks.extend(
            self.new_aliases()
                .map(|(alias, clock)| (alias.clone(), Enrolled { token: None, ..clock.clone() })),
        );
    }

    /// For each board: its history as last read, and its count now unless it is silent.
    pub fn histories(&self) -> BTreeMap<u32, (Arc<Details>, Option<usize>)> {
        let history = |(&number, table): (&u32, &Table)| {
            let plies = table.track.as_ref().filter(|_| !table.stale).map(|track| track.live.plies());
            Some((number, (table.details.clone()?, plies)))
        };
        self.tables.iter().filter_map(history).collect()
    }

    /// A board's state, unless it is silent or rests on an advertisement, which anybody could have sent.
    pub fn confirmed(&self, board: u32) -> Option<&Live> {
        let track = self.tables.get(&board).filter(|table| !table.stale)?.track.as_ref()?;
        (!track.needs_reading()).then_some(&track.live)
    }

    /// The same, with which game it is.
    pub fn game_at(&self, board: u32) -> Option<(ClockGame, Live)> {
        let (live, track) = (self.confirmed(board)?, self.tables.get(&board)?.track.as_ref()?);
        Some((ClockGame { clock: track.clock().to_owned(), game: live.game? }, live.clone()))
    }

    /// Whether that clock is the board's, under any of its ids.
    pub fn is_clock_at(&self, board: u32, id: &str) -> bool {
        self.roster.clocks.get(id).is_some_and(|clock| clock.board == board)
    }

    /// A board's confirmed state, if its clock is still on that game.
    pub fn state_of(&self, board: u32, wanted: Option<&ClockGame>) -> Option<Live> {
        let (wanted, live) = (wanted?, self.confirmed(board)?);
        (live.game == Some(wanted.game) && self.is_clock_at(board, &wanted.clock)).then(|| live.clone())
    }

    pub fn has_clock_at(&self, board: u32) -> bool {
        self.tables.get(&board).is_some_and(|table| !table.ids.is_empty())
    }

    /// Returns whether the board has just fallen silent. Its times then stay where the audience last saw them.
    fn check_silence(&mut self, number: u32, now: Moment) -> bool {
        let is_heard = self.fresh_sightings(number, now).next().is_some();
        let Some(table) = self.tables.get_mut(&number).filter(|table| !is_heard && !table.stale) else {
            return false;
        };
        table.stale = true;
        if let Some(track) = &mut table.track {
            track.live = track.live.after(now.since(track.as_of));
        }
        true
    }
}
