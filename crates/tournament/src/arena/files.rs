//! An Arena's games as a file.

use std::collections::HashMap;

use flagfall_engine::{Color, Outcome};
use flagfall_moves::pgn;
use jiff::civil::DateTime;

use super::results::MOST_PLIES;
use super::standings::{CountedGame, standings};
use super::{ArenaStanding, Scoring, lichess};
use crate::table::{Heading, Row, Table, as_text, folded, listed, rating, whole_number, write_csv};
use crate::{name, quoted};

/// A PGN of some fifty thousand games with their clock times.
pub const LIMIT_KIB: u64 = 256 * 1024;
/// These two are above Lichess's marathons.
const MOST_GAMES: usize = 250_000;
const MOST_PLAYERS: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    White,
    Black,
    WhiteRating,
    BlackRating,
    Result,
    Plies,
    Berserk,
}

const HEADER: &str = "white,black,white_rating,black_rating,result,plies,berserk";
const HEADINGS: [(Column, &str); 7] = [
    (Column::White, "white whitename whiteplayer"),
    (Column::Black, "black blackname blackplayer"),
    (Column::WhiteRating, "whiterating whiteelo"),
    (Column::BlackRating, "blackrating blackelo"),
    (Column::Result, "result"),
    (Column::Plies, "plies plycount ply halfmoves"),
    (Column::Berserk, "berserk"),
];

impl Heading for Column {
    fn of(heading: &str) -> Option<(Self, usize)> {
        listed(&HEADINGS, heading)
    }
}

/// By who went berserk: nobody, White, Black or both.
const BERSERK: [&str; 4] = ["", "white", "black", "both"];

#[derive(Debug, Default)]
pub struct Games {
    /// Each name as first spelt, and the rating in that player's first game.
    pub(super) players: Vec<(String, u32)>,
    pub(super) played: Vec<CountedGame>,
    pub(super) places: HashMap<String, usize>,
    /// What the reader of the standings should know about the file.
    pub notes: Vec<String>,
}

impl Games {
    /// From CSV or PGN. `end` is when the Arena ended, in UTC.
    pub fn read(text: &str, end: Option<DateTime>) -> Result<Self, String> {
        Self::read_pieces([Ok(text.to_owned())].into_iter(), end)
    }

    /// The same for a long text. Only a PGN may come in more than one piece.
    pub fn read_pieces(
        mut pieces: impl Iterator<Item = Result<String, String>>,
        end: Option<DateTime>,
    ) -> Result<Self, String> {
        let text = pieces.next().transpose()?.unwrap_or_default();
        let is_tag = |line: &str| line.trim_start().starts_with('[') && line.trim_end().ends_with("\"]");
        if text.lines().take(100).any(is_tag) {
            return lichess::read([Ok(text)].into_iter().chain(pieces), end);
        } else if end.is_some() {
            return Err("--end is for a PGN; CSV has no times".into());
        } else if pieces.next().is_some() {
            return Err("it is not PGN, and CSV may be 16 MiB long at most".into());
        }
        let table = Table::find(&text, |table| table.has(Column::White) && table.has(Column::Black))?
            .or_else(|| Table::bare(&text, &HEADINGS))
            .ok_or_else(|| format!("it is neither PGN nor CSV with the columns {HEADER}"))?;
        let mut lacking =
            HEADINGS.iter().zip(HEADER.split(',')).filter(|((column, _), _)| !table.has(*column));
        let mut games = Self::default();
        match lacking.next() {
            Some(((Column::Berserk, _), _)) => {
                games.notes.push("it has no column `berserk`, so nobody gets that point".into());
            }
            Some((_, heading)) => {
                return Err(format!("it has no column `{heading}`; the columns are {HEADER}"));
            }
            None => {}
        }
        let mut unfinished = 0;
        table.read(|row| games.add_row(row).map(|counts| unfinished += usize::from(!counts)))?;
        games.note_left_out(unfinished, "with no result");
        Ok(games)
    }

