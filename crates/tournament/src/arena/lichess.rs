//! Lichess's PGN export of an Arena. It has the newest game first, and shows berserk only in the clock times.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use flagfall_engine::Outcome;
use flagfall_moves::pgn::{self, PgnGame};
use jiff::civil::DateTime;

use super::files::{Games, check_size, checked_rating, outcome};
use crate::table::rating;
use crate::{name, quoted};

const COLORS: [&str; 2] = ["White", "Black"];
const LONGEST_GAME: usize = 4 << 20;
/// More are not told apart.
const MOST_EVENTS: usize = 1000;

/// All that is kept of a game until the games are in order.
struct Played {
    began: Option<DateTime>,
    names: [Rc<str>; 2],
    ratings: [u32; 2],
    outcome: Outcome,
    plies: u32,
    berserk: [bool; 2],
}

#[derive(Default)]
struct Reader {
    played: Vec<Played>,
    names: HashSet<Rc<str>>,
    seen: HashSet<(DateTime, [Rc<str>; 2])>,
    events: BTreeSet<String>,
    /// How many games there are of each kind that needs a note.
    counts: HashMap<Kind, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Repeated,
    Unfinished,
    Late,
    Undated,
    Untimed,
    HidesBerserk,
}

pub fn read(
    pieces: impl Iterator<Item = Result<String, String>>,
    end: Option<DateTime>,
) -> Result<Games, String> {
    let (mut reader, mut pieces) = (Reader::default(), pieces.peekable());
    let (mut text, mut lines_before, mut count) = (String::new(), 0, 0);
    while let Some(piece) = pieces.next() {
        text.extend(piece?.chars().map(|letter| if letter == '\u{a0}' { ' ' } else { letter }));
        let is_last = pieces.peek().is_none();
        // A game may go on in the next piece. So may a tag or a word, which would be misread if it were cut.
        let whole_lines = if is_last { text.len() } else { text.rfind('\n').unwrap_or(0) };
        let (mut games, mut done) =
            (pgn::each_game(&text.as_bytes()[..whole_lines], pgn::UTF_8).peekable(), 0);
        while let Some(game) = games.next().filter(|_| is_last || games.peek().is_some()) {
            count += 1;
            let added = check_size(count, reader.names.len()).and_then(|()| match &game.flaw {
                Some(flaw) => Err(format!("line {}: {}", lines_before + flaw.line, flaw.problem)),
                None => reader.add(&Timed::of(&game, &text), end),
            });
            added.map_err(|problem| {
                let start = text[game.span.start..].find('[').unwrap_or(0) + game.span.start;
                let line = lines_before + text[..start].matches('\n').count() + 1;
                format!("{}, from line {line}: {problem}", quoted(&game.title()).trim_matches('"'))
            })?;
            done = game.span.end;
        }
        drop(games);
        lines_before += text[..done].matches('\n').count();
        text = text[done..].to_owned();
        if text.len() > LONGEST_GAME && !is_last {
            return Err(format!("line {}: a game may be 4 MiB long at most", lines_before + 1));
        }
    }
    reader.finish()
}

impl Reader {
    fn count(&mut self, kind: Kind) {
        *self.counts.entry(kind).or_default() += 1;
    }

    fn shared(&mut self, name: &str) -> Result<Rc<str>, String> {
        let name = name::tidied(name)?;
        let shared = self.names.get(name.as_str()).cloned().unwrap_or_else(|| name.into());
        self.names.insert(shared.clone());
        Ok(shared)
    }

