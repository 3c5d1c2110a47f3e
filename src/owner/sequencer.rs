//! Puts edges, commands and deadlines into the order of their timestamps, however they were delivered.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::{Moment, Refusal};
use flagfall_panel::{Action, Debouncer, Edge, Faults, Input, Panel, Sender};
use flagfall_protocol::Fault;
use tokio::sync::oneshot;

use super::{Request, Snapshot};

/// The kernel stamps an edge in the interrupt but queues it from a thread, a little later. Deadlines and commands
/// wait this long for such an edge.
const KERNEL_LAG: Duration = Duration::from_millis(2);

/// The state just after a command, or why it was refused.
pub type CommandResult = Result<Arc<Snapshot>, Refusal>;

#[derive(Debug)]
pub struct Queued {
    pub at: Moment,
    pub request: Request,
    pub reply: oneshot::Sender<CommandResult>,
}

/// What one step has to tell the world.
#[derive(Default)]
pub struct StepOutput {
    pub changes: Vec<Arc<Snapshot>>,
    pub replies: Vec<(oneshot::Sender<CommandResult>, CommandResult)>,
}

pub struct Sequencer {
    panel: Panel,
    debouncer: Debouncer,
    requests: VecDeque<Queued>,
    announced: u64,
    output: StepOutput,
}

impl Sequencer {
    pub fn new(panel: Panel, debouncer: Debouncer) -> Self {
        Self {
            announced: panel.revision(),
            panel,
            debouncer,
            requests: VecDeque::new(),
            output: StepOutput::default(),
        }
    }

    pub fn panel(&self) -> &Panel {
        &self.panel
    }

    pub fn set_wall_time(&mut self, at: Moment, wall_ms: i64) {
        self.panel.set_wall_time(at, wall_ms);
    }

    pub fn edge(&mut self, edge: Edge) {
        self.debouncer.edge(edge);
    }

    pub fn request(&mut self, request: Queued) {
        let place = self.requests.partition_point(|queued| queued.at <= request.at);
        self.requests.insert(place, request);
    }

    /// Carries out all that is certain, given that every edge up to `now` has been handed in.
    pub fn step(&mut self, now: Moment, faults: Faults) -> StepOutput {
        for (at, input) in self.debouncer.advance(now) {
            self.answer_requests_until(at);
            let sender = Sender::named(if matches!(input, Input::Lever(_)) { "lever" } else { "keys" });
            self.act(at, Request::new(sender, Action::Input(input))).ok();
        }
        let certain = self.debouncer.horizon().min(now.earlier_by(self.lag()));
        self.answer_requests_until(certain);
        self.panel.advance(certain);
        self.panel.set_faults(faults.with(Fault::Lever, self.debouncer.lever_is_stuck()));
        self.announce();
        std::mem::take(&mut self.output)
    }

    /// When the next step is due, if no edge or request comes first.
    pub fn due(&self, now: Moment) -> Option<Moment> {
        let request = self.requests.front().map(|request| request.at);
        let timers = [self.panel.deadline(), self.panel.next_frame(), request].into_iter().flatten();
        timers.filter_map(|due| self.reaches(due, now)).chain(self.debouncer.due()).min()
    }

    /// When a step would bring the panel to `at`. `None` while a contact is settling, which holds everything.
    pub fn reaches(&self, at: Moment, now: Moment) -> Option<Moment> {
        (self.debouncer.horizon() >= now).then(|| at + self.lag())
    }

    fn lag(&self) -> Duration {
        if self.panel.lever().is_simulated() { Duration::ZERO } else { KERNEL_LAG }
    }

    fn answer_requests_until(&mut self, limit: Moment) {
        while let Some(Queued { at, request, reply }) =
            self.requests.pop_front_if(|queued| queued.at <= limit)
        {
            let result = self.act(at, request);
            self.output.replies.push((reply, result));
        }
    }

    fn act(&mut self, at: Moment, Request { sender, action, meant_for, once }: Request) -> CommandResult {
        self.panel.advance(at);
        self.announce();
        match once {
            Some(once) => self.panel.act_once(&sender, once, meant_for, at, &action)?,
            None => self.panel.act_for(&sender, meant_for, at, &action)?,
        }
        Ok(self.announce().unwrap_or_else(|| Arc::new(Snapshot::of(&self.panel))))
    }