    fn add_row(&mut self, row: &Row<Column>) -> Result<bool, String> {
        let Some(outcome) = outcome(row.get(Column::Result))? else { return Ok(false) };
        let berserk = match folded(row.get(Column::Berserk)).as_str() {
            "none" | "no" | "neither" => Some(0),
            word => BERSERK.iter().position(|&each| each == word),
        };
        let berserk = berserk.ok_or_else(|| {
            format!("berserk is white, black, both or empty, not {}", quoted(row.get(Column::Berserk)))
        })?;
        let ratings = [rating(row.get(Column::WhiteRating))?, rating(row.get(Column::BlackRating))?];
        let plies = whole_number("number of plies", row.get(Column::Plies))?;
        self.add(
            [row.get(Column::White), row.get(Column::Black)],
            ratings,
            outcome,
            plies,
            [berserk & 1 != 0, berserk & 2 != 0],
        )?;
        Ok(true)
    }

    pub(super) fn add(
        &mut self,
        names: [&str; 2],
        ratings: [u32; 2],
        outcome: Outcome,
        plies: u32,
        berserk: [bool; 2],
    ) -> Result<(), String> {
        let mut place = |side: usize| {
            let (name, rating) = (name::tidied(names[side])?, checked_rating(ratings[side])?);
            Ok::<_, String>(*self.places.entry(name::key(&name)).or_insert_with(|| {
                self.players.push((name, rating));
                self.players.len() - 1
            }))
        };
        let players = [place(0)?, place(1)?];
        if players[0] == players[1] {
            return Err(format!("{} has both White and Black", self.players[players[0]].0));
        } else if plies > MOST_PLIES {
            return Err(format!("a game has {MOST_PLIES} plies at most, not {plies}"));
        }
        check_size(self.played.len() + 1, self.players.len())?;
        self.played.push(CountedGame { players, ratings, winner: winner(outcome), plies, berserk });
        Ok(())
    }

    pub(super) fn note_left_out(&mut self, count: usize, why: &str) {
        match count {
            0 => {}
            1 => self.notes.push(format!("a game {why} is left out")),
            _ => self.notes.push(format!("{count} games {why} are left out")),
        }
    }

    pub fn standings(self, scoring: Scoring) -> Vec<ArenaStanding> {
        standings(scoring, self.players, &self.played)
    }

    pub fn csv(&self) -> String {
        let row = |&CountedGame { players, ratings, winner, plies, berserk }: &CountedGame| {
            let result = winner.map_or("1/2-1/2", |winner| Outcome::Win(winner).word());
            let berserk = BERSERK[usize::from(berserk[0]) + 2 * usize::from(berserk[1])];
            let (names, ratings) = (
                players.map(|player| as_text(&self.players[player].0)),
                ratings.map(|rating| rating.to_string()),
            );
            [&names[..], &ratings, &[result.into(), plies.to_string(), berserk.into()]].concat()
        };
        write_csv(
            [HEADER.split(',').map(String::from).collect()].into_iter().chain(self.played.iter().map(row)),
        )
    }
}

pub(super) fn check_size(games: usize, players: usize) -> Result<(), String> {
    let fits = games <= MOST_GAMES && players <= MOST_PLAYERS;
    fits.then_some(())
        .ok_or_else(|| format!("a file may have {MOST_GAMES} games and {MOST_PLAYERS} players at most"))
}

pub(super) fn checked_rating(rating: u32) -> Result<u32, String> {
    (rating <= 4000).then_some(rating).ok_or_else(|| format!("a rating is 4000 at most, not {rating}"))
}

pub(super) fn winner(outcome: Outcome) -> Option<Color> {
    match outcome {
        Outcome::Win(color) | Outcome::WinByForfeit(color) => Some(color),
        Outcome::DoubleForfeit => Some(Color::Black),
        _ => None,
    }
}

/// `None` for a game that has not ended.
pub(super) fn outcome(cell: &str) -> Result<Option<Outcome>, String> {
    match pgn::result(cell.trim_start_matches('\'')) {
        Some("1-0" | "+/-") => Ok(Some(Outcome::Win(Color::White))),
        Some("0-1" | "-/+" | "-/-") => Ok(Some(Outcome::Win(Color::Black))),
        Some("1/2-1/2") => Ok(Some(Outcome::Draw)),
        Some("*") => Ok(None),
        Some(penalty) => {
            Err(format!("an Arena has no score for the result {penalty}: make it 1-0, 0-1, 1/2-1/2 or *"))
        }
        None => Err(format!(
            "a result is 1-0, 0-1, 1/2-1/2 or *, not {}. A spreadsheet may turn one into a date, unless its column is text",
            quoted(cell)
        )),
    }
}
