//! PGN: just enough to find each game's tags and moves, and to add clock times without touching another byte.
//!
//! It knows no chess.

mod align;
mod annotate;
mod scan;

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub use align::{Alignment, place_all};
pub use annotate::annotate;
use encoding_rs::{Encoding, UTF_8};
pub use scan::{each_game, scan};

/// The largest file: some ten thousand games with their times.
pub const LIMIT_KIB: u64 = 64 * 1024;

/// One game. Its places are offsets into the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PgnGame {
    /// The spans of a file's games cover all of it.
    pub span: Range<usize>,
    pub tags: Vec<(String, String)>,
    /// The main line.
    pub plies: Vec<Ply>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`, unless the moves just stop.
    pub ending: Option<&'static str>,
    /// The first thing that could not be read. The plies are then not to be trusted.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ply {
    /// Just after the move and its glyphs.
    end: usize,
    /// The `[%clk …]` and `[%emt …]` that it already has.
    clk: Vec<Range<usize>>,
    emt: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Flaw {
    line: usize,
    problem: String,
}

impl Ply {
    /// By its `[%clk …]`, less any fraction.
    pub fn seconds_left(&self, file: &[u8]) -> Option<u32> {
        let command = std::str::from_utf8(&file[self.clk.first()?.clone()]).ok()?;
        let time = command.trim_end_matches(']').split_whitespace().nth(1)?.split('.').next()?;
        time.split(':').try_fold(0_u32, |total, part| total.checked_mul(60)?.checked_add(part.parse().ok()?))
    }
}

impl PgnGame {
    /// Its value, unless that is missing or one of PGN's ways of saying so.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(each, _)| each.eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|value| !["", "?", "-"].contains(value))
    }

    pub fn is_finished(&self) -> bool {
        self.ending.is_some_and(|ending| ending != "*")
            || self.tag("Result").is_some_and(|result| result != "*")
    }

    pub fn black_moves_first(&self) -> bool {
        self.tag("FEN").is_some_and(|fen| fen.split_whitespace().nth(1) == Some("b"))
    }

    /// `White – Black`.
    pub fn title(&self) -> String {
        format!("{} – {}", self.tag("White").unwrap_or("?"), self.tag("Black").unwrap_or("?"))
    }

    /// The round, and the board if `Round` has the form `3.12`.
    pub fn round(&self) -> (&str, Option<u32>) {
        let round = self.tag("Round").unwrap_or_default();
        round.split_once('.').map_or((round, None), |(round, board)| (round, board.parse().ok()))
    }
}

/// The board of each of one round's games: by `Board` tags or `Round` suffixes if they tell all the games
/// apart, or else in the order of the file. In a team event the same `Board` comes once for each match.
pub fn boards(games: &[&PgnGame]) -> Vec<u32> {
    let schemes: [fn(&PgnGame) -> Option<u32>; 2] =
        [|game| game.tag("Board")?.parse().ok(), |game| game.round().1];
    let numbered = schemes
        .into_iter()
        .filter_map(|scheme| games.iter().map(|game| scheme(game)).collect::<Option<Vec<_>>>());
    numbered
        .into_iter()
        .find(|boards| boards.iter().collect::<std::collections::BTreeSet<_>>().len() == games.len())
        .unwrap_or_else(|| (1..).take(games.len()).collect())
}

/// UTF-16 becomes UTF-8. Anything else is ASCII where it matters, and stays as it is.
pub fn ascii_compatible(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        _ => bytes.into(),
    }
}
