//! A clock's HTTP API, from the outside.

use std::convert::Infallible;
use std::fmt::Display;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message as Frame};
use ureq::http::{Response, StatusCode, Uri};
use ureq::{Agent, Body};

use super::Message;
use crate::wire::Identity;

const TIMEOUT: Duration = Duration::from_secs(10);
const PING_AFTER: Duration = Duration::from_secs(3);
const LONGEST_STATE: usize = 64 * 1024;
/// Above the export of a full record.
const LONGEST_REPLY: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("that is not this clock's token")]
pub struct WrongToken;

fn route(url: &Uri, name: &str) -> String {
    format!("{}/api/v1/{name}", url.to_string().trim_end_matches('/'))
}

/// The clock's answer to a GET of that route.
pub fn get(url: &Uri, name: &str) -> Result<String> {
    answer(url, agent().get(route(url, name)).call())
}

/// Who the clock is, and whether that is its token.
pub fn identity(url: &Uri, token: &str) -> Result<Identity> {
    let body = answer(
        url,
        agent().get(route(url, "clock")).header("Authorization", format!("Bearer {token}")).call(),
    )?;
    serde_json::from_str(&body).with_context(|| format!("{url} does not answer as a clock would"))
}

/// The state after a POST to that route.
pub fn post(url: &Uri, name: &str, token: &str, body: &str) -> Result<String> {
    let request = agent().post(route(url, name)).header("Authorization", format!("Bearer {token}"));
    checked_state(url, answer(url, request.send(body))?)
}

pub fn state(url: &Uri) -> Result<String> {
    checked_state(url, get(url, "state")?)
}

fn checked_state(url: &Uri, body: String) -> Result<String> {
    let is_state = serde_json::from_str::<Value>(&body).is_ok_and(|reply| reply["phase"].is_string());
    is_state.then_some(body).with_context(|| format!("{url} does not answer as a clock would"))
}

fn agent() -> Agent {
    // No proxy and no redirects: the token goes to the clock alone.
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    config.timeout_global(Some(TIMEOUT)).build().into()
}

fn unreachable_clock(url: &Uri, why: impl Display) -> anyhow::Error {
    anyhow!("no answer from a clock at {url}: {why}. Is it running, at that address?")
}

fn answer(url: &Uri, response: Result<Response<Body>, ureq::Error>) -> Result<String> {
    let silent = || format!("no answer from a clock at {url}");
    let mut response = response.map_err(|error| unreachable_clock(url, error.into_io()))?;
    let body = response
        .body_mut()
        .with_config()
        .limit(LONGEST_REPLY)
        .lossy_utf8(true)
        .read_to_string()
        .with_context(silent)?;
    if response.status() == StatusCode::OK {
        return Ok(body);
    }
    match (response.status(), serde_json::from_str::<Value>(&body).unwrap_or_default()["error"].as_str()) {
        (StatusCode::UNAUTHORIZED, Some(_)) => bail!(WrongToken),
        (StatusCode::NOT_FOUND, Some(reason)) => bail!("{reason}"),
        (_, Some(reason)) => bail!("refused: {reason}"),
        (status, None) => bail!("{url} does not answer as a clock would ({status})"),
    }
}

/// Passes on each state until the connection is lost.
pub async fn follow(url: &Uri, messages: &mpsc::Sender<Message>) -> Result<Infallible> {
    let silent = || format!("no answer from a clock at {url}");
    let limits = WebSocketConfig::default()
        .read_buffer_size(4096)
        .max_message_size(Some(LONGEST_STATE))
        .max_frame_size(Some(LONGEST_STATE));
    let connecting = tokio_tungstenite::connect_async_with_config(
        route(url, "ws").replacen("http", "ws", 1),
        Some(limits),
        true,
    );
    let (mut socket, _) =
        timeout(TIMEOUT, connecting).await.with_context(silent)?.map_err(|error| match error {
            tungstenite::Error::Io(error) => unreachable_clock(url, error),
            error => unreachable_clock(url, error),
        })?;
    let mut pinged = false;
    loop {
        // A player may think for an hour, so silence proves nothing until a ping goes unanswered.
        let Ok(frame) = timeout(PING_AFTER, socket.next()).await else {
            if std::mem::replace(&mut pinged, true) {
                bail!(silent());
            }
            socket.send(Frame::Ping(Vec::new().into())).await.with_context(silent)?;
            continue;
        };
        pinged = false;
        if let Frame::Text(json) = frame.with_context(silent)?.with_context(silent)? {
            let live = serde_json::from_str(&json)
                .with_context(|| format!("{url} does not answer as a clock would"))?;
            messages
                .send(Message { live, json: json.to_string() })
                .await
                .ok()
                .context("nobody is watching")?;
        }
    }
}
