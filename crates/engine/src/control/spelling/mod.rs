//! Controls as people type them. The project's own notation comes first; then PGN and TRF fields,
//! US Chess forms and announcements. Whatever could mean two things is refused.

mod announcement;
mod clause;
mod pgn;
mod tokens;
mod vocabulary;

use core::str::FromStr;

use super::{Control, ControlError, LONGEST_SPELLING, notation};

/// Only the project's own notation has these.
const METHODS: [&str; 7] = ["byoyomi", "canadian", "hourglass", "gong", "upcount", "repeat", "freeze"];

impl FromStr for Control {
    type Err = ControlError;

    fn from_str(text: &str) -> Result<Self, ControlError> {
        if text.len() > LONGEST_SPELLING {
            return Err(ControlError::TooLong);
        }
        let text = tokens::plain(text);
        if let Some(control) = pgn::read(&text) {
            return control;
        }
        // Organisers put whole announcements into the tag, too.
        let text =
            text.strip_prefix("[timecontrol \"").and_then(|rest| rest.strip_suffix("\"]")).unwrap_or(&text);
        if announcement::only_looks_like_notation(text)? {
            return announcement::read(text);
        }
        match notation::read(text) {
            Err(
                ControlError::Expected { .. } | ControlError::AmbiguousUnit { .. } | ControlError::Unclear(_),
            ) => {
                if METHODS.iter().any(|method| text.contains(method)) {
                    notation::read(&tokens::with_short_units(text))
                } else {
                    announcement::read(text)
                }
            }
            control => control,
        }
    }
}
