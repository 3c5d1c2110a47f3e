//! The option list, manual entry, correction and the choice of a result.

use std::time::Duration;

use super::entry::Entry;
use super::field::{Field, Slot, Values};
use super::options::{Choice, Form};
use super::radio::RadioItem;
use super::screen::Notice;
use super::{Key, Panel, Side};
use crate::engine::span::{LONGEST, SECOND, units_up};
use crate::engine::{Color, Command, Control, Game, Moment, Outcome, Refusal};

const REPEAT_AFTER: Duration = Duration::from_millis(600);
const REPEAT_EVERY: Duration = Duration::from_millis(200);
/// A key down for longer than this is stuck, or leant on.
const REPEAT_FOR: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Menu {
    List,
    Manual(Form, Entry),
    /// With the values as they were, to tell which have been changed.
    Correction(Values, Entry),
    Result(Option<Outcome>),
    Radio(RadioItem),
    Pairing {
        until: Moment,
        passkey: Option<u32>,
    },
}

impl Panel {
    pub(super) fn open(&mut self, menu: Menu) {
        self.keys.disarm_all();
        self.call_off_start();
        self.menu = Some(menu);
    }

    pub(super) fn close(&mut self) {
        self.keys.disarm_all();
        self.menu = None;
    }

    /// What a menu is asking for, in words.
    pub fn prompt(&self) -> Option<String> {
        Some(match self.menu.as_ref()? {
            Menu::List => format!("Option {:02}: {}", self.option + 1, self.choice().summary()),
            Menu::Manual(form, entry) => format!("Manual {}: {}", form.name, entry.field().name()),
            Menu::Correction(_, entry) => format!("Correction: {}", entry.field().name()),
            Menu::Radio(item) => format!("Radio: {}", self.radio_words(*item)[2]),
            Menu::Pairing { .. } => {
                "Pairing: connect a tablet, and type in the digits that appear here".into()
            }
            Menu::Result(outcome) => format!("Result: {}", outcome.map_or("none", Outcome::word)),
        })
    }

    pub(super) fn choice(&self) -> &Choice {
        &self.settings.options.choices()[self.option]
    }

    #[expect(clippy::match_same_arms, reason = "the patterns overlap, so their order matters")]
    pub(super) fn menu_key(&mut self, at: Moment, key: Key) {
        self.last_key = at;
        let in_entry = matches!(self.menu, Some(Menu::Manual(..) | Menu::Correction(..)));
        if let Some(since) = self.keys.down_since(key).filter(|&since| at.since(since) < REPEAT_FOR)
            && (matches!(key, Key::Plus | Key::Minus) || key == Key::Ok && in_entry)
        {
            self.keys.arm(key, false, Some(at + if at == since { REPEAT_AFTER } else { REPEAT_EVERY }));
        }
        let up = key == Key::Plus;
        let Some(menu) = &mut self.menu else { return };
        match (menu, key) {
            (Menu::Pairing { .. }, _) | (Menu::Radio(_), Key::Start) => self.close(),
            (Menu::Radio(item), Key::Plus | Key::Minus) => {
                *item = RadioItem::ALL[step(*item as usize, RadioItem::ALL.len(), up)];
            }
            (Menu::List, Key::Plus | Key::Minus) => {
                self.option = step(self.option, self.settings.options.choices().len(), up);
            }
            (Menu::Manual(_, entry) | Menu::Correction(_, entry), Key::Plus | Key::Minus) => entry.turn(up),
            (Menu::Result(shown), Key::Plus | Key::Minus) => {
                let results: Vec<_> = Outcome::ALL.map(Some).into_iter().chain([None]).collect();
                let index = results.iter().position(|result| result == shown).unwrap_or(0);
                *shown = results[step(index, results.len(), up)];
            }
            (Menu::Manual(_, entry) | Menu::Correction(_, entry), Key::Ok) => {
                if entry.accept() {
                    self.confirm(at);
                }
            }
            (Menu::Manual(..), Key::Power) => self.open(Menu::List),
            (_, Key::Power) | (Menu::Result(_), Key::Start) => self.close(),
            (_, Key::Ok | Key::Start) => self.confirm(at),
        }
    }

