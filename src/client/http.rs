//! A clock's HTTP API, from the outside.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message as Frame;
use ureq::Agent;
use ureq::http::{StatusCode, Uri};

use super::Message;

const TIMEOUT: Duration = Duration::from_secs(10);
const PING_AFTER: Duration = Duration::from_secs(3);
const LONGEST_REPLY: u64 = 64 * 1024;

fn route(url: &Uri, name: &str) -> String {
    format!("{}/api/v1/{name}", url.to_string().trim_end_matches('/'))
}

/// Sends a command with its token, if there is one. Returns the state as JSON.
pub fn ask(url: &Uri, command: Option<(&str, &str)>) -> Result<String> {
    // No proxy and no redirects: the token goes to the clock alone.
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent: Agent = config.timeout_global(Some(TIMEOUT)).build().into();
    let response = match command {
        None => agent.get(route(url, "state")).call(),
        Some((command, token)) => {
            agent.post(route(url, "command")).header("Authorization", format!("Bearer {token}")).send(command)
        }
    };
    let mut response = response.with_context(|| format!("no answer from a clock at {url}"))?;
    let status = response.status();
    let body = response.body_mut().with_config().limit(LONGEST_REPLY).read_to_string().unwrap_or_default();
    let reply: serde_json::Value = serde_json::from_str(&body).unwrap_or_default();
    match (status, reply["error"].as_str()) {
        (StatusCode::OK, _) if reply["phase"].is_string() => Ok(body),
        (StatusCode::UNAUTHORIZED, Some(_)) => bail!("that is not this clock's token: give --token-file"),
        (_, Some(reason)) => bail!("refused: {reason}"),
        _ => bail!("{url} does not answer as a clock would ({status})"),
    }
}

/// Passes on each state until the connection is lost.
pub async fn follow(url: &Uri, messages: &mpsc::Sender<Message>) -> Result<Infallible> {
    let silent = || format!("no answer from a clock at {url}");
    let connecting = tokio_tungstenite::connect_async(route(url, "ws").replacen("http", "ws", 1));
    let (mut socket, _) = timeout(TIMEOUT, connecting).await.with_context(silent)?.with_context(silent)?;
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
