//! Gives a token to whoever can read the passkey on the clock's own segments.

use std::net::{IpAddr, SocketAddr};

use axum::Json;
use axum::extract::{ConnectInfo, Request, State};
use flagfall_engine::Moment;
use flagfall_panel::HardwareReport;
use flagfall_protocol::{Code, PairingReply};
use flagfall_serve::http::{ApiError, read_json, read_passkey};
use flagfall_serve::time::now;
use serde::Deserialize;
use utoipa::ToSchema;

use super::App;

/// For all clients together, each time that somebody opens pairing at the keys.
const TRIES: u8 = 3;
const PASSKEYS: u64 = 1_000_000;

/// The passkey of the latest opening of pairing in which a client has asked for one.
#[derive(Default)]
pub struct NetworkPairing(Option<Challenge>);

struct Challenge {
    /// When that opening ends.
    window: Moment,
    passkey: u32,
    tries_left: u8,
    /// Who got it right, and so may ask again if the reply was lost.
    paired: Option<IpAddr>,
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Right,
    /// Given before, by the same client.
    Repeated,
    Wrong {
        tries_left: u8,
    },
    NotOpen,
}

impl NetworkPairing {
    /// Returns the passkey to show. Asking again gives neither another passkey nor more tries.
    fn begin(&mut self, window: Moment, passkey: u32) -> Option<u32> {
        self.0.take_if(|earlier| earlier.window != window);
        let challenge = self.0.get_or_insert(Challenge { window, passkey, tries_left: TRIES, paired: None });
        (challenge.tries_left > 0 && challenge.paired.is_none()).then_some(challenge.passkey)
    }

    /// `window` is `None` while pairing is closed.
    fn finish(&mut self, window: Option<Moment>, now: Moment, client: IpAddr, offered: u32) -> Verdict {
        let is_open = |challenge: &Challenge| match challenge.paired {
            Some(paired) => paired == client && now < challenge.window,
            None => window == Some(challenge.window),
        };
        let Some(challenge) =
            self.0.as_mut().filter(|challenge| challenge.tries_left > 0 && is_open(challenge))
        else {
            return Verdict::NotOpen;
        };
        if offered != challenge.passkey {
            challenge.tries_left -= 1;
            return Verdict::Wrong { tries_left: challenge.tries_left };
        }
        if challenge.paired.replace(client).is_some() { Verdict::Repeated } else { Verdict::Right }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClockPairingStep {
    passkey: Option<String>,
}

fn not_open() -> ApiError {
    let why = "pairing is not open: between games and with its radios on, hold ok and tap power on the clock, then tap ok";
    ApiError::Refused(Code::NotPairing, why.into())
}

/// Get a token, for the passkey on the clock's display
///
/// Once pairing is open at the keys, send `{}` to make the clock show six digits. Then send those as `passkey`.
#[utoipa::path(
    post, path = "/api/v1/pairing",
    request_body = ClockPairingStep,
    responses((status = OK, description = "With no token until the passkey is given", body = PairingReply)),
)]
pub(super) async fn pair(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<PairingReply>, ApiError> {
    let ClockPairingStep { passkey } = read_json(request).await?;
    let (window, mut reply) = (app.clock.current().pairing_ends(), PairingReply::default());
    let Some(typed) = passkey else {
        let random = getrandom::u64().map_err(anyhow::Error::from)? % PASSKEYS;
        let random = u32::try_from(random).map_err(anyhow::Error::from)?;
        let passkey =
            window.and_then(|window| app.pairing.lock().begin(window, random)).ok_or_else(not_open)?;
        app.clock.tell(HardwareReport::Passkey(passkey));
        return Ok(Json(reply));
    };
    let verdict = app.pairing.lock().finish(window, now(), peer.ip(), read_passkey(&typed)?);
    let wrong =
        |advice| ApiError::Refused(Code::WrongPasskey, format!("those are not the clock's digits; {advice}"));
    match verdict {
        Verdict::NotOpen => return Err(not_open()),
        Verdict::Wrong { tries_left: 0 } => {
            app.clock.tell(HardwareReport::PairingFailed);
            return Err(wrong("open pairing on it again"));
        }
        Verdict::Wrong { .. } => return Err(wrong("try again")),
        Verdict::Right => {
            tracing::info!("paired with {}", peer.ip());
            app.clock.tell(HardwareReport::PairedOverNetwork);
        }
        Verdict::Repeated => {}
    }
    reply.token = Some(app.tokens.for_pairing().ok_or_else(not_open)?.as_str().to_owned());
    Ok(Json(reply))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Moment = Moment::from_millis(60_000);

    fn offer(
        pairing: &mut NetworkPairing,
        window: Option<Moment>,
        millis: u64,
        client: u8,
        passkey: u32,
    ) -> Verdict {
        pairing.finish(window, Moment::from_millis(millis), [192, 0, 2, client].into(), passkey)
    }

    #[test]
    fn a_window_has_one_passkey_and_three_tries_however_many_ask() {
        let mut pairing = NetworkPairing::default();
        assert_eq!(offer(&mut pairing, Some(WINDOW), 0, 1, 0), Verdict::NotOpen);
        for (client, tries_left) in [(1, 2), (2, 1), (3, 0)] {
            assert_eq!(pairing.begin(WINDOW, client.into()), Some(1));
            assert_eq!(offer(&mut pairing, Some(WINDOW), 0, client, 9), Verdict::Wrong { tries_left });
        }
        assert_eq!(
            (pairing.begin(WINDOW, 4), offer(&mut pairing, Some(WINDOW), 0, 4, 1)),
            (None, Verdict::NotOpen)
        );
        assert_eq!(pairing.begin(Moment::from_millis(70_000), 5), Some(5));
    }

    #[test]
    fn a_passkey_is_worth_nothing_once_its_window_has_closed() {
        let mut pairing = NetworkPairing::default();
        pairing.begin(WINDOW, 7);
        for window in [None, Some(Moment::from_millis(70_000))] {
            assert_eq!(offer(&mut pairing, window, 10_000, 1, 7), Verdict::NotOpen);
        }
    }

    #[test]
    fn only_the_client_that_paired_may_ask_again_and_only_in_that_minute() {
        let mut pairing = NetworkPairing::default();
        pairing.begin(WINDOW, 7);
        assert_eq!(offer(&mut pairing, Some(WINDOW), 0, 1, 7), Verdict::Right);
        assert_eq!(offer(&mut pairing, Some(WINDOW), 0, 2, 7), Verdict::NotOpen);
        assert_eq!(offer(&mut pairing, None, 59_999, 1, 7), Verdict::Repeated);
        assert_eq!(offer(&mut pairing, None, 60_000, 1, 7), Verdict::NotOpen);
    }
}
