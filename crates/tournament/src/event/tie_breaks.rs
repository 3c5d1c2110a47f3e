//! Which tie-breaks an event uses, and the one that depends on who is tied: FIDE's Handbook C.07, article 6.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::scoresheet::Scoresheets;
use super::{Cell, Event, EventSettings, System};

/// A mean of up to 16 games, in tenths, is a whole number of these.
const PARTS: i64 = 720_720;

/// Those up to `GamesWon` have fields of their own in a standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TieBreak {
    Buchholz,
    BuchholzCut1,
    SonnebornBerger,
    DirectEncounter,
    /// Rounds with a whole point, played or not.
    Wins,
    /// Over the board.
    GamesWon,
    BuchholzCut2,
    BuchholzMedian1,
    BuchholzMedian2,
    SonnebornBergerCut1,
    GamesWithBlack,
    WinsWithBlack,
    /// All but requested byes and forfeit losses.
    RoundsElected,
    Progressive,
    ProgressiveCut1,
    Koya,
    /// Their average.
    OpponentsRating,
    OpponentsRatingCut1,
    Rating,
    PairingNumber,
    /// Alone, it leaves ties unbroken.
    None,
}

/// As FIDE abbreviates them.
const CODES: [(TieBreak, &str); 22] = [
    (TieBreak::Buchholz, "BH"),
    (TieBreak::BuchholzCut1, "BH/C1"),
    (TieBreak::BuchholzCut2, "BH/C2"),
    (TieBreak::BuchholzMedian1, "BH/M1"),
    (TieBreak::BuchholzMedian2, "BH/M2"),
    (TieBreak::SonnebornBerger, "SB"),
    (TieBreak::SonnebornBergerCut1, "SB/C1"),
    (TieBreak::DirectEncounter, "DE"),
    (TieBreak::Wins, "WIN"),
    (TieBreak::GamesWon, "WON"),
    (TieBreak::GamesWithBlack, "BPG"),
    (TieBreak::WinsWithBlack, "BWG"),
    (TieBreak::RoundsElected, "REP"),
    (TieBreak::RoundsElected, "GE"),
    (TieBreak::Progressive, "PS"),
    (TieBreak::ProgressiveCut1, "PS/C1"),
    (TieBreak::Koya, "KS"),
    (TieBreak::OpponentsRating, "ARO"),
    (TieBreak::OpponentsRatingCut1, "ARO/C1"),
    (TieBreak::Rating, "RTNG"),
    (TieBreak::PairingNumber, "TPN"),
    (TieBreak::PairingNumber, "SNO"),
];

impl TieBreak {
    pub fn code(self) -> &'static str {
        CODES.iter().find(|&&(own, _)| own == self).map_or("", |&(_, code)| code)
    }

    pub(crate) fn with_code(code: &str) -> Option<Self> {
        CODES.iter().find(|(_, own)| own.eq_ignore_ascii_case(code)).map(|&(tie_break, _)| tie_break)
    }
}

/// In order, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TieBreaks(pub(crate) Vec<TieBreak>);

impl TieBreaks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for TieBreaks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut order = Vec::new();
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            let tie_break =
                TieBreak::deserialize(StrDeserializer::<serde::de::value::Error>::new(&word.to_lowercase()))
                    .map_err(|error| format!("the tie-breaks: {error}"))?;
            if order.contains(&tie_break) {
                return Err(format!("the tie-break {word} is given twice"));
            }
            order.push(tie_break);
        }
        Ok(Self(order))
    }
}

impl TryFrom<String> for TieBreaks {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<TieBreaks> for String {
    fn from(TieBreaks(order): TieBreaks) -> Self {
        let word = |tie_break| serde_json::json!(tie_break).as_str().unwrap_or_default().to_owned();
        order.into_iter().map(word).collect::<Vec<_>>().join(",")
    }
}

impl EventSettings {
    pub fn tie_break_order(&self) -> Vec<TieBreak> {
        use TieBreak::{Buchholz, BuchholzCut1, SonnebornBerger};
        match (self.system, self.cut1_first) {
            _ if !self.tie_breaks.0.is_empty() => {
                self.tie_breaks.0.iter().copied().filter(|&each| each != TieBreak::None).collect()
            }
            (System::RoundRobin, _) => vec![SonnebornBerger],
            (System::Swiss, false) => vec![Buchholz, BuchholzCut1, SonnebornBerger],
            (System::Swiss, true) => vec![BuchholzCut1, Buchholz, SonnebornBerger],
        }
    }
}

/// Those who are tied, in groups from the best down. It is applied afresh to each group that it makes.
pub(super) fn by_direct_encounter(tied: Vec<u32>, event: &Event, sheets: &Scoresheets) -> Vec<Vec<u32>> {
    let (mut waiting, mut done) = (vec![tied], Vec::new());
    while let Some(group) = waiting.pop() {
        let mut parts = split_once(&group, event, sheets);
        if parts.len() > 1 {
            parts.reverse();
            waiting.append(&mut parts);
        } else {
            done.push(group);
        }
    }
    done
}

fn split_once(tied: &[u32], event: &Event, sheets: &Scoresheets) -> Vec<Vec<u32>> {
    let system = event.settings.system;
    let members: std::collections::BTreeSet<_> = tied.iter().collect();
    // A player's score against the others, and the most that it could be if they had met them all.
    let row = |&player: &u32| {
        let mut against = BTreeMap::<u32, (i64, i64)>::new();
        // Only in a round robin does a forfeit count as an encounter.
        let sheet = &sheets.by_number[&player];
        for (&cell, &score) in sheet
            .cells
            .iter()
            .zip(&sheet.scores)
            .filter(|(cell, _)| cell.is_played() || cell.is_forfeit() && system == System::RoundRobin)
        {
            if let Cell::Game { opponent, .. } = cell
                && members.contains(&opponent)
            {
                let (sum, games) = against.entry(opponent).or_default();
                (*sum, *games) = (*sum + i64::from(score), *games + 1);
            }
        }
        let score: i64 = against.values().map(|(sum, games)| sum * PARTS / games).sum();
        let unmet = if system == System::Swiss { tied.len() - 1 - against.len() } else { 0 };
        (
            score,
            score + i64::from(event.points.for_a_win()) * PARTS * i64::try_from(unmet).unwrap_or(0),
            player,
        )
    };
    let mut rows: Vec<_> = tied.iter().map(row).collect();
    rows.sort_by_key(|&(score, most, player)| (Reverse(score), Reverse(most), player));
    let players = |rows: &[(i64, i64, u32)]| rows.iter().map(|&(.., player)| player).collect();
    if rows.iter().all(|(score, most, _)| score == most) {
        return rows.chunk_by(|one, other| one.0 == other.0).map(players).collect();
    }
    // With games missing, a player goes ahead only if nobody could have caught them.
    let is_clear = |&place: &usize| rows[place + 1..].iter().all(|&(_, most, _)| most < rows[place].0);
    let (ahead, rest) = rows.split_at((0..rows.len() - 1).take_while(is_clear).count());
    ahead.chunks(1).chain([rest]).map(players).collect()
}
