//! An Arena among the hall's other competitions: creating and changing it, its boards, and its versions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Arena, ArenaChange, ArenaGame, ArenaPhase, ArenaSettings};
use crate::{Asked, Competition, Competitions, Draft, Logged, Refusal, Versions};

impl Competition for Arena {
    const KIND: &str = "arena";

    fn all(running: &Competitions) -> &BTreeMap<u32, Arc<Self>> {
        &running.arenas
    }

    fn all_mut(running: &mut Competitions) -> &mut BTreeMap<u32, Arc<Self>> {
        &mut running.arenas
    }

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn versions(&self) -> Versions {
        self.versions
    }

    fn versions_mut(&mut self) -> &mut Versions {
        &mut self.versions
    }

    fn stamp(&mut self, before: &Self) {
        let version = self.versions.current;
        let mark = |stamp: &mut u32, differs: bool| *stamp = if differs { version } else { *stamp };
        mark(&mut self.versions.settings, self.settings != before.settings);
        mark(&mut self.versions.schedule, self.starts_ms != before.starts_ms);
        for (player, was) in self.players.iter_mut().zip(&before.players) {
            mark(&mut player.edited, (&player.name, player.rating) != (&was.name, was.rating));
        }
        let gist = |game: &ArenaGame| (game.ended_ms.is_some(), game.result, game.given);
        for (game, was) in self.games.iter_mut().zip(&before.games) {
            let differs = gist(game) != gist(was);
            mark(&mut game.changed, differs);
        }
    }

    fn is_finished(&self, now_ms: i64) -> bool {
        self.phase(now_ms) == ArenaPhase::Over
    }

    fn is_under_way(&self, now_ms: i64) -> bool {
        self.is_on(now_ms)
    }

    fn last_board(&self) -> u32 {
        self.settings.board_numbers().end - 1
    }

    fn from_format_1(json: &serde_json::Value) -> serde_json::Result<Self> {
        crate::format_1::arena(json)
    }
}

impl Draft<'_> {
    /// The settings have been checked.
    pub fn create_arena(&mut self, who: &str, settings: ArenaSettings) -> Logged {
        self.check_boards_are_free(None, &settings)?;
        let what = "The Arena is created";
        self.create(who, Arena { settings, ..Arena::default() }, what)?;
        Ok(what.into())
    }

    pub fn change_arena(&mut self, asked: &Asked, change: ArenaChange) -> Logged {
        let ((id, arena), now_ms) = (self.get::<Arena>(asked.id)?, self.now.wall_ms);
        arena.check(&change, asked.based_on)?;
        if matches!(change, ArenaChange::Start { .. }) {
            self.check_boards_are_free(Some(id), &arena.settings)?;
        }
        // The stored count of a game in play may be behind.
        let counted = change.game().and_then(|number| {
            let game = arena.game(number).ok().filter(|game| game.result.is_none())?;
            let watch = self.watches.of(game.board, (id, number.try_into().ok()?))?;
            let state = self.room.get(&game.board).and_then(|clock| clock.showing(game.link.on_clock()));
            Some((
                number,
                state.map_or_else(|| watch.tally(&game.link), |state| game.link.tally(state)),
                state.is_some(),
            ))
        });
        self.change(asked, |arena: &mut Arena| {
            if let Some((number, tally, _)) = counted {
                arena.games[number - 1].link.seen = tally;
            }
            arena.apply(change, counted.is_some_and(|(.., is_on_clock)| is_on_clock), now_ms)
        })
    }

    fn check_boards_are_free(&self, own: Option<u32>, settings: &ArenaSettings) -> Result<(), Refusal> {
        let wanted = settings.board_numbers();
        let shares_boards = |&(&id, other): &(&u32, &Arc<Arena>)| {
            let used = other.settings.board_numbers();
            Some(id) != own
                && other.is_on(self.now.wall_ms)
                && used.start < wanted.end
                && wanted.start < used.end
        };
        self.running.arenas.iter().find(shares_boards).map_or(Ok(()), |(&id, _)| {
            Err(format!(
                "{} is on, on the same boards: end it first, or choose another first board",
                self.running.title(id)
            )
            .into())
        })
    }

    /// From its start an Arena takes each of its boards as soon as that is free.
    pub(crate) fn give_arenas_boards(&mut self) {
        let now_ms = self.now.wall_ms;
        for (id, arena) in self
            .running
            .arenas
            .clone()
            .into_iter()
            .filter(|(_, arena)| arena.phase(now_ms) == ArenaPhase::Running)
        {
            for board in arena.settings.board_numbers().filter(|board| !arena.closed_boards.contains(board)) {
                if !self.running.owns(id, board) && self.running.holder(board, now_ms).is_none() {
                    self.give_board(board, id);
                }
            }
        }
    }
}
