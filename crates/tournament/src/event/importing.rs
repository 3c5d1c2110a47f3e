//! Making an event from a file, or taking a round from one.

use jiff::civil::Date;

use super::{Bye, Event, EventPlayer, EventSettings, System, berger};
use crate::import::some_of;
use crate::players::{Wanted, read_players};
use crate::{Import, Logged, MOST_ROUNDS, trf};

impl Event {
    /// From a list of players or a TRF. A TRF's own settings stand, and `given` adds what it lacks.
    pub fn read(given: EventSettings, text: &str, today: Date) -> Result<(Self, Import), String> {
        if !trf::is_trf(text) {
            let (people, import) = read_players(text, Wanted::Everything(today.year()))?;
            let players = people.into_iter().map(|person| EventPlayer { person, ..EventPlayer::default() });
            let settings = EventSettings { start: given.start.or(Some(today)), ..given }.checked()?;
            return Ok((Self { settings, players: (1..).zip(players).collect(), ..Self::default() }, import));
        }
        let trf::Report { mut event, mut import, system, cycles } = trf::read(text)?;
        crate::check_size(event.players.len(), event.rounds.len(), crate::MOST_SEATS)?;
        let own = std::mem::take(&mut event.settings);
        let or = |own: String, given| if own.is_empty() { given } else { own };
        let by_cycles =
            u32::try_from(cycles * berger::cycle(event.players.len())).unwrap_or(u32::MAX).min(MOST_ROUNDS);
        let rounds = match (system.unwrap_or(given.system), own.rounds > event.round(), given.rounds) {
            (_, true, _) => own.rounds,
            (System::RoundRobin, false, 0) if cycles > 1 => own.rounds.max(by_cycles),
            // With no number, a round robin has one cycle.
            (System::RoundRobin, false, 0) if (own.rounds as usize) < berger::cycle(event.players.len()) => 0,
            (_, false, given) => own.rounds.max(given),
        };
        let settings = EventSettings {
            name: or(own.name, given.name),
            city: or(own.city, given.city),
            federation: or(own.federation, given.federation),
            arbiter: or(own.arbiter, given.arbiter),
            control: or(own.control, given.control),
            start: own.start.or(given.start),
            end: own.end.or(given.end),
            system: system.unwrap_or(given.system),
            tie_breaks: if own.tie_breaks.is_empty() { given.tie_breaks } else { own.tie_breaks },
            // A file that names no number of rounds is taken all the same.
            rounds: rounds.max(1),
            ..given
        };
        event.settings = EventSettings { rounds, ..settings.checked()? };
        event.seat_all();
        event.tell_who_plays(&mut import);
        Ok((event, import))
    }

    fn tell_who_plays(&self, import: &mut Import) {
        let out = self.out();
        import.withdrawn = out.iter().map(|&number| self.name_of(number).to_owned()).collect();
        if !out.is_empty() {
            import.note(
                "A forfeit in a player's last game withdraws them. To have them paired, reinstate them",
            );
        }
        // In a round robin it is the table that says who sits out.
        if self.settings.system != System::Swiss || self.round() == self.rounds_planned() {
            return;
        }
        let sitting_out = self.sitting_out();
        let names =
            |numbers: Vec<&u32>| numbers.into_iter().map(|&number| self.name_of(number)).collect::<Vec<_>>();
        let on_byes = names(sitting_out.keys().filter(|number| !out.contains(number)).collect());
        if !on_byes.is_empty() {
            import.note(format!("Not to be paired in round {}: {}", self.round() + 1, some_of(&on_byes, 0)));
        }
        let byes = self.rounds.last().into_iter().flat_map(|round| &round.byes);
        let absent = byes.filter(|&(number, &bye)| bye == Bye::Zero && !sitting_out.contains_key(number));
        let absent = names(absent.map(|(number, _)| number).collect());
        if !absent.is_empty() {
            let (count, names) = (absent.len(), some_of(&absent, 0));
            import.note(format!(
                "{count} sat out the last round, and will be paired unless you withdraw them: {names}"
            ));
        }
    }

    /// Takes the next round from the same event as another program has it. `import` becomes what has been taken.
    pub fn take_round(&mut self, other: &Self, import: &mut Import) -> Logged {
        let remarks = self.pair_from(other)?;
        let (players, others): (Vec<_>, Vec<_>) =
            std::mem::take(&mut import.used).into_iter().partition(|used| used.part == trf::PLAYERS);
        import.used = players;
        import
            .used
            .iter_mut()
            .for_each(|used| used.remark = format!("round {}, and any late entries", self.round()));
        import.notes.clear();
        if other.round() > self.round() {
            import.note(format!("The file has {} rounds, and the later ones are not taken", other.round()));
        }
        let asks_for_bye = |(number, theirs): (&u32, &EventPlayer)| {
            let ours = self.players.get(number)?;
            let differs =
                theirs.requested_byes.iter().any(|(round, bye)| ours.requested_byes.get(round) != Some(bye));
            differs.then_some(ours.person.name.as_str())
        };
        let asking: Vec<_> = other.players.iter().filter_map(asks_for_bye).collect();
        if !asking.is_empty() {
            import
                .note(format!("The file has later byes that the event has not, for {}", some_of(&asking, 0)));
        }
        let logged = format!("Round {} is paired from a TRF{remarks}", self.round());
        let notes: String = import.notes.iter().flat_map(|note| [". ", note]).collect();
        for unused in others {
            import.note_ignored(unused.part, "the event keeps its own");
        }
        Ok(logged + &notes)
    }
}
