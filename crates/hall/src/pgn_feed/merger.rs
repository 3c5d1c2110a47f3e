//! Matches a file's games to boards, and writes each with its times.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use flagfall_engine::Moment;
use flagfall_moves::MoveTime;
use flagfall_moves::pgn::{self, PgnGame};
use flagfall_serve::broadcast::{Pgn, Players};

use super::game_link::GameLink;
use super::input::Scanned;
use crate::request::ClockReading;
use crate::room::FromPgn;

/// For each board: its history as last read, and its count now unless it is silent.
type Histories = BTreeMap<u32, (Arc<ClockReading>, Option<usize>)>;

const MOST_ABSENT: usize = 2000;

#[derive(Default)]
pub struct Merger {
    file: Scanned,
    /// What tells each game from the others, from one version of the file to the next.
    keys: Vec<String>,
    links: BTreeMap<String, GameLink>,
    /// Each game as last written, with the times that it had.
    written: Vec<Arc<[u8]>>,
    times: Vec<Option<Vec<Option<MoveTime>>>>,
    to_store: BTreeMap<String, Option<String>>,
}

pub struct Merged {
    /// The file, if it has changed.
    pub pgn: Option<Pgn>,
    pub boards: BTreeMap<u32, FromPgn>,
    /// `None` is a game that has left the file.
    pub to_store: BTreeMap<String, Option<String>>,
}

impl Merger {
    pub fn new(stored: BTreeMap<String, String>) -> Self {
        let links =
            stored.into_iter().filter_map(|(key, json)| Some((key, serde_json::from_str(&json).ok()?)));
        Self { links: links.collect(), ..Self::default() }
    }

    pub fn set_file(&mut self, file: Scanned) {
        let mut seen = HashMap::<_, usize>::new();
        let key = |game: &PgnGame| {
            let tags = ["White", "Black", "Round", "Event", "Date"]
                .map(|name| game.tag(name).unwrap_or_default())
                .join("\n");
            format!("{tags}\n{}", seen.entry(tags.clone()).and_modify(|count| *count += 1).or_default())
        };
        self.keys = file.games.iter().map(key).collect();
        // A game that leaves the file may come back, so some are kept.
        let keys: HashSet<_> = self.keys.iter().collect();
        let absent: Vec<_> = self.links.keys().filter(|key| !keys.contains(key)).cloned().collect();
        for key in &self.keys {
            let renamed = (!self.links.contains_key(key))
                .then(|| absent.iter().find(|old| differs_in_one_name(old, key)))
                .flatten();
            if let Some((old, link)) = renamed.and_then(|old| self.links.remove_entry(old)) {
                self.to_store.extend([(old, None), (key.clone(), serde_json::to_string(&link).ok())]);
                self.links.insert(key.clone(), link);
            }
        }
        for key in absent.into_iter().skip(MOST_ABSENT) {
            self.links.remove(&key);
            self.to_store.insert(key, None);
        }
        (self.times, self.file) = (vec![None; file.games.len()], file);
    }

    pub fn merge(&mut self, histories: &Histories, names: &BTreeMap<u32, Players>, now: Moment) -> Merged {
        let seated = seat(&self.file.games, names);
        let mut merged =
            Merged { pgn: None, boards: BTreeMap::new(), to_store: std::mem::take(&mut self.to_store) };
        let stays = |index, link: &GameLink| seated.get(&index).is_none_or(|&board| board == link.board);
        let holder = |(index, key)| self.links.get(key).filter(|link| link.has_times() && stays(index, link));
        let taken: HashSet<_> =
            self.keys.iter().enumerate().filter_map(holder).map(|link| (link.board, link.game)).collect();
        let mut changed = self.written.len() != self.file.games.len();
        self.written.resize(self.file.games.len(), Arc::default());

        for (index, (game, key)) in self.file.games.iter().zip(&self.keys).enumerate() {
            let (board, before) = (seated.get(&index).copied(), self.links.get(key));
            let free = board
                .and_then(|board| Some((board, histories.get(&board)?)))
                .filter(|(board, (reading, _))| !taken.contains(&(*board, reading.game)));
            if game.flaw.is_none()
                && let Some(after) = follow(
                    game,
                    before,
                    free.map(|(board, (reading, _))| (board, &**reading)),
                    histories,
                    now,
                )
            {
                let json = |link| serde_json::to_string(link).ok();
                if before != Some(&after) && before.and_then(json) != json(&after) {
                    merged.to_store.insert(key.clone(), json(&after));
                }
                self.links.insert(key.clone(), after);
            }

            let link = self.links.get(key).filter(|_| game.flaw.is_none());
            let times = link.map(|link| link.times(game)).unwrap_or_default();
            if self.times[index].as_ref() != Some(&times) {
                let text = pgn::annotate(&self.file.bytes, game, &times);
                if *self.written[index] != text {
                    (self.written[index], changed) = (text.into(), true);
                }
                self.times[index] = Some(times);
            }
            if let Some(board) = board {
                let players = Players::tidied(
                    game.tag("White").unwrap_or_default(),
                    game.tag("Black").unwrap_or_default(),
                );
                let trouble =
                    game.flaw.as_ref().map(|flaw| format!("PGN {flaw}")).or_else(|| link?.trouble(game));
                merged.boards.insert(board, FromPgn { players, trouble: trouble.unwrap_or_default() });
            }
        }
        merged.pgn = changed.then(|| self.written.as_slice().into());
        merged
    }
}

