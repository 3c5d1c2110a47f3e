//! Who sits at each board, and what goes on air of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FromPgn, Room, Table};
use crate::broadcast::{Board, Item, Players};
use crate::engine::Moment;

impl Room {
    /// Each board's players, by the event or else as typed.
    pub fn names(&self) -> BTreeMap<u32, Players> {
        self.roster.boards.clone().into_iter().chain(self.seated.clone()).collect()
    }

    pub fn seat(&mut self, seated: BTreeMap<u32, Players>, now: Moment) {
        let before = std::mem::replace(&mut self.seated, seated);
        for &number in self.tables.keys().filter(|number| before.get(number) != self.seated.get(number)) {
            self.show(number, now);
        }
    }

    /// Until the event next changes, the typed names show.
    pub fn unseat(&mut self, board: u32, now: Moment) {
        self.seated.remove(&board);
        self.show(board, now);
    }

    pub fn set_from_pgn(&mut self, mut boards: BTreeMap<u32, FromPgn>, now: Moment) {
        let change = |(&number, table): (&u32, &mut Table)| {
            let pgn = boards.remove(&number).unwrap_or_default();
            (std::mem::replace(&mut table.pgn, pgn) != table.pgn).then_some(number)
        };
        for number in self.tables.iter_mut().filter_map(change).collect::<Vec<_>>() {
            self.show(number, now);
        }
    }

    pub(super) fn show(&self, number: u32, now: Moment) {
        let (Some(table), Some(typed)) =
            (self.tables.get(&number), self.seated.get(&number).or(self.roster.boards.get(&number)))
        else {
            return;
        };
        let heard = table.ids.iter().filter_map(|id| Some(&self.sightings.get(id)?.last()?.report.name));
        let enrolled = table.ids.iter().filter_map(|id| Some(&self.roster.clocks.get(id)?.name));
        let track = table.track.as_ref();
        let board = Board {
            number,
            clock: heard.chain(enrolled).find(|name| !name.is_empty()).cloned().unwrap_or_default(),
            // The PGN moves on to the next round by itself, and names typed for the last would not.
            players: if table.pgn.players == Players::default() {
                typed.clone()
            } else {
                table.pgn.players.clone()
            },
            live: track.map(|track| track.live.clone()),
            as_of: track.map_or(now, |track| track.as_of),
            stale: table.stale,
            health: track.map(|track| track.health.clone()).unwrap_or_default(),
            pgn_trouble: table.pgn.trouble.clone(),
        };
        self.publish(&Item::Board(Arc::new(board)), now);
    }

    pub(super) fn publish(&self, item: &Item, now: Moment) {
        for air in &self.outlets {
            air.publish(item.clone(), now);
        }
    }
}
