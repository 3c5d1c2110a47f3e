//! One clock's state, out of reports that come by several roads, twice, late, and more or less exact.

use std::time::Duration;

use super::room::Road;
use crate::engine::Moment;
use crate::wire::{Health, Live, Report, Stage};

/// If nothing has confirmed a state for this long, one that looks older may be from a restarted clock.
const OVERRULED_AFTER: Duration = Duration::from_secs(3);
/// A lower time must be lower by this much to be worth telling anybody.
const TOLERANCE_MS: i64 = 100;

/// Reports from one source come in order.
type Source = (Road, String, bool);

#[derive(Debug)]
pub struct Track {
    pub live: Live,
    pub as_of: Moment,
    pub health: Health,
    /// As of the last exact report.
    exact_in: Option<Standing>,
    source: Source,
    confirmed: Moment,
}

/// The phase, the result, and whether one is proposed.
type Standing = (Stage, Option<String>, bool);

fn standing(live: &Live) -> Standing {
    (live.phase, live.result.clone(), live.proposed_result.is_some())
}

impl Track {
    pub fn new(road: &Road, report: &Report, now: Moment) -> Self {
        Self {
            live: report.live.clone(),
            as_of: now,
            health: report.health.clone(),
            exact_in: report.exact.then(|| standing(&report.live)),
            source: (road.clone(), report.id.clone(), report.exact),
            confirmed: now,
        }
    }

    /// The id under which the clock was last heard.
    pub fn clock(&self) -> &str {
        &self.source.1
    }

    /// Whether there is likely to be something that an advertisement does not tell.
    pub fn needs_reading(&self) -> bool {
        self.exact_in.as_ref() != Some(&standing(&self.live))
    }

    /// Returns whether anything has changed, other than the steady running of time.
    pub fn hear(&mut self, road: &Road, report: &Report, now: Moment) -> bool {
        let (heard, source) = (&report.live, (road.clone(), report.id.clone(), report.exact));
        // Bluetooth carries only the low byte.
        let ahead = heard.seq.wrapping_sub(self.live.seq) % 256;
        let same = ahead == 0 && (&heard.phase, &heard.turn) == (&self.live.phase, &self.live.turn);
        if ahead >= 128 && source != self.source && now.since(self.confirmed) < OVERRULED_AFTER {
            return false;
        }
        self.confirmed = now;
        let is_better = report.exact && (!self.source.2 || self.needs_reading());
        if same && !is_better && !self.is_improved_by(report, now) {
            return false;
        }
        let (live, health) =
            if report.exact { (heard.clone(), report.health.clone()) } else { self.filled_in(report) };
        self.exact_in = report.exact.then(|| standing(heard)).or(self.exact_in.take());
        (self.live, self.health, self.as_of, self.source) = (live, health, now, source);
        true
    }

    /// Every report is late by some unknown time, so of two, the one with less time left is the truer.
    fn is_improved_by(&self, report: &Report, now: Moment) -> bool {
        let expected = *self.live.after(now.since(self.as_of)).mover();
        let mover = report.live.mover();
        // An advertisement does not say how long a delay has to run.
        let delay_goes_on = !report.exact && !self.source.2 && mover.delay_ms > 0;
        self.live.is_running() && (delay_goes_on || mover.signed_ms() < expected.signed_ms() - TOLERANCE_MS)
    }

    /// An advertisement, with what it lacks taken from the state before.
    fn filled_in(&self, report: &Report) -> (Live, Health) {
        let (known, mut live) = (&self.live, report.live.clone());
        (live.game, live.control, live.counting) = (known.game, known.control.clone(), known.counting);
        (live.white.period, live.black.period) = (known.white.period, known.black.period);
        if live.phase != Stage::Ready {
            (live.white.berserk, live.black.berserk) = (known.white.berserk, known.black.berserk);
            let further = (live.plies().wrapping_sub(known.plies())).to_le_bytes()[0].cast_signed();
            let plies = known.plies().checked_add_signed(further.into()).unwrap_or(live.plies());
            live.black.moves = u32::try_from(plies / 2).unwrap_or(u32::MAX);
            live.white.moves = u32::try_from(plies.div_ceil(2)).unwrap_or(u32::MAX);
        }
        if live.proposed_result.is_some() && known.proposed_result.is_some() {
            live.proposed_result.clone_from(&known.proposed_result);
        }
        (live, Health { battery_percent: self.health.battery_percent, ..report.health.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::panel::{Panel, Settings};
    use crate::wire::bluetooth::advertisement;

    /// The report of an hour's game after `plies` presses, `millis` into the next move.
    fn report(plies: usize, millis: u64, exact: bool) -> Report {
        let mut panel = Panel::simulated(Settings { control: "1h".parse().ok(), ..Settings::default() });
        for command in
            ["start"].into_iter().chain(["press white", "press black"].into_iter().cycle().take(plies))
        {
            panel.act(Moment::ZERO, command.parse().unwrap()).unwrap();
        }
        panel.advance(Moment::from_millis(millis));
        let (advertised, health) = advertisement::decode_live(&advertisement::encode(&panel)).unwrap();
        let live = if exact { Live::of(&panel) } else { advertised };
        Report {
            id: "ble:x".into(),
            name: String::new(),
            also: None,
            live,
            exact,
            health,
            signal: None,
            paired: false,
        }
    }

    fn hear(track: &mut Track, relay: &str, report: &Report, at: u64) -> bool {
        track.hear(&Road::Relay(relay.into()), report, Moment::from_millis(at))
    }

    fn track(report: &Report) -> Track {
        Track::new(&Road::Relay("a".into()), report, Moment::ZERO)
    }

    #[test]
    fn a_duplicate_or_a_late_report_changes_nothing() {
        let mut track = track(&report(1, 0, false));
        assert!(hear(&mut track, "b", &report(2, 0, false), 100));
        assert!(!hear(&mut track, "a", &report(1, 0, false), 200));
        assert!(!hear(&mut track, "a", &report(2, 0, false), 900));
        assert_eq!((track.live.plies(), track.as_of), (2, Moment::from_millis(100)));
    }

    #[test]
    fn the_least_late_reading_of_a_time_wins() {
        let mut track = track(&report(1, 0, false));
        assert!(hear(&mut track, "b", &report(1, 2000, false), 1200));
        assert!(!hear(&mut track, "b", &report(1, 3000, false), 2900));
        assert_eq!(track.live.black.remaining_ms, 3_598_000);
    }

    #[test]
    fn a_restarted_clock_is_believed_though_its_numbers_begin_again() {
        assert!(hear(&mut track(&report(50, 0, false)), "a", &report(1, 0, false), 100));
        assert!(hear(&mut track(&report(50, 0, false)), "b", &report(1, 0, false), 3000));
    }

    #[test]
    fn an_advertisement_keeps_the_control_and_the_count_of_the_last_reading() {
        let mut track = track(&report(254, 0, true));
        assert!(hear(&mut track, "a", &report(257, 0, false), 100) && !track.needs_reading());
        assert_eq!(
            (track.live.white.moves, track.live.black.moves, track.live.control.as_str()),
            (129, 128, "1h")
        );
    }
}
