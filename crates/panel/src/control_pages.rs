//! The whole setting, a page at a time, for an arbiter who is checking it.

use std::time::Duration;

use flagfall_engine::span::{SECOND, units_up};
use flagfall_engine::{Bonus, Ending, Schedule};

use super::field::Slot;
use super::{BySide, Panel, Side, Style};

/// A label on the left, and its value on the right.
pub type Page = BySide<String>;

fn page(label: impl Into<String>, value: impl std::fmt::Display) -> Page {
    BySide { left: label.into(), right: value.to_string() }
}

impl Panel {
    pub(super) fn control_pages(&self, style: Style) -> Vec<Page> {
        let number = self.chosen.map_or("--".into(), |index| format!("{:02}", index + 1));
        let [left, right] = Side::ALL.map(|side| self.game.control().side(self.color_on(side)));
        let mut pages = vec![page("OPt", number)];
        if left != right {
            pages.push(page("LEFt", ""));
            add_pages(left, style, &mut pages);
            pages.push(page("", "rGHt"));
        }
        add_pages(right, style, &mut pages);
        pages
    }
}

fn add_pages(schedule: &Schedule, style: Style, pages: &mut Vec<Page>) {
    let time = |label: &str, time: Duration| {
        let seconds = units_up(time, SECOND);
        let text = style.write_seconds(seconds);
        let dropped = Some(seconds % 60).filter(|&rest| rest > 0 && !text.contains('.'));
        [page(label, text)].into_iter().chain(dropped.map(|rest| page("SEC", rest))).collect::<Vec<_>>()
    };
    for (index, period) in schedule.periods.iter().enumerate() {
        pages.extend(time(&Slot::Time(index).label(), period.time));
        pages.extend(period.moves.map(|moves| page(Slot::Moves(index).label(), moves)));
        pages.extend(match period.bonus {
            Bonus::None => vec![],
            Bonus::Fischer(amount) => time(&Slot::PerMove.label(), amount),
            Bonus::Bronstein(amount) => time("bron", amount),
            Bonus::Delay(amount) => time("dLAy", amount),
        });
    }
    let count = |count: u32| page(Slot::ByoyomiPeriods.label(), count);
    pages.extend(match schedule.ending {
        Ending::Flag => vec![],
        Ending::Repeat => vec![page("rEP", "")],
        Ending::Byoyomi { count: periods, time: each } => {
            [time(&Slot::ByoyomiTime.label(), each), vec![count(periods)]].concat()
        }
        Ending::Canadian { moves, time: block } => {
            time(&Slot::Block.label(), block).into_iter().chain(moves.map(count)).collect()
        }
        Ending::Upcount => vec![page("UP", "")],
        Ending::Hourglass => vec![page("SAnd", "")],
        Ending::Gong => vec![page("GonG", "")],
    });
}
