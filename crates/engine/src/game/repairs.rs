//! The arbiter's commands that reach back into the game.

use super::Game;
use crate::command::MOST_MOVES;
use crate::edition::Edition;
use crate::history::Event;
use crate::{Color, Control, Refusal};

impl Game {
    /// Whether that player's time has been corrected with `set`, which no `amend` reaches behind.
    #[doc(hidden)]
    pub fn has_set_time(&self, color: Color) -> bool {
        self.history.has_set_time(color)
    }

    /// Works the rest of this game out as release 0.1.0 did.
    #[doc(hidden)]
    pub fn follow_first_edition(&mut self) {
        (self.history.edition, self.position.edition) = (Edition::First, Edition::First);
    }

    pub(super) fn correct_moves(&mut self, color: Color, moves: u32) -> Result<(), Refusal> {
        if moves > MOST_MOVES {
            return Err(Refusal::TooManyMoves);
        }
        self.record(color, Event::CorrectMoves(i64::from(moves) - i64::from(self.reading(color).moves)))?;
        if moves > 0 {
            self.referee.note_move(color);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let (history, played) = self.history.without_last_press(&self.control, self.rules().penalties)?;
        self.position = history.replay(&self.control, self.rules().penalties, played)?;
        self.referee.note_undone_turn(!self.turn());
        (self.history, self.running) = (history, false);
        Ok(())
    }

    pub(super) fn amend(&mut self, control: Control) -> Result<(), Refusal> {
        if self.started && control.has_gong() != self.control.has_gong() {
            return Err(Refusal::AmendGong);
        }
        self.position = self.history.replay(&control, self.rules().penalties, self.played())?;
        self.control = control;
        Ok(())
    }

    pub(super) fn illegal(&mut self, color: Color) -> Result<(), Refusal> {
        if !self.started {
            return Err(Refusal::NotStarted);
        }
        if self.conduct(color).illegal_moves == 0 {
            self.record(!color, Event::Compensate)?;
        }
        self.referee.note_illegal_move(color);
        Ok(())
    }

    pub(super) fn revoke_illegal(&mut self, color: Color) -> Result<(), Refusal> {
        match self.conduct(color).illegal_moves {
            0 => return Err(Refusal::NothingToRevoke(color)),
            1 => self.revoke(!color, Event::Compensate)?,
            _ => {}
        }
        self.referee.revoke_illegal_move(color);
        Ok(())
    }

    pub(super) fn revoke(&mut self, color: Color, event: Event) -> Result<(), Refusal> {
        let history = self.history.without_last(color, event)?;
        self.position = history.replay(&self.control, self.rules().penalties, self.played())?;
        self.history = history;
        Ok(())
    }
}
