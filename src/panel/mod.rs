//! The front of the clock: debouncing, the lever and keys, menus, and what the segments show.
//!
//! Like the engine it does no I/O and reads no clock.

mod action;
mod debounce;
mod entry;
mod face;
mod fault;
mod field;
mod gestures;
mod keypad;
mod lever;
mod menu;
mod options;
mod radio;
mod readout;
mod recital;
mod screen;
pub mod segments;
mod side;
mod sound;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use action::{Action, Input, Key};
pub use debounce::{Contact, Debouncer, Edge};
pub use face::Face;
pub use fault::{Fault, Faults};
pub use lever::{Lever, LeverKind};
pub use options::{Choice, MOST_OPTIONS, Model, OptionList};
pub use radio::Report;
pub use readout::Style;
pub use side::{BySide, Side};
pub use sound::Sound;

use self::field::Values;
use self::keypad::Keypad;
use self::menu::Menu;
use self::screen::Notice;
use crate::engine::{Color, Command, Control, Game, Moment, Phase, Refusal, Rules};

/// What the config decides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Without one, a wired clock starts in the option list and a simulated one with five minutes.
    pub control: Option<Control>,
    pub options: OptionList,
    pub rules: Rules,
    pub style: Style,
    pub sound: Sound,
    pub uses_bluetooth: bool,
    pub radios_off: bool,
    /// Whether a real lever may be pressed by command.
    pub remote_press: bool,
    /// The first game's id follows this. A random one keeps a command from before a restart out.
    pub game_ids_after: u16,
    /// The battery's charge in per cent, where there is a gauge.
    pub charge: Option<u8>,
}

/// Which side is White. Until the start the lever may change that, and what was set from the keys
/// for a side must then stay on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Seating {
    white: Side,
    control_set_by_keys: bool,
    players_set_by_keys: bool,
}

/// A game, and the lever, keys and display around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    game: Game,
    settings: Settings,
    lever: Lever,
    seating: Seating,
    keys: Keypad,
    menu: Option<Menu>,
    /// The index at which the option list stands.
    option: usize,
    /// The index of the option that this game was set up from.
    chosen: Option<usize>,
    /// What was last entered for each manual option.
    remembered: BTreeMap<usize, Values>,
    /// With the moment at which it ends.
    notice: Option<(Notice, Moment)>,
    /// A key that went down before this shows no move count or setting.
    checking_from: Moment,
    last_key: Moment,
    faults: Faults,
    charge: Option<u8>,
    forget_requests: u32,
    game_id: u16,
    rewrites: u16,
    revision: u64,
}

impl Panel {
    pub fn simulated(settings: Settings) -> Self {
        Self::new(Lever::new(LeverKind::Simulated, Side::Right), settings)
    }

