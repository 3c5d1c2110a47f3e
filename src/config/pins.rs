//! Pins: written as a number or a table, given their defaults, and each used once.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Unexpected, Visitor};
use toml::Spanned;

use super::Problem;
use super::file::Gpio;
use crate::hardware::{Backend, InputPin, Pull};
use crate::panel::Contact;

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Active {
    Low,
    High,
}

#[derive(Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct PinTable {
    line: u32,
    chip: Option<String>,
    active: Option<Active>,
    pull: Option<Pull>,
}

pub struct Pin(PinTable);

// By hand, because an untagged enum would hide which key of a table is wrong.
impl<'de> Deserialize<'de> for Pin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PinVisitor)
    }
}

struct PinVisitor;

impl<'de> Visitor<'de> for PinVisitor {
    type Value = Pin;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a line number, or a table such as { line = 17, active = \"high\" }")
    }

    fn visit_i64<E: de::Error>(self, line: i64) -> Result<Pin, E> {
        let line = line.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(line), &self))?;
        Ok(Pin(PinTable { line, ..PinTable::default() }))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Pin, A::Error> {
        PinTable::deserialize(MapAccessDeserializer::new(table)).map(Pin)
    }
}

/// Hands out each line once.
pub struct PinBoard<'a> {
    defaults: &'a Gpio,
    taken: Vec<(Option<String>, u32, String)>,
}

impl<'a> PinBoard<'a> {
    pub fn new(defaults: &'a Gpio) -> Self {
        Self { defaults, taken: Vec::new() }
    }

    pub fn input(&mut self, contact: Contact, pin: &Spanned<Pin>) -> Result<InputPin, Problem> {
        let table = &pin.get_ref().0;
        let active_low = table.active.or(self.defaults.active) != Some(Active::High);
        let idle = if active_low { Pull::Up } else { Pull::Down };
        let pull = table.pull.or(self.defaults.pull).unwrap_or(idle);
        Ok(InputPin {
            contact,
            chip: self.take(contact.config_key(), pin)?,
            line: table.line,
            active_low,
            pull,
        })
    }

    /// Returns the pin's chip.
    fn take(&mut self, key: String, pin: &Spanned<Pin>) -> Result<Option<String>, Problem> {
        let table = &pin.get_ref().0;
        let (chip, line) = (table.chip.clone().or_else(|| self.defaults.chip.clone()), table.line);
        if chip.is_some() && self.defaults.backend == Backend::Rppal {
            return Err(Problem::at(
                pin,
                "rppal drives only the Pi's own header: name no chip, or use gpiocdev",
            ));
        }
        if let Some((.., user)) = self.taken.iter().find(|taken| (&taken.0, taken.1) == (&chip, line)) {
            return Err(Problem::at(pin, format!("pin {line} is used twice: for {user} and for {key}")));
        }
        self.taken.push((chip.clone(), line, key));
        Ok(chip)
    }
}