    fn confirm(&mut self, at: Moment) {
        match self.menu.clone() {
            Some(Menu::List) => match self.choice().clone() {
                Choice::Fixed { control, .. } => self.choose(at, control, false),
                Choice::Manual(form) => {
                    let values = self.remembered.get(&self.option).cloned().unwrap_or_else(|| form.blank());
                    self.open(Menu::Manual(form, Entry::new(values)));
                }
            },
            Some(Menu::Manual(form, entry)) => {
                self.remembered.insert(self.option, entry.values().clone());
                match form.control(entry.values(), self.seating.white) {
                    Ok(control) => self.choose(at, control, true),
                    Err(_) => self.start_again(Menu::Manual(form, Entry::new(entry.values().clone()))),
                }
            }
            Some(Menu::Correction(before, entry)) => match self.correct(at, &before, &entry) {
                Ok(()) => self.close(),
                Err(_) => self.start_again(Menu::Correction(before, Entry::new(entry.values().clone()))),
            },
            Some(Menu::Result(outcome)) => {
                // "None" reopens a finished game, and in any other dismisses what the clock proposes.
                if !self.try_command(at, Command::Result(outcome)) {
                    self.try_command(at, Command::Dismiss);
                }
                self.close();
            }
            Some(Menu::Radio(item)) => self.choose_radio_item(at, item),
            Some(Menu::Pairing { .. }) | None => {}
        }
    }

    fn start_again(&mut self, menu: Menu) {
        self.open(menu);
        self.notify(Notice::on(Side::Left, "Err"));
    }

    /// A control entered `by_side` stays with those sides, whichever of them turns out to be White.
    fn choose(&mut self, at: Moment, mut control: Control, by_side: bool) {
        let white = self.seating.white;
        let mut lever = self.lever;
        lever.new_game();
        if by_side && white == lever.down() {
            control.swap_colors();
        }
        self.try_command(at, Command::Control(control));
        self.seating.control_set_by_keys = by_side;
        self.chosen = Some(self.option);
    }

    pub(super) fn correction(&self) -> Menu {
        let seconds = |side| units_up(self.game.reading(self.color_on(side)).remaining, SECOND);
        let times = Field::on_each_side(Slot::Time(0)).into_iter().zip(Side::ALL.map(seconds));
        let count = (Field::shared(Slot::MovesMade), self.game.reading(Color::Black).moves.into());
        let values = Values(times.chain(self.game.control().counts_moves().then_some(count)).collect());
        Menu::Correction(values.clone(), Entry::new(values))
    }

    /// Applies all of a correction or none.
    fn correct(&mut self, at: Moment, before: &Values, entry: &Entry) -> Result<(), Refusal> {
        // A typed time will stand, so plenty may be lent for a count to give or take back any period on the way.
        let commands = self
            .corrections(at, before, entry, None)
            .or_else(|_| self.corrections(at, before, entry, Some(LONGEST / 2)))?;
        self.seating.players_set_by_keys |= !commands.is_empty();
        commands.into_iter().try_for_each(|command| self.apply(at, command))
    }

    /// The commands that a correction comes to, tried on a copy. A side whose digits were left alone keeps
    /// its exact time.
    fn corrections(
        &self,
        at: Moment,
        before: &Values,
        entry: &Entry,
        lent: Option<Duration>,
    ) -> Result<Vec<Command>, Refusal> {
        let (mut game, after, mut commands) = (self.game.clone(), entry.values(), Vec::new());
        let mut attempt = |game: &mut Game, command: Command| {
            commands.push(command.clone());
            game.apply(at, command)
        };
        // A count that the arbiter never saw must not move a period.
        let count = after.count(Slot::MovesMade).filter(|_| entry.field().slot == Slot::MovesMade);
        for side in Side::ALL {
            let color = self.color_on(side);
            let typed = after
                .time(Slot::Time(0), side)
                .filter(|&time| Some(time) != before.time(Slot::Time(0), side));
            let a_move_ahead = color == Color::White && game.turn() == Color::Black;
            let moves = count.map(|moves| moves.saturating_add(a_move_ahead.into()));
            if let Some(moves) = moves.filter(|&moves| moves != game.reading(color).moves) {
                if let Some(time) = typed {
                    attempt(&mut game, Command::Set(color, lent.unwrap_or(time.max(SECOND))))?;
                }
                attempt(&mut game, Command::Moves(color, moves))?;
            }
            if let Some(time) = typed {
                // As a difference, like the penalty that it usually is, so that it survives `amend`.
                let now = game.reading(color);
                let command = match time.checked_sub(now.remaining) {
                    _ if now.moves != self.game.reading(color).moves => Command::Set(color, time),
                    Some(more) => Command::Add(color, more + now.over),
                    None => Command::Deduct(color, now.remaining.abs_diff(time)),
                };
                attempt(&mut game, command)?;
            }
        }
        Ok(commands)
    }
}

/// The next or previous of `count` places, going round.
fn step(index: usize, count: usize, up: bool) -> usize {
    (index + if up { 1 } else { count - 1 }) % count
}
