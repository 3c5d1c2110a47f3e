//! Gives the hall's token to whoever knows its password, which is easier to type on a phone.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::StatusCode;
use flagfall_engine::Moment;
use flagfall_serve::Throttle;
use flagfall_serve::http::{ApiError, read_json};
use flagfall_serve::time::now;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use crate::Hall;
use crate::replies::Reply;

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=128;

/// Spaces around it do not count, as a phone's keyboard may add one.
#[derive(Clone)]
pub struct Password(String);

impl FromStr for Password {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !LENGTHS.contains(&text.trim().chars().count()) {
            return Err(format!("a password has {} to {} characters", LENGTHS.start(), LENGTHS.end()));
        }
        if text.contains(char::is_control) {
            return Err("a password cannot have a tab or a line break in it".into());
        }
        Ok(Self(text.trim().to_owned()))
    }
}

impl Password {
    fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.trim().as_bytes()).into()
    }
}

/// One address cannot use up everybody's tries, and many addresses cannot add up to a fast search.
pub struct Guesses {
    each: Throttle<IpAddr>,
    all: Throttle<()>,
}

impl Default for Guesses {
    fn default() -> Self {
        Self {
            each: Throttle::new(5, Duration::from_secs(12)),
            all: Throttle::new(100, Duration::from_secs(1)),
        }
    }
}

impl Guesses {
    fn admits(&mut self, address: IpAddr, now: Moment) -> bool {
        self.each.admits(&address, now) && self.all.admits(&(), now)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Unlocking {
    /// The token itself will do too.
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct Unlocked {
    token: String,
}

/// Get the hall's token, for its password
#[utoipa::path(
    post, path = "/api/v1/hall/unlock",
    request_body = Unlocking,
    responses((status = OK, description = "The token", body = Unlocked)),
)]
pub async fn unlock(
    State(hall): State<Arc<Hall>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Reply<Unlocked> {
    let Unlocking { password: offered } = read_json(request).await?;
    let wrong = |why: &str| Err(ApiError::Invalid(StatusCode::UNAUTHORIZED, why.into()));
    match &hall.password {
        _ if hall.token.matches(&offered) => {}
        None => return wrong("that is not this hall’s token, and it has no password"),
        Some(_) if !hall.guesses.lock().admits(peer.ip(), now()) => {
            return Err(ApiError::TooFast("there have been too many tries: wait a minute".into()));
        }
        Some(password) if password.matches(&offered) => {}
        Some(_) => return wrong("that is not this hall’s password"),
    }
    Ok(Json(Unlocked { token: hall.token.as_str().to_owned() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_lock_another_out_and_many_share_one_limit() {
        let mut guesses = Guesses::default();
        let mut admitted = |address: u8| {
            (0..1000).filter(|_| guesses.admits([192, 0, 2, address].into(), Moment::ZERO)).count()
        };
        assert_eq!([admitted(1), admitted(2)], [5, 5]);
        assert_eq!((3..=254).map(admitted).sum::<usize>(), 90);
    }
}
