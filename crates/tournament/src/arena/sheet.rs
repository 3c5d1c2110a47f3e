//! One player's games, and what each is worth.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(super) const BERSERK_POINT_FROM: u32 = 14;
pub(super) const QUICK_DRAW_UNDER: u32 = 20;
pub(super) const LONG_GAME_FROM: u32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scoring {
    /// What ends the fire.
    pub fire: Fire,
    /// A draw after a draw scores like any other.
    pub no_draw_streaks: bool,
    /// Berserk earns no point.
    pub no_berserk: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fire {
    #[default]
    UntilDraw,
    UntilLoss,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct SheetEntry {
    pub result: GameResult,
    pub berserk: bool,
    /// Whether the player was on fire as it began.
    pub fire: bool,
    pub points: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub entries: Vec<SheetEntry>,
    pub score: u32,
    pub performance: Option<i64>,
    pub on_fire: bool,
    /// Whether the latest game that was not a loss was a draw.
    drawing: bool,
}

impl Sheet {
    pub fn add(
        &mut self,
        scoring: Scoring,
        result: GameResult,
        plies: u32,
        berserk: bool,
        opponents_rating: u32,
    ) {
        let (fire, berserk) = (self.on_fire, berserk && !scoring.no_berserk);
        let points = match result {
            GameResult::Loss => 0,
            GameResult::Win => (if fire { 4 } else { 2 }) + u32::from(berserk && plies >= BERSERK_POINT_FROM),
            GameResult::Draw if plies < QUICK_DRAW_UNDER => 0,
            GameResult::Draw if fire => 2,
            GameResult::Draw => {
                u32::from(!self.drawing || plies >= LONG_GAME_FROM || scoring.no_draw_streaks)
            }
        };
        let won_the_last = self.entries.last().is_some_and(|last| last.result == GameResult::Win);
        let margin;
        (margin, self.drawing, self.on_fire) = match result {
            GameResult::Win => (500, false, scoring.fire != Fire::Off && (fire || won_the_last)),
            GameResult::Draw => (0, true, scoring.fire == Fire::UntilLoss && fire),
            GameResult::Loss => (-500, self.drawing, false),
        };
        let earlier = i64::try_from(self.entries.len()).unwrap_or(0);
        let total = self.performance.unwrap_or(0) * earlier + i64::from(opponents_rating) + margin;
        // Rounded after every game, with halves up.
        self.performance = Some((2 * total + earlier + 1).div_euclid(2 * (earlier + 1)));
        self.score += points;
        self.entries.push(SheetEntry { result, berserk, fire, points });
    }
}
