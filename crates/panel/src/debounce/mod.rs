//! From raw edges to inputs, each bearing the time of its first edge and in the order of those times.

mod filter;
mod seesaw;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use flagfall_engine::Moment;

use self::filter::{Filter, Timing};
use self::seesaw::Seesaw;
use super::{BySide, Input, Key, LeverKind, Side};

/// Longer than the gaps in a switch's bounce, and shorter than any between two movements of a hand.
const REST: Duration = Duration::from_millis(40);

/// What an input line is wired to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    /// Closed while that end of the lever, or that button, is down.
    Lever(Side),
    Key(Key),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub contact: Contact,
    pub closed: bool,
    pub at: Moment,
}

#[derive(Debug)]
pub struct Debouncer {
    lever: LeverKind,
    filters: BTreeMap<Contact, Filter>,
    seesaw: Option<Seesaw>,
    /// Confirmed, but an earlier edge on another contact is still settling.
    changes: Vec<Edge>,
    /// Complete, but the lever may yet claim an earlier time.
    inputs: Vec<(Moment, Input)>,
    now: Moment,
}

impl Debouncer {
    /// `levels` tells for each contact whether it is closed to begin with.
    pub fn new(lever: LeverKind, settle: Duration, levels: &[(Contact, bool)]) -> Self {
        let plain = Timing { settle, release: settle, rest: Duration::ZERO };
        let timing = |contact| match (contact, lever) {
            (Contact::Lever(_), LeverKind::OneSensor) => Timing { rest: REST, ..plain },
            (Contact::Lever(_), LeverKind::TwoSensors) => plain,
            _ => Timing { release: REST.max(settle), ..plain },
        };
        let closed = BySide::from_fn(|side| levels.contains(&(Contact::Lever(side), true)));
        Self {
            lever,
            filters: levels
                .iter()
                .map(|&(contact, closed)| (contact, Filter::new(timing(contact), closed)))
                .collect(),
            seesaw: (lever == LeverKind::TwoSensors).then(|| Seesaw::new(closed)),
            changes: Vec::new(),
            inputs: Vec::new(),
            now: Moment::ZERO,
        }
    }

    /// The end of the lever that is down. Buttons count as a lever with its right end down.
    pub fn lever_down(&self) -> Side {
        let lone_sensor = Side::ALL.into_iter().find_map(|side| {
            let filter =
                self.filters.get(&Contact::Lever(side)).filter(|_| self.lever == LeverKind::OneSensor)?;
            Some(if filter.believed() { side } else { !side })
        });
        self.seesaw.map(|seesaw| seesaw.down()).or(lone_sensor).unwrap_or(Side::Right)
    }

    /// Whether two sensors have long agreed, which a working lever's never do.
    pub fn lever_is_stuck(&self) -> bool {
        self.seesaw.is_some_and(|seesaw| seesaw.is_stuck(self.now))
    }

    /// Takes an edge. Each contact's edges must come in order; between contacts any order will do.
    pub fn edge(&mut self, Edge { contact, closed, at }: Edge) {
        if let Some(filter) = self.filters.get_mut(&contact) {
            self.changes.extend(decide(contact, filter, at));
            filter.edge(closed, at);
        }
    }

    /// The inputs that are certain, given that every edge up to `now` has been taken.
    pub fn advance(&mut self, now: Moment) -> Vec<(Moment, Input)> {
        self.now = now;
        for (&contact, filter) in &mut self.filters {
            self.changes.extend(decide(contact, filter, now));
        }
        let settled = self.contacts_settled_until();
        for change in take_until(&mut self.changes, settled, |change| change.at) {
            self.settle_lever(change.at);
            let input = self.interpret(change);
            self.inputs.extend(input);
        }
        self.settle_lever(settled);
        let horizon = self.horizon();
        take_until(&mut self.inputs, horizon, |&(at, _)| at)
    }

    /// No input still to come will be earlier than this. The game must not be advanced past it.
    pub fn horizon(&self) -> Moment {
        self.seesaw.and_then(|seesaw| seesaw.undecided()).unwrap_or_else(|| self.contacts_settled_until())
    }

    /// When `advance` will next have something to decide.
    pub fn due(&self) -> Option<Moment> {
        let lever = self.seesaw.and_then(|seesaw| seesaw.due(self.now));
        let queued = self.changes.iter().map(|change| change.at).filter(|&at| at > self.now);
        self.filters.values().filter_map(Filter::due).chain(lever).chain(queued).min()
    }

    fn contacts_settled_until(&self) -> Moment {
        self.filters
            .iter()
            // A push button coming up means nothing, so nothing waits for it.
            .filter(|(contact, filter)| {
                !(self.lever == LeverKind::Buttons
                    && matches!(contact, Contact::Lever(_))
                    && filter.believed())
            })
            .filter_map(|(_, filter)| filter.first_edge())
            .fold(self.now, Moment::min)
    }

    fn settle_lever(&mut self, now: Moment) {
        let press = self.seesaw.as_mut().and_then(|seesaw| seesaw.advance(now));
        self.inputs.extend(press.map(|(at, side)| (at, Input::Lever(side))));
    }

    fn interpret(&mut self, Edge { contact, closed, at }: Edge) -> Option<(Moment, Input)> {
        match (contact, &mut self.seesaw) {
            (Contact::Key(key), _) => Some((at, if closed { Input::Down(key) } else { Input::Up(key) })),
            (Contact::Lever(side), Some(seesaw)) => {
                seesaw.change(side, closed, at);
                seesaw.advance(at).map(|(at, side)| (at, Input::Lever(side)))
            }
            (Contact::Lever(side), None) if closed => Some((at, Input::Lever(side))),
            (Contact::Lever(side), None) => {
                (self.lever == LeverKind::OneSensor).then_some((at, Input::Lever(!side)))
            }
        }
    }
}

fn decide(contact: Contact, filter: &mut Filter, now: Moment) -> Option<Edge> {
    filter.decide(now).map(|at| Edge { contact, closed: filter.believed(), at })
}

/// Removes the items up to `limit` and returns them in order of time.
fn take_until<T>(items: &mut Vec<T>, limit: Moment, time: impl Fn(&T) -> Moment) -> Vec<T> {
    items.sort_by_key(&time);
    let count = items.partition_point(|item| time(item) <= limit);
    items.drain(..count).collect()
}
