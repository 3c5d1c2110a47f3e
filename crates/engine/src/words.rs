//! Reads a command a word at a time, with errors that say what was expected.

use alloc::borrow::ToOwned;
use alloc::string::{String, ToString};
use core::fmt;
use core::time::Duration;

use winnow::Parser;

use super::span::{LONGEST, Span, seconds, span};
use super::{Color, CommandError, Control};

/// The longest command, in bytes.
pub const LONGEST_COMMAND: usize = 1024;

#[derive(Clone, Copy)]
pub struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Result<Self, CommandError> {
        if text.len() > LONGEST_COMMAND {
            return Err(CommandError::TooLong);
        }
        Ok(Self { rest: text.trim() })
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next word in lower case, or an empty string at the end.
    pub fn word(&mut self) -> String {
        let (word, rest) = self.rest.split_once(char::is_whitespace).unwrap_or((self.rest, ""));
        self.rest = rest.trim_start();
        word.to_lowercase()
    }

    /// The next word, which `read` must recognise as `what`.
    pub fn read<T>(
        &mut self,
        what: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, CommandError> {
        let found = self.word();
        read(&found).ok_or(CommandError::Expected { what, found })
    }

    /// The one of `choices` that the next word names.
    pub fn one_of<T: Copy>(
        &mut self,
        what: &'static str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T, CommandError> {
        self.read(what, |found| choices.iter().copied().find(|&choice| name(choice) == found))
    }

    pub fn color(&mut self) -> Result<Color, CommandError> {
        self.one_of("white or black", &Color::ALL, Color::word)
    }

    /// Takes a leading sign, and tells whether it was a minus.
    pub fn minus(&mut self) -> bool {
        let minus = self.rest.starts_with(['-', '−', '–']);
        self.rest = self.rest.strip_prefix(['+', '-', '−', '–']).unwrap_or(self.rest);
        minus
    }

    /// All that is left, as a time. Only zero may go without a unit.
    pub fn time(&mut self) -> Result<Duration, CommandError> {
        match core::mem::take(&mut self.rest) {
            "0" => Ok(Duration::ZERO),
            found => match span.parse(found).ok().or_else(|| seconds(found.strip_suffix('s')?)) {
                // It has overflowed, and is no longer what was typed.
                Some(time) if time >= Duration::from_millis(u64::MAX) => Err("99 hours at most"),
                time => time.ok_or("a time with units, such as 4m30s"),
            }
            .map_err(|what| CommandError::Expected { what, found: found.to_owned() }),
        }
    }

    pub fn time_or_off(&mut self) -> Result<Option<Duration>, CommandError> {
        if ["off", "none"].iter().any(|off| self.rest.eq_ignore_ascii_case(off)) {
            self.rest = "";
            return Ok(None);
        }
        let found = self.rest.to_owned();
        let time = self.time()?;
        if time > LONGEST {
            Err(CommandError::Expected { what: "99 hours at most", found })
        } else {
            Ok(Some(time))
        }
    }

    /// All that is left, in its own letter case, which `read` must recognise as `what`.
    pub fn read_rest<T>(
        &mut self,
        what: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, CommandError> {
        let found = core::mem::take(&mut self.rest);
        read(found).ok_or_else(|| CommandError::Expected { what, found: found.to_owned() })
    }

    /// All that is left, as a control.
    pub fn control(&mut self) -> Result<Control, CommandError> {
        Ok(core::mem::take(&mut self.rest).parse()?)
    }

    /// All that is left, as a time of `most` or less, which an error calls `what`.
    pub fn time_up_to(&mut self, most: Duration, what: &'static str) -> Result<Duration, CommandError> {
        let time = self.time()?;
        if time <= most {
            Ok(time)
        } else {
            Err(CommandError::Expected { what, found: Exact(time).to_string() })
        }
    }

    /// Passes `value` on if nothing is left over.
    pub fn finish<T>(self, value: T) -> Result<T, CommandError> {
        if self.is_empty() {
            return Ok(value);
        }
        Err(CommandError::Expected { what: "the end of the command", found: self.rest.to_owned() })
    }
}

/// Prints a time so that [`Words::time`] reads it back to the nanosecond.
pub struct Exact(pub Duration);

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.subsec_nanos() {
            nanos if nanos.is_multiple_of(1_000_000) => Span(self.0).fmt(f),
            nanos => write!(f, "{}.{nanos:09}s", self.0.as_secs()),
        }
    }
}