    fn add(&mut self, timed: &Timed, end: Option<DateTime>) -> Result<(), String> {
        let game = timed.game;
        if self.events.len() < MOST_EVENTS {
            self.events.extend(game.tag("Event").map(String::from));
        }
        let [by_tag, by_moves] =
            [game.tag("Result"), game.ending].map(|result| outcome(result.unwrap_or("*")));
        let (by_tag, by_moves) = (by_tag?, by_moves?);
        if let Some((by_tag, by_moves)) = by_tag.zip(by_moves).filter(|(one, other)| one != other) {
            return Err(format!("its Result is {by_tag}, but its moves end in {by_moves}"));
        }
        let Some(outcome) = by_tag.or(by_moves) else {
            self.count(Kind::Unfinished);
            return Ok(());
        };
        let [white, black] = COLORS.map(|color| self.shared(game.tag(color).unwrap_or_default()));
        let names = [white?, black?];
        if name::key(&names[0]) == name::key(&names[1]) {
            return Err(format!("{} has both White and Black", names[0]));
        } else if timed.began.is_some_and(|began| !self.seen.insert((began, names.clone()))) {
            self.count(Kind::Repeated);
            return Ok(());
        } else if let Some(end) = end
            && timed.ended().ok_or("--end needs its UTCDate, UTCTime, TimeControl and clock times")? > end
        {
            self.count(Kind::Late);
            return Ok(());
        }
        let berserk = [0, 1].map(|side| timed.went_berserk(side));
        if berserk.contains(&None) {
            self.count(if timed.has_clocks() { Kind::HidesBerserk } else { Kind::Untimed });
        }
        if timed.began.is_none() {
            self.count(Kind::Undated);
        }
        let [white, black] = COLORS.map(|color| {
            rating(game.tag(&format!("{color}Elo")).unwrap_or_default()).and_then(checked_rating)
        });
        self.played.push(Played {
            began: timed.began,
            names,
            ratings: [white?, black?],
            outcome,
            plies: u32::try_from(timed.clocks.len()).unwrap_or(u32::MAX),
            berserk: berserk.map(|known| known == Some(true)),
        });
        Ok(())
    }

    fn finish(self) -> Result<Games, String> {
        let (mut games, mut played) = (Games::default(), self.played);
        let count = |kind| self.counts.get(&kind).copied().unwrap_or(0);
        games.note_left_out(count(Kind::Repeated), "that the file repeats");
        if count(Kind::Undated) == 0 {
            played.sort_by_key(|game| game.began);
        } else {
            games.notes.push(
                "not every game has a UTCDate and a UTCTime, so the first in the file is taken as the oldest"
                    .into(),
            );
        }
        if self.events.len() > 1 {
            games
                .notes
                .push(format!("its games are from {} events, and are scored as one", self.events.len()));
        }
        for Played { names, ratings, outcome, plies, berserk, .. } in played {
            games.add([&names[0], &names[1]], ratings, outcome, plies, berserk)?;
        }
        games.note_left_out(count(Kind::Unfinished), "with no result");
        games.note_left_out(count(Kind::Late), "that ended after the Arena");
        if let untimed @ 1.. = count(Kind::Untimed) {
            games.notes.push(format!("{untimed} of its games have no clock times, which alone show berserk, so that point may be missing. Export them with clocks"));
        }
        if let hidden @ 1.. = count(Kind::HidesBerserk) {
            games.notes.push(format!("in {hidden} of its games the TimeControl is missing, or one that berserk does not halve, so that point may be missing"));
        }
        Ok(games)
    }
}

struct Timed<'a> {
    game: &'a PgnGame,
    began: Option<DateTime>,
    /// The base and the increment. These and the clocks are in seconds.
    control: Option<(u32, u32)>,
    /// After each ply.
    clocks: Vec<Option<u32>>,
}

impl<'a> Timed<'a> {
    fn of(game: &'a PgnGame, text: &str) -> Self {
        let began = game.tag("UTCDate").zip(game.tag("UTCTime"));
        let control =
            game.tag("TimeControl").map(|control| control.split_once('+').unwrap_or((control, "0")));
        Self {
            began: began.and_then(|(date, time)| format!("{}T{time}", date.replace('.', "-")).parse().ok()),
            control: control.and_then(|(base, increment)| base.parse().ok().zip(increment.parse().ok())),
            clocks: game.seconds_left(text.as_bytes()),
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
