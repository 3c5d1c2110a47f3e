//! What every WebSocket shares.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use serde::Serialize;

const LONGEST_MESSAGE: usize = 4096;
/// A client that has read nothing for this long, with the network's buffers full, is dropped.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);

pub fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .max_message_size(LONGEST_MESSAGE)
        .max_frame_size(LONGEST_MESSAGE)
        .read_buffer_size(LONGEST_MESSAGE)
}

/// `None` means that the connection is of no more use.
pub async fn send(socket: &mut WebSocket, message: &impl Serialize) -> Option<()> {
    let text = serde_json::to_string(message).ok()?;
    tokio::time::timeout(SEND_TIMEOUT, socket.send(Message::text(text))).await.ok()?.ok()
}
