//! The coded time control of a `222` record, such as `40/5400+30:1800+30` or `W300-B240`.

use flagfall_engine::{Bonus, Color, Control, Ending, Period};

pub fn read(code: &str) -> Option<Control> {
    let side = |code: &str| {
        let periods = code.split(':').map(|period| period.replace('+', "s+") + "s");
        code.bytes()
            .all(|byte| b"0123456789/+:".contains(&byte))
            .then(|| periods.collect::<Vec<_>>().join(", "))
    };
    let code = code.to_uppercase().replace(' ', "");
    match code.strip_prefix('W').and_then(|sides| sides.split_once("-B")) {
        Some((white, black)) => format!("{} vs {}", side(white)?, side(black)?),
        None => side(&code)?,
    }
    .parse()
    .ok()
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