    pub fn new(lever: Lever, settings: Settings) -> Self {
        Self {
            game: Game::with_rules(settings.control.clone().unwrap_or_default(), settings.rules),
            menu: (settings.control.is_none() && !lever.is_simulated()).then_some(Menu::List),
            charge: settings.charge,
            forget_requests: 0,
            game_id: next_game_id(settings.game_ids_after),
            rewrites: 0,
            settings,
            lever,
            seating: Seating { white: !lever.down(), control_set_by_keys: false, players_set_by_keys: false },
            keys: Keypad::default(),
            option: 0,
            chosen: None,
            remembered: BTreeMap::new(),
            notice: None,
            checking_from: Moment::ZERO,
            last_key: Moment::ZERO,
            faults: Faults::default(),
            revision: 0,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Differs from one game to the next, and is never 0.
    pub fn game_id(&self) -> u16 {
        self.game_id
    }

    /// How often presses already made have been changed, by `undo`, `amend` or `revoke`.
    pub fn rewrites(&self) -> u16 {
        self.rewrites
    }

    /// Whether an option is being chosen or entered. The game is then the one before.
    pub fn is_in_setup(&self) -> bool {
        matches!(self.menu, Some(Menu::List | Menu::Manual(..)))
    }

    /// The number of the option being chosen, or of the one that this game came from.
    pub fn option_number(&self) -> Option<usize> {
        if self.is_in_setup() { Some(self.option) } else { self.chosen }.map(|index| index + 1)
    }

    pub fn lever(&self) -> Lever {
        self.lever
    }

    pub fn white_side(&self) -> Side {
        self.seating.white
    }

    pub fn faults(&self) -> Faults {
        self.faults
    }

    /// Counts the changes: everything but the steady running of time.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set_faults(&mut self, faults: Faults) {
        self.revision += u64::from(self.faults != faults);
        self.faults = faults;
    }

    /// When the next change will come by itself.
    pub fn deadline(&self) -> Option<Moment> {
        [self.game.deadline(), self.keys.next_hold().map(|(at, _)| at), self.pairing_ends()]
            .into_iter()
            .flatten()
            .min()
    }

    pub fn advance(&mut self, now: Moment) {
        while let Some((at, key)) = self.keys.next_hold().filter(|&(at, _)| at <= now) {
            self.game.advance(at);
            self.key_held(at, key);
            self.revision += 1;
        }
        if self.pairing_ends().is_some_and(|until| until <= now) {
            self.close();
            self.revision += 1;
        }
        self.revision += u64::from(self.game.advance(now));
    }

    /// Advances to `at` and acts there. The lever and keys are never refused: they just move.
    pub fn act(&mut self, at: Moment, action: Action) -> Result<(), Refusal> {
        self.advance(at);
        let at = self.game.now();
        match action {
            Action::Command(command) => self.remote_command(at, command)?,
            Action::Input(input) => self.input(at, input),
            Action::Tap(key, count) => {
                for input in [Input::Down(key), Input::Up(key)].repeat(count.into()) {
                    self.input(at, input);
                }
            }
            Action::Options(model) => self.open_options(model)?,
            Action::Radios(on) => self.switch_radios(on),
            Action::Forget => self.forget_bonds()?,
            Action::Report(report) => self.take_report(report),
            Action::Sound(sound) => self.settings.sound = sound,
        }
        self.revision += 1;
        Ok(())
    }

    fn color_on(&self, side: Side) -> Color {
        if side == self.seating.white { Color::White } else { Color::Black }
    }

    fn side_of(&self, color: Color) -> Side {
        if color == Color::White { self.seating.white } else { !self.seating.white }
    }

    fn open_options(&mut self, model: Option<Model>) -> Result<(), Refusal> {
        if self.game.is_unfinished() {
            return Err(Refusal::Unfinished);
        }
        let list = model.map(|model| self.settings.options.with_model(model));
        if let Some(list) = list.filter(|list| *list != self.settings.options) {
            self.settings.options = list;
            (self.option, self.chosen, self.remembered) = (0, None, BTreeMap::new());
        }
        self.open(Menu::List);
        Ok(())
    }

    /// A command closes any menu: what was being entered there may no longer fit the game.
    fn remote_command(&mut self, at: Moment, command: Command) -> Result<(), Refusal> {
        match command {
            Command::DefaultTime(_) | Command::FirstMove(_) => return self.game.apply(at, command),
            Command::Press(_) if !(self.lever.is_simulated() || self.settings.remote_press) => {
                return Err(Refusal::RemotePress);
            }
            Command::Control(_) | Command::Reset => {}
            _ if self.is_in_setup() => return Err(Refusal::InMenu),
            _ => {}
        }
        self.command(at, command)
    }

    fn command(&mut self, at: Moment, command: Command) -> Result<(), Refusal> {
        let new_game = matches!(command, Command::Control(_) | Command::Reset);
        let new_control = matches!(command, Command::Control(_) | Command::Amend(_));
        let pressed = if let Command::Press(color) = command { Some(self.side_of(color)) } else { None };
        let (phase, rewrites) = (
            self.game.phase(),
            matches!(
                command,
                Command::Undo | Command::Amend(_) | Command::RevokeIllegal(_) | Command::RevokeBerserk(_)
            ),
        );
        self.game.apply(at, command)?;
        self.rewrites = self.rewrites.wrapping_add(rewrites.into());
        if let Some(side) = pressed {
            self.lever.follow_command(side);
        }
        if new_control {
            (self.chosen, self.seating.control_set_by_keys) = (None, false);
        }
        if new_game {
            (self.game_id, self.rewrites) = (next_game_id(self.game_id), 0);
            self.seating.players_set_by_keys = false;
            self.lever.new_game();
            self.seat_white(!self.lever.down());
        }
        if self.menu.take().is_some() || new_game || self.game.phase() != phase {
            self.keys.disarm_all();
        }
        Ok(())
    }

    /// For the lever and keys: what does not fit the game does nothing. Returns whether it fitted.
    fn try_command(&mut self, at: Moment, command: Command) -> bool {
        self.command(at, command).is_ok()
    }

    fn seat_white(&mut self, side: Side) {
        if std::mem::replace(&mut self.seating.white, side) != side {
            self.game.swap_colors(self.seating.control_set_by_keys, self.seating.players_set_by_keys);
        }
    }

    fn input(&mut self, at: Moment, input: Input) {
        match input {
            Input::Lever(side) => self.push_lever(at, side),
            Input::Down(key) => self.key_down(at, key),
            Input::Up(key) => self.key_up(at, key),
            Input::Lost(key) => drop(self.keys.release(key)),
        }
    }

    fn push_lever(&mut self, at: Moment, side: Side) {
        match self.game.phase() {
            Phase::Ready => self.seat_white(!side),
            Phase::Running => drop(self.try_command(at, Command::Press(self.color_on(side)))),
            Phase::Paused => self.game.hand_over(self.color_on(!side)),
            Phase::Frozen | Phase::Over => {}
        }
        self.lever.push(side);
    }
}

fn next_game_id(id: u16) -> u16 {
    id.wrapping_add(1).max(1)
}
