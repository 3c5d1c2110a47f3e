//! Each player's rounds with what they scored, and the tie-breaks that follow: FIDE's Handbook C.07.

use std::collections::BTreeMap;

use flagfall_engine::Color;

use super::{Bye, Cell, Event, System, Tenths, TieBreak, in_points};

/// One player's.
pub struct Scoresheet {
    pub cells: Vec<Cell>,
    pub scores: Vec<Tenths>,
    /// Without any bonus or fine, which no tie-break counts.
    pub total: Tenths,
    /// The same as it counts in the opponents' tie-breaks.
    as_opponent: Tenths,
}

pub struct Scoresheets<'a> {
    event: &'a Event,
    pub by_number: BTreeMap<u32, Scoresheet>,
    is_everybody_rated: bool,
}

/// What one round adds to a Buchholz or a Sonneborn-Berger.
#[derive(Clone, Copy)]
struct Share {
    value: i64,
    opponent: Tenths,
    is_voluntarily_unplayed: bool,
}

fn is_voluntarily_unplayed(cell: Cell) -> bool {
    matches!(cell, Cell::Bye(Bye::Zero | Bye::Half)) || cell.is_forfeit_loss()
}

#[expect(clippy::cast_precision_loss, reason = "no sum comes near 2^52")]
fn ratio(sum: i64, count: usize) -> f64 {
    sum as f64 / count.max(1) as f64
}

impl<'a> Scoresheets<'a> {
    /// Of the rounds that count.
    pub fn of(event: &'a Event) -> Self {
        let counted = event.rounds_counted();
        let sheet = |(number, mut cells): (u32, Vec<Cell>)| {
            cells.truncate(counted);
            let scores = event.scores(&event.players[&number], &cells);
            // Article 16: a requested bye counts as a draw if the player was never available again.
            let last_available = cells.iter().rposition(|&cell| !is_voluntarily_unplayed(cell));
            let seen = cells.iter().zip(&scores).enumerate().map(|(index, (cell, &score))| {
                let is_gone = Some(index) > last_available && matches!(cell, Cell::Bye(_));
                if is_gone && event.settings.system == System::Swiss {
                    event.points.for_a_draw()
                } else {
                    score
                }
            });
            let (total, as_opponent) = (scores.iter().sum(), seen.sum());
            (number, Scoresheet { cells, scores, total, as_opponent })
        };
        let is_everybody_rated = event.players.values().all(|player| player.person.rating > 0);
        Self { event, by_number: event.cells().into_iter().map(sheet).collect(), is_everybody_rated }
    }

    /// As it is shown. Direct encounter depends on who is tied, and has none here.
    pub fn value(&self, number: u32, tie_break: TieBreak) -> f64 {
        let (sheet, win) = (&self.by_number[&number], self.event.points.for_a_win());
        let rounds = || sheet.cells.iter().copied().zip(sheet.scores.iter().copied());
        let count = |holds: &dyn Fn(Cell, Tenths) -> bool| {
            f64::from(rounds().map(|(cell, score)| u32::from(holds(cell, score))).sum::<u32>())
        };
        let is_black =
            |cell: Cell| cell.is_played() && matches!(cell, Cell::Game { color: Color::Black, .. });
        let progressive = |left_out| {
            let running = sheet.scores.iter().scan(0, |sum, score| {
                *sum += score;
                Some(*sum)
            });
            in_points(running.skip(left_out).sum())
        };
        match tie_break {
            TieBreak::Buchholz => ratio(self.buchholz(sheet, 0, 0), 10),
            TieBreak::BuchholzCut1 => ratio(self.buchholz(sheet, 1, 0), 10),
            TieBreak::BuchholzCut2 => ratio(self.buchholz(sheet, 2, 0), 10),
            TieBreak::BuchholzMedian1 => ratio(self.buchholz(sheet, 1, 1), 10),
            TieBreak::BuchholzMedian2 => ratio(self.buchholz(sheet, 2, 2), 10),
            TieBreak::SonnebornBerger => ratio(cut(self.shares(sheet, |score| score), 0, 0), 100),
            TieBreak::SonnebornBergerCut1 => ratio(cut(self.shares(sheet, |score| score), 1, 0), 100),
            TieBreak::Wins => count(&|_, score| score >= win),
            TieBreak::GamesWon => count(&|cell, _| cell.is_played() && cell.half_points() == 2),
            TieBreak::GamesWithBlack => count(&|cell, _| is_black(cell)),
            TieBreak::WinsWithBlack => count(&|cell, _| is_black(cell) && cell.half_points() == 2),
            TieBreak::RoundsElected => count(&|cell, _| !is_voluntarily_unplayed(cell)),
            TieBreak::Progressive => progressive(0),
            TieBreak::ProgressiveCut1 => progressive(1),
            TieBreak::Koya => self.koya(sheet),
            TieBreak::OpponentsRating => self.opponents_rating(sheet, 0),
            TieBreak::OpponentsRatingCut1 => self.opponents_rating(sheet, 1),
            TieBreak::Rating => self.event.players[&number].person.rating.into(),
            TieBreak::PairingNumber => number.into(),
            TieBreak::DirectEncounter | TieBreak::None => 0.0,
        }
    }

