//! The coded time control of a `222` record, such as `40/5400+30:1800+30` or `W300-B240`.

use flagfall_engine::{Bonus, Color, Control, Ending, Period};

/// It is PGN's, with a way to give odds.
pub fn read(code: &str) -> Result<Control, String> {
    format!("[TimeControl \"{code}\"]").parse::<Control>().map_err(|error| error.to_string())
}

/// `None` for a control that the code cannot express.
pub fn write(control: &Control) -> Option<String> {
    let period = |period: &Period| {
        let increment = match period.bonus {
            Bonus::None => String::new(),
            Bonus::Fischer(time) => format!("+{}", time.as_secs()),
            _ => return None,
        };
        Some(format!(
            "{}{}{increment}",
            period.moves.map(|moves| format!("{moves}/")).unwrap_or_default(),
            period.time.as_secs()
        ))
    };
    let [white, black] = Color::ALL.map(|color| {
        let schedule = Some(control.side(color)).filter(|schedule| schedule.ending == Ending::Flag)?;
        Some(schedule.periods.iter().map(period).collect::<Option<Vec<_>>>()?.join(":"))
    });
    if white == black { white } else { Some(format!("W{}-B{}", white?, black?)) }
}
