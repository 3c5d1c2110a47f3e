//! Gives a request's commands to a clock on the network.

use std::time::{Duration, Instant};

use anyhow::Context;
use flagfall_client::{Commander, Error, HttpClock, Refusal};
use flagfall_protocol::{Code, State};

use super::commands::{PendingCommands, start_command};
use crate::request::RequestError;

/// A start counts from its arrival, so one that is held up for longer is withdrawn and worked out afresh.
const START_STAYS_FRESH: Duration = Duration::from_secs(1);

/// Returns the state after the last.
pub async fn give(clock: HttpClock, commands: PendingCommands) -> Result<State, RequestError> {
    let token =
        commands.envelope.token.as_deref().context("the hall has not been given this clock's token")?;
    let commander = Commander::new(clock.clone(), token).await?;
    let mut game = match commands.envelope.game {
        None => clock.state().await?.state.game,
        game => game,
    };
    if let Some(at) = commands.start_at() {
        return start(&commander.withdrawing_after(START_STAYS_FRESH), commands.envelope.id, game, at).await;
    }
    let mut last = None;
    for (id, text) in commands.numbered()? {
        game = last.insert(commander.command(id, game, &text).await?.state).game;
    }
    Ok(last.context("there was no command")?)
}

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
