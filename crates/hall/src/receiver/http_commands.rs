//! Gives a request's commands to a clock on the network.

use std::time::{Duration, Instant};

use anyhow::Context;
use flagfall_client::{Commander, Error, HttpClock, Refusal};
use flagfall_engine::Moment;
use flagfall_panel::Action;
use flagfall_protocol::{Code, State};

use super::commands::{PendingCommands, TOO_LATE, start_command};
use crate::request::{Envelope, RequestError};

/// A start that is held up for longer is sent again. One that counts from its arrival is first withdrawn.
const START_STAYS_FRESH: Duration = Duration::from_secs(1);
/// However far off the start is, a pause of the room waits for its answer.
const WITHDRAW_START_AFTER: Duration = Duration::from_secs(15);

/// Returns the state after the last.
pub async fn give(clock: HttpClock, commands: PendingCommands) -> Result<State, RequestError> {
    let (commander, mut game) = reach(clock, &commands.envelope).await?;
    if let Some(at) = commands.start_at() {
        return start(&commander.withdrawing_after(START_STAYS_FRESH), commands.envelope.id, game, at).await;
    }
    let mut last = None;
    for (id, text) in commands.numbered()? {
        game = last.insert(commander.command(id, game, &text).await?.state).game;
    }
    Ok(last.context("there was no command")?)
}

/// For a clock that tells its time. `left` is about how long it is until then.
pub async fn start_at(
    clock: HttpClock,
    at_ms: u64,
    left: Duration,
    envelope: Envelope,
) -> Result<State, RequestError> {
    let (commander, game) = reach(clock, &envelope).await?;
    let commander =
        commander.repeating_after(START_STAYS_FRESH).withdrawing_after(left.min(WITHDRAW_START_AFTER));
    match commander.command(envelope.id, game, &Action::StartAt(Moment::from_millis(at_ms)).to_string()).await
    {
        Err(Error::Refused(Refusal { code: Some(Code::Withdrawn | Code::OutOfTime), .. })) => {
            Err(RequestError::failed(TOO_LATE))
        }
        outcome => Ok(outcome?.state),
    }
}

/// With the game that the first command is meant for.
async fn reach(clock: HttpClock, envelope: &Envelope) -> Result<(Commander, Option<u16>), RequestError> {
    let token = envelope.token.as_deref().context("the hall has not been given this clock's token")?;
    let commander = Commander::new(clock.clone(), token).await?;
    let game = match envelope.game {
        None => clock.state().await?.state.game,
        game => game,
    };
    Ok((commander, game))
}

/// For a clock of the first release.
async fn start(
    commander: &Commander,
    mut id: u64,
    game: Option<u16>,
    at: Instant,
) -> Result<State, RequestError> {
    loop {
        let sent = Instant::now();
        match commander.command(id, game, &start_command(at)?).await {
            Err(Error::Refused(Refusal { code: Some(Code::Withdrawn), .. })) => id = id.wrapping_add(1),
            Ok(_) if Instant::now() > at && sent.elapsed() > START_STAYS_FRESH => {
                let late = sent.elapsed().as_secs() + 1;
                return Err(RequestError::Unsure(format!(
                    "it answered late, and may start up to {late} s after the others"
                )));
            }
            outcome => return Ok(outcome?.state),
        }
    }
}
