//! Lichess's PGN export of an Arena. It has the newest game first, and shows berserk only in the clock times.

use std::collections::{BTreeSet, HashSet};

use flagfall_moves::pgn::{self, PgnGame};
use jiff::civil::DateTime;

use super::files::{Games, outcome};
use crate::table::rating;

const COLORS: [&str; 2] = ["White", "Black"];

pub fn read(text: &str, end: Option<DateTime>) -> Result<Games, String> {
    let mut all: Vec<_> = pgn::each_game(text.as_bytes()).map(|game| Timed::of(game, text)).collect();
    let (mut games, mut seen, count) = (Games::default(), HashSet::new(), all.len());
    all.retain(|game| game.began.is_none() || seen.insert((game.began, game.game.title())));
    games.note_left_out(count - all.len(), "that the file repeats");
    if all.iter().all(|game| game.began.is_some()) {
        all.sort_by_key(|game| game.began);
    } else {
        games.notes.push(
            "not every game has a UTCDate and a UTCTime, so the first in the file is taken as the oldest"
                .into(),
        );
    }
    let events: BTreeSet<_> = all.iter().filter_map(|game| game.game.tag("Event")).collect();
    if events.len() > 1 {
        games.notes.push(format!("its games are from {} events, and are scored as one", events.len()));
    }
    let (mut unfinished, mut late, mut untimed, mut hidden) = (0, 0, 0, 0);
    for timed in &all {
        let game = &timed.game;
        let mut add = || {
            if let Some(flaw) = &game.flaw {
                return Err(flaw.to_string());
            }
            let Some(outcome) = outcome(game.tag("Result").or(game.ending).unwrap_or("*"))? else {
                unfinished += 1;
                return Ok(());
            };
            if let Some(end) = end
                && timed.ended().ok_or("--end needs its UTCDate, UTCTime, TimeControl and clock times")? > end
            {
                late += 1;
                return Ok(());
            }
            let berserk = [0, 1].map(|side| timed.went_berserk(side));
            if berserk.contains(&None) {
                *(if timed.has_clocks() { &mut hidden } else { &mut untimed }) += 1;
            }
            let [white, black] =
                COLORS.map(|color| rating(game.tag(&format!("{color}Elo")).unwrap_or_default()));
            let (names, plies) =
                (COLORS.map(|color| game.tag(color).unwrap_or_default()), timed.clocks.len());
            games.add(
                names,
                [white?, black?],
                outcome,
                u32::try_from(plies).unwrap_or(u32::MAX),
                berserk.map(|known| known == Some(true)),
            )
        };
        add().map_err(|problem| {
            let start = text[game.span.start..].find('[').unwrap_or(0) + game.span.start;
            format!("{}, from line {}: {problem}", game.title(), text[..start].matches('\n').count() + 1)
        })?;
    }
    games.note_left_out(unfinished, "with no result");
    games.note_left_out(late, "that ended after the Arena");
    if untimed > 0 {
        games.notes.push(format!("{untimed} of its games have no clock times, which alone show berserk, so that point may be missing. Export them with clocks"));
    }
    if hidden > 0 {
        games.notes.push(format!("in {hidden} of its games the TimeControl is missing, or one that berserk does not halve, so that point may be missing"));
    }
    Ok(games)
}

struct Timed {
    /// Without its plies, which would take more memory than the file.
    game: PgnGame,
    began: Option<DateTime>,
    /// The base and the increment. These and the clocks are in seconds.
    control: Option<(u32, u32)>,
    /// After each ply.
    clocks: Vec<Option<u32>>,
}

impl Timed {
    fn of(mut game: PgnGame, text: &str) -> Self {
        let plies = std::mem::take(&mut game.plies);
        let began = game.tag("UTCDate").zip(game.tag("UTCTime"));
        let control =
            game.tag("TimeControl").map(|control| control.split_once('+').unwrap_or((control, "0")));
        Self {
            began: began.and_then(|(date, time)| format!("{}T{time}", date.replace('.', "-")).parse().ok()),
            control: control.and_then(|(base, increment)| base.parse().ok().zip(increment.parse().ok())),
            clocks: plies.iter().map(|ply| ply.seconds_left(text.as_bytes())).collect(),
            game,
        }
    }

    fn has_clocks(&self) -> bool {
        self.clocks.iter().take(2).all(Option::is_some)
    }

    fn clocks_of(&self, side: usize) -> impl Iterator<Item = Option<u32>> {
        self.clocks.iter().copied().skip(side ^ usize::from(self.game.black_moves_first())).step_by(2)
    }

    /// `None` if the game does not tell. Online no time runs before a side's first move.
    fn went_berserk(&self, side: usize) -> Option<bool> {
        if let Some(said) = self.game.tag(&format!("{}Berserk", COLORS[side])) {
            return Some(said.eq_ignore_ascii_case("true"));
        }
        let Some(first) = self.clocks_of(side).next() else { return Some(false) };
        let (first, (base, increment)) = (first?, self.control?);
        let is_halved = base > 0 && first <= base.div_ceil(2);
        (is_halved || base == 0 || u64::from(base) >= 40 * u64::from(increment)).then_some(is_halved)
    }

    /// At the earliest: the clocks tell nothing of the first moves, or of the thought before a resignation.
    fn ended(&self) -> Option<DateTime> {
        let flagged = self.game.tag("Termination") == Some("Time forfeit");
        let mut used = 0;
        for side in 0..2 {
            let clocks: Vec<_> =
                self.clocks_of(side).map(|left| left.map(i64::from)).collect::<Option<_>>()?;
            let increment =
                if self.went_berserk(side) == Some(true) { 0 } else { i64::from(self.control?.1) };
            used += clocks.windows(2).map(|pair| pair[0] + increment - pair[1]).sum::<i64>();
            let to_move = self.clocks.len() % 2 == side ^ usize::from(self.game.black_moves_first());
            used += clocks.last().filter(|_| flagged && to_move).unwrap_or(&0);
        }
        self.began?.checked_add(jiff::SignedDuration::from_secs(used)).ok()
    }
}