    /// Adds the state to the changes if it has changed.
    fn announce(&mut self) -> Option<Arc<Snapshot>> {
        if std::mem::replace(&mut self.announced, self.panel.revision()) == self.panel.revision() {
            return None;
        }
        self.output.changes.push(Arc::new(Snapshot::of(&self.panel)));
        self.output.changes.last().cloned()
    }
}

#[cfg(test)]
mod tests {
    use flagfall_engine::{Color, Phase};
    use flagfall_panel::{Contact, Lever, LeverKind, PanelSettings};
    use flagfall_protocol::Side;

    use super::*;

    const SENSOR: Contact = Contact::Lever(Side::Left);

    fn ms(millis: u64) -> Moment {
        Moment::from_millis(millis)
    }

    fn send(sequencer: &mut Sequencer, at: u64, command: &str) {
        sequencer.request(Queued {
            at: ms(at),
            request: Request::new(Sender::clock(), command.parse().unwrap()),
            reply: oneshot::channel().0,
        });
    }

    /// White's deadline is at 3000 ms.
    fn running() -> Sequencer {
        let debouncer = Debouncer::new(LeverKind::OneSensor, Duration::from_millis(5), &[(SENSOR, false)]);
        let mut sequencer = Sequencer::new(
            Panel::new(Lever::new(LeverKind::OneSensor, Side::Right), PanelSettings::default()),
            debouncer,
        );
        send(&mut sequencer, 0, "control 1s+2s");
        send(&mut sequencer, 0, "start");
        step(&mut sequencer, 2);
        sequencer
    }

    fn flip(sequencer: &mut Sequencer, at: u64, closed: bool) {
        sequencer.edge(Edge { contact: SENSOR, closed, at: ms(at) });
    }

    /// The phase and White's milliseconds in each change announced.
    fn step(sequencer: &mut Sequencer, now: u64) -> Vec<(Phase, u128)> {
        let changes = sequencer.step(ms(now), Faults::default()).changes;
        let games = changes.iter().map(|snapshot| snapshot.panel.game());
        games.map(|game| (game.phase(), game.reading(Color::White).remaining.as_millis())).collect()
    }

    #[test]
    fn a_press_handled_long_after_the_deadline_still_beats_the_flag() {
        let mut sequencer = running();
        flip(&mut sequencer, 2999, true);
        assert_eq!(step(&mut sequencer, 3499), [(Phase::Running, 2001)]);
    }

    #[test]
    fn a_flag_waits_for_a_press_that_is_still_settling() {
        let mut sequencer = running();
        flip(&mut sequencer, 2999, true);
        assert_eq!(step(&mut sequencer, 3003), []);
        assert_eq!(sequencer.due(ms(3003)), Some(ms(3004)));
        assert_eq!(step(&mut sequencer, 3004), [(Phase::Running, 2001)]);
    }

    #[test]
    fn a_flag_falls_once_the_press_has_proved_a_glitch() {
        let mut sequencer = running();
        flip(&mut sequencer, 2999, true);
        flip(&mut sequencer, 3001, false);
        assert_eq!(step(&mut sequencer, 3006), [(Phase::Frozen, 0)]);
    }

    #[test]
    fn a_flag_waits_for_an_edge_that_the_kernel_has_stamped_but_not_queued() {
        let mut sequencer = running();
        send(&mut sequencer, 3001, "reload");
        assert_eq!(step(&mut sequencer, 3001), []);
        flip(&mut sequencer, 2999, true);
        assert_eq!(step(&mut sequencer, 3004), [(Phase::Running, 2001)]);
    }

    #[test]
    fn a_command_waits_for_an_earlier_press() {
        let mut sequencer = running();
        flip(&mut sequencer, 1000, true);
        send(&mut sequencer, 1002, "pause");
        assert_eq!(step(&mut sequencer, 1002), []);
        assert_eq!(step(&mut sequencer, 1005), [(Phase::Running, 4000), (Phase::Paused, 4000)]);
    }

    #[test]
    fn a_reader_never_sees_a_flag_that_the_owner_has_not_committed() {
        let panel = Snapshot::of(running().panel()).counted_to(ms(9000));
        assert_eq!((panel.game().phase(), panel.game().first_flag()), (Phase::Running, None));
    }
}