/// A game's link after this look at the clocks. `free` is its board's game, if no other has that one's times.
fn follow(
    game: &PgnGame,
    before: Option<&GameLink>,
    free: Option<(u32, &ClockReading)>,
    histories: &Histories,
    now: Moment,
) -> Option<GameLink> {
    let plies = game.plies.len();
    let mut link = match (before, free) {
        (Some(same), Some((board, reading))) if (same.board, same.game) == (board, reading.game) => {
            same.clone()
        }
        (_, Some((board, reading))) if plies > 0 => {
            let fits = reading.state.plies().abs_diff(game.plies_played(reading.state.plies())) <= 1;
            match before {
                // It was at the wrong board, and so were its times.
                Some(moved) if moved.board != board && (fits || !game.is_finished()) => {
                    GameLink::new(board, reading.game, Vec::new())
                }
                // Whatever is played there later is another game, however long it gets.
                Some(over) if game.is_finished() => over.clone(),
                None if game.is_finished() && !fits => GameLink::new(board, 0, Vec::new()),
                // A game that has times leaves its clock's game only for one that fits better: a spare's, or a fresh start.
                Some(timed) if timed.has_times() && (timed.is_close_to(game) || !fits) => timed.clone(),
                _ => GameLink::new(
                    board,
                    reading.game,
                    before.map(|link| link.times(game)).unwrap_or_default(),
                ),
            }
        }
        _ => before?.clone(),
    };
    let clock = histories.get(&link.board).filter(|(reading, _)| reading.game == link.game);
    link.update(game, clock.map(|(reading, plies)| (&**reading, *plies)), now);
    Some(link)
}

/// A corrected spelling, as against another player: the same opponent and round, and much the same letters.
fn differs_in_one_name(one: &str, other: &str) -> bool {
    let differing: Vec<_> =
        one.split('\n').zip(other.split('\n')).enumerate().filter(|(_, (one, other))| one != other).collect();
    let [(0 | 1, (one, other))] = differing[..] else { return false };
    let shared = one.to_lowercase().chars().filter(|&letter| other.to_lowercase().contains(letter)).count();
    2 * shared >= one.chars().count()
}

/// The board of each game of the round in play, by its index. Names typed for a board come before any numbering.
fn seat(games: &[PgnGame], names: &BTreeMap<u32, Players>) -> HashMap<usize, u32> {
    let round = round_in_play(games);
    let (indices, games): (Vec<_>, Vec<_>) =
        games.iter().enumerate().filter(|(_, game)| Some(game.round().0) == round).unzip();
    let by_names: HashMap<_, _> = names
        .iter()
        .map(|(&board, Players { white, black })| ((white.to_lowercase(), black.to_lowercase()), board))
        .collect();
    let typed_at = |game: &PgnGame| {
        by_names.get(&(game.tag("White")?.to_lowercase(), game.tag("Black")?.to_lowercase())).copied()
    };
    let mut at_board: BTreeMap<_, _> = pgn::boards(&games)
        .into_iter()
        .zip(&indices)
        .zip(&games)
        .filter(|(_, game)| typed_at(game).is_none())
        .map(|(seat, _)| seat)
        .collect();
    at_board.extend(games.iter().zip(&indices).filter_map(|(game, index)| Some((typed_at(game)?, index))));
    at_board.into_iter().map(|(board, &index)| (index, board)).collect()
}

/// The last round with any moves, unless that is over and another has been paired.
fn round_in_play(games: &[PgnGame]) -> Option<&str> {
    let mut rounds: Vec<(&str, bool, bool)> = Vec::new();
    for game in games {
        let name = game.round().0;
        let index = rounds.iter().rposition(|round| round.0 == name).unwrap_or_else(|| {
            rounds.push((name, false, true));
            rounds.len() - 1
        });
        let (_, begun, over) = &mut rounds[index];
        (*begun, *over) = (*begun || !game.plies.is_empty(), *over && game.is_finished());
    }
    rounds.sort_by_key(|(name, ..)| name.parse::<u32>().ok());
    let latest = rounds.iter().rposition(|&(_, begun, _)| begun).unwrap_or(0);
    let (name, _, over) = *rounds.get(latest)?;
    Some(rounds.get(latest + 1).filter(|_| over).map_or(name, |next| next.0))
}
