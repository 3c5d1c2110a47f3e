//! Has a clock on the network carry out each command exactly once.

use std::time::{Duration, Instant};

use flagfall_protocol::Code;
use flagfall_protocol::http::{IDEMPOTENCY_KEY, IDEMPOTENCY_WITHDRAW};
use http::Method;
use http::header::AUTHORIZATION;
use tokio::time::timeout;

use crate::http_clock::TIMEOUT;
use crate::{Error, HttpClock, Received, Refusal, Result};

const REPEAT_AFTER: Duration = Duration::from_secs(3);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// A command that took effect any later than this would surprise whoever gave it.
const WITHDRAW_AFTER: Duration = Duration::from_secs(15);
const GIVE_UP_AFTER: Duration = Duration::from_secs(25);

#[derive(Clone)]
pub struct Commander {
    clock: HttpClock,
    token: String,
    /// A clock of the first release would carry a repeat out again.
    knows_repeats: bool,
    repeat_after: Duration,
    withdraw_after: Duration,
}

impl Commander {
    pub async fn new(clock: HttpClock, token: &str) -> Result<Self> {
        let identity = match timeout(REPEAT_AFTER, clock.identity(token)).await {
            Ok(Err(Error::Silent(_))) | Err(_) => clock.identity(token).await?,
            Ok(answer) => answer?,
        };
        let knows_repeats = identity.version.is_some();
        Ok(Self {
            clock,
            token: token.into(),
            knows_repeats,
            repeat_after: REPEAT_AFTER,
            withdraw_after: WITHDRAW_AFTER,
        })
    }

    /// For commands that go out of date sooner than most.
    pub fn withdrawing_after(self, withdraw_after: Duration) -> Self {
        Self { withdraw_after, ..self }
    }

    pub fn repeating_after(self, repeat_after: Duration) -> Self {
        Self { repeat_after, ..self }
    }

    /// Carries it out once for each `id`, unless `game` is no longer on the clock. Returns the state after it.
    pub async fn command(&self, id: u64, game: Option<u16>, command: &str) -> Result<Received> {
        let route = game.map_or_else(|| "command".to_owned(), |game| format!("command?game={game}"));
        self.post(&route, id, command, self.repeat_after).await
    }

    /// Puts a script's game on the clock.
    pub async fn load(&self, script: &str) -> Result<Received> {
        self.post("load", fastrand::u64(..), script, TIMEOUT).await
    }

    /// Repeats the request until it is answered. If that takes too long it withdraws it, so that it cannot happen late.
    async fn post(&self, route: &str, id: u64, body: &str, least_patience: Duration) -> Result<Received> {
        let (began, mut is_in_doubt) = (Instant::now(), false);
        while began.elapsed() < GIVE_UP_AFTER {
            let passed = began.elapsed();
            let mut request = (self.clock.request(Method::POST, route))
                .header(AUTHORIZATION, format!("Bearer {}", self.token))
                .header(IDEMPOTENCY_KEY, format!("{id:016x}"));
            let mut until = self.withdraw_after;
            if passed >= until {
                (request, until) = (request.header(IDEMPOTENCY_WITHDRAW, "true"), GIVE_UP_AFTER);
            }
            // A slow link needs longer than a stalled one.
            let patience = passed.clamp(least_patience, TIMEOUT).min(until.saturating_sub(passed));
            let exchange =
                timeout(if self.knows_repeats { patience } else { TIMEOUT }, self.clock.text(request, body));
            match exchange.await.unwrap_or_else(|_| Err(self.clock.silent())) {
                Ok(json) => return self.clock.received(json),
                Err(Error::WrongToken) if is_in_doubt => break,
                Err(error) if !leaves_doubt(&error, is_in_doubt) => return Err(error),
                Err(_) if !self.knows_repeats => break,
                Err(_) => is_in_doubt = true,
            }
            tokio::time::sleep(PAUSE_BETWEEN_TRIES).await;
        }
        Err(Error::Unsure(self.clock.url().to_string()))
    }
}

/// Whether a request may have been carried out, now or by an earlier try, in spite of this error.
fn leaves_doubt(error: &Error, was_in_doubt: bool) -> bool {
    match error {
        Error::Silent(_) | Error::Refused(Refusal { code: Some(Code::Stopping), .. }) => true,
        // A proxy on the way.
        Error::NotAClock { status, .. } => status.is_some_and(|status| status.is_server_error()),
        // These come before the clock looks at the key.
        Error::Unreachable { .. }
        | Error::Refused(Refusal { code: Some(Code::TooFast | Code::Busy | Code::TooSlow), .. }) => {
            was_in_doubt
        }
        _ => false,
    }
}