    fn buchholz(&self, sheet: &Scoresheet, lowest: usize, highest: usize) -> i64 {
        cut(self.shares(sheet, |_| 1), lowest, highest)
    }

    /// In a Swiss, an unplayed round counts as a game against a dummy with the player's own score.
    fn shares(&self, sheet: &Scoresheet, weight: impl Fn(Tenths) -> Tenths) -> Vec<Share> {
        let is_swiss = self.event.settings.system == System::Swiss;
        let all_draws = sheet.cells.iter().map(|_| self.event.points.for_a_draw()).sum();
        let dummy = |cap: Tenths| if self.event.caps_dummies() { sheet.total.min(cap) } else { sheet.total };
        let share = |(&cell, &score): (&Cell, &Tenths)| {
            let opponent = match cell {
                Cell::Game { opponent, .. } => {
                    let theirs = self.by_number.get(&opponent).map_or(0, |theirs| theirs.as_opponent);
                    if cell.is_forfeit() && is_swiss { dummy(theirs) } else { theirs }
                }
                Cell::Bye(_) => is_swiss.then(|| dummy(all_draws))?,
            };
            let is_voluntarily_unplayed = is_swiss && is_voluntarily_unplayed(cell);
            Some(Share {
                value: i64::from(opponent) * i64::from(weight(score)),
                opponent,
                is_voluntarily_unplayed,
            })
        };
        sheet.cells.iter().zip(&sheet.scores).filter_map(share).collect()
    }

    /// The points against those who have at least half of what they could have.
    fn koya(&self, sheet: &Scoresheet) -> f64 {
        let is_in_upper_half = |theirs: &Scoresheet| {
            let has_place = |cell: &&Cell| {
                self.event.settings.system == System::Swiss || matches!(cell, Cell::Game { .. })
            };
            2 * theirs.total
                >= theirs.cells.iter().filter(has_place).map(|_| self.event.points.for_a_win()).sum()
        };
        let counts = |cell: &Cell| matches!(cell, Cell::Game { opponent, .. } if self.by_number.get(opponent).is_some_and(is_in_upper_half));
        in_points(
            sheet
                .cells
                .iter()
                .zip(&sheet.scores)
                .filter(|(cell, _)| counts(cell))
                .map(|(_, score)| score)
                .sum(),
        )
    }

    /// Article 10 drops it if anybody is unrated.
    fn opponents_rating(&self, sheet: &Scoresheet, lowest: usize) -> f64 {
        let rating = |cell: &Cell| match cell {
            Cell::Game { opponent, .. } if cell.is_played() => {
                Some(i64::from(self.event.players.get(opponent)?.person.rating))
            }
            _ => None,
        };
        let mut ratings: Vec<_> =
            sheet.cells.iter().filter(|_| self.is_everybody_rated).filter_map(rating).collect();
        ratings.sort_unstable();
        let kept = ratings.get(lowest..).unwrap_or_default();
        ratio(kept.iter().sum(), kept.len()).round()
    }
}

/// Their sum without the least and the most significant. A voluntarily unplayed round goes first, unless it adds less.
fn cut(mut shares: Vec<Share>, lowest: usize, highest: usize) -> i64 {
    shares.sort_by_key(|share| (share.opponent, share.value));
    for _ in 0..lowest.min(shares.len()) {
        let unplayed = (0..shares.len()).filter(|&index| shares[index].is_voluntarily_unplayed);
        let least = unplayed.min_by_key(|&index| shares[index].value);
        shares.remove(least.filter(|&index| shares[index].value >= shares[0].value).unwrap_or(0));
    }
    shares.iter().rev().skip(highest).map(|share| share.value).sum()
}
