use std::time::Duration;

use super::control::{Bonus, Ending};
use super::position::Position;
use super::span::LONGEST;
use super::{Color, Command, Control, Moment, Outcome, Reading, Refusal};

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Set up and not yet started.
    Ready,
    /// The side to move is being charged.
    Running,
    /// Stopped by a person.
    Paused,
    /// Stopped by a flag.
    Frozen,
    /// A result has been entered.
    Over,
}

/// One game on the clock.
///
/// Every change carries its own timestamp, so it does not matter how late it is handled:
///
/// ```
/// use flagfall::{Color, Command, Game, Moment};
///
/// let mut game = Game::new("3+2".parse()?);
/// game.apply(Moment::ZERO, Command::Start)?;
/// game.apply(Moment::from_millis(5_000), Command::Press(Color::White))?;
/// assert_eq!(game.reading(Color::White).remaining.as_secs(), 179);
///
/// game.advance(Moment::from_millis(600_000));
/// assert_eq!(game.first_flag(), Some(Color::Black));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    control: Control,
    position: Position,
    now: Moment,
    started: bool,
    running: bool,
    result: Option<Outcome>,
}

impl Game {
    /// A game that is ready to start.
    pub fn new(control: Control) -> Self {
        let position = Position::new(&control);
        Self { control, position, now: Moment::ZERO, started: false, running: false, result: None }
    }

    /// The control being played.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Where the game stands.
    pub fn phase(&self) -> Phase {
        if self.result.is_some() {
            Phase::Over
        } else if self.running {
            Phase::Running
        } else if self.position.is_frozen(&self.control) {
            Phase::Frozen
        } else if self.started {
            Phase::Paused
        } else {
            Phase::Ready
        }
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.position.turn
    }

    /// A player's clock as of the latest moment given.
    pub fn reading(&self, color: Color) -> Reading {
        self.position.timers[color].reading(self.control.side(color))
    }

    /// Whose flag fell first.
    pub fn first_flag(&self) -> Option<Color> {
        self.position.first_flag()
    }

    /// The result that a person entered.
    pub fn result(&self) -> Option<Outcome> {
        self.result
    }

    /// The result that the times suggest. A clock cannot see the board, so it never enters one itself.
    pub fn proposed_result(&self) -> Option<Outcome> {
        self.first_flag().filter(|_| self.result.is_none()).map(|loser| Outcome::Win(!loser))
    }

    /// When the game will next change by itself, if nobody acts before.
    pub fn deadline(&self) -> Option<Moment> {
        self.position.until_zero(&self.control).filter(|_| self.running).map(|due| self.now + due)
    }

    /// Lets time pass until `now`; an earlier moment than the latest changes nothing. Returns whether
    /// a deadline was reached.
    pub fn advance(&mut self, now: Moment) -> bool {
        let passed = now.since(self.now);
        self.now = self.now.max(now);
        if !self.running {
            return false;
        }
        let reached_zero = self.position.run(&self.control, passed);
        self.running = !self.position.is_frozen(&self.control);
        reached_zero
    }

    /// Advances to `at` and carries out `command` there.
    ///
    /// # Errors
    ///
    /// The reason why the command does not fit the game as it stands. Time has still advanced.
    pub fn apply(&mut self, at: Moment, command: Command) -> Result<(), Refusal> {
        self.advance(at);
        match command {
            Command::Control(_) if self.is_unfinished() => return Err(Refusal::Unfinished),
            Command::Control(control) => self.set_up(control),
            Command::Reset if self.running => return Err(Refusal::Running),
            Command::Reset => self.set_up(self.control.clone()),
            Command::Result(None) if self.result.is_none() => return Err(Refusal::NoResult),
            Command::Result(result) => (self.result, self.running) = (result, false),
            _ if self.result.is_some() => return Err(Refusal::Over),
            Command::Start => self.start()?,
            Command::Pause if !self.running => return Err(Refusal::NotRunning),
            Command::Pause => self.running = false,
            Command::Press(color) => self.press(color)?,
            Command::Set(color, time) => self.set(color, time)?,
            Command::Add(color, time) => self.add(color, time)?,
            Command::Deduct(color, time) => self.deduct(color, time)?,
            Command::Reload => self.reload()?,
        }
        // The command may have left the side to move with no time.
        self.advance(at);
        Ok(())
    }

    pub(crate) fn now(&self) -> Moment {
        self.now
    }

    /// How long the clock has run, pauses left out.
    pub(crate) fn played(&self) -> Duration {
        self.position.played
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        self.started && self.result.is_none()
    }

    /// Who brought on the latest period by reaching zero.
    pub(crate) fn first_to_zero(&self) -> Option<Color> {
        self.position.first_to_zero
    }

    /// Whether this player now gets time with every move.
    pub(crate) fn has_time_per_move(&self, color: Color) -> bool {
        let (timer, schedule) = (&self.position.timers[color], self.control.side(color));
        timer.bonus(schedule) != Bonus::None || timer.overtime && schedule.ending != Ending::Upcount
    }

    /// Gives `color` the move during a pause, with no increment and no count.
    pub(crate) fn hand_over(&mut self, color: Color) {
        if self.phase() == Phase::Paused {
            self.position.turn = color;
        }
    }

    fn set_up(&mut self, control: Control) {
        *self = Self { now: self.now, ..Self::new(control) };
    }

    fn start(&mut self) -> Result<(), Refusal> {
        match self.phase() {
            Phase::Running => Err(Refusal::AlreadyRunning),
            Phase::Frozen => Err(Refusal::Frozen),
            _ => {
                (self.started, self.running) = (true, true);
                Ok(())
            }
        }
    }

    fn press(&mut self, color: Color) -> Result<(), Refusal> {
        match self.phase() {
            Phase::Running if self.control.side(color).ending == Ending::Gong => Err(Refusal::Gong),
            Phase::Running if color != self.turn() => Err(Refusal::OutOfTurn(color)),
            Phase::Running => {
                self.position.press(&self.control);
                Ok(())
            }
            Phase::Frozen => Err(Refusal::Frozen),
            _ => Err(Refusal::NotRunning),
        }
    }

    fn set(&mut self, color: Color, time: Duration) -> Result<(), Refusal> {
        check_limit(time)?;
        self.position.timers[color].set(self.control.side(color), time);
        Ok(())
    }

    fn add(&mut self, color: Color, time: Duration) -> Result<(), Refusal> {
        check_limit(self.reading(color).remaining.saturating_add(time))?;
        self.position.timers[color].add(self.control.side(color), time);
        Ok(())
    }

    fn deduct(&mut self, color: Color, time: Duration) -> Result<(), Refusal> {
        check_limit(time)?;
        let (schedule, left) = (self.control.side(color), self.reading(color).remaining);
        if time > left && schedule.ending != Ending::Upcount {
            return Err(Refusal::NotEnoughTime(color, left));
        }
        self.position.timers[color].deduct(schedule, time);
        Ok(())
    }

    fn reload(&mut self) -> Result<(), Refusal> {
        let color = self.turn();
        let (timer, schedule) = (&mut self.position.timers[color], self.control.side(color));
        if !(timer.overtime && matches!(schedule.ending, Ending::Canadian { moves: None, .. })) {
            return Err(Refusal::NothingToReload(color));
        }
        if timer.flag.is_some() {
            return Err(Refusal::Flagged(color));
        }
        timer.start_block(schedule);
        Ok(())
    }
}

fn check_limit(time: Duration) -> Result<(), Refusal> {
    if time > LONGEST { Err(Refusal::TooMuchTime) } else { Ok(()) }
}
