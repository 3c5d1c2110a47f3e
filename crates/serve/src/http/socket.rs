//! What every WebSocket shares.

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use serde::Serialize;

use super::PATIENCE;

const LONGEST_MESSAGE: usize = 4096;
/// Pings from a client that never reads would otherwise pile their answers up. No message may be longer.
const MOST_UNSENT: usize = 64 * 1024;

pub fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .max_message_size(LONGEST_MESSAGE)
        .max_frame_size(LONGEST_MESSAGE)
        .read_buffer_size(LONGEST_MESSAGE)
        .write_buffer_size(0)
        .max_write_buffer_size(MOST_UNSENT)
}

/// `None` means that the connection is of no more use.
pub async fn send(socket: &mut WebSocket, message: &impl Serialize) -> Option<()> {
    send_text(socket, serde_json::to_string(message).ok()?.into()).await
}

pub async fn send_text(socket: &mut WebSocket, text: Utf8Bytes) -> Option<()> {
    tokio::time::timeout(PATIENCE, socket.send(Message::Text(text))).await.ok()?.ok()
}
