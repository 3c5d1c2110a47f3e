//! Takes a Wi-Fi network from a paired client. It is no command, because a command goes into the record,
//! which anyone may read.

use std::net::SocketAddr;

use flagfall_panel::{HardwareReport, Panel};
use flagfall_protocol::bluetooth::WifiNetwork;
use flagfall_protocol::{Code, ErrorReply};

use crate::computer::join_wifi;
use crate::owner::Handle;
use crate::tokens::Tokens;

/// How the clock is reached once it is on a network.
pub struct NetworkAccess {
    pub listen: SocketAddr,
    pub tokens: Tokens,
}

impl NetworkAccess {
    pub(super) async fn join(&self, clock: &Handle, text: &str) -> Result<(), ErrorReply> {
        let network = WifiNetwork::from_request_text(text)
            .map_err(|why| ErrorReply::new(Code::Malformed, why.to_string()))?;
        self.may_join(&clock.current()).map_err(|(code, why)| ErrorReply::new(code, why.into()))?;
        let failed = |why: anyhow::Error| {
            tracing::error!("cannot join {:?}: {why:#}", network.name());
            ErrorReply::new(Code::Refused, format!("the clock cannot join: {why}"))
        };
        join_wifi(&network).await.map_err(failed)?;
        tracing::info!("joining the Wi-Fi network {:?}", network.name());
        clock.tell(HardwareReport::Note("a Bluetooth client has given the clock a Wi-Fi network"));
        Ok(())
    }

    fn may_join(&self, panel: &Panel) -> Result<(), (Code, &'static str)> {
        if panel.lever().is_simulated() {
            Err((Code::Refused, "a simulated clock leaves its computer's network alone"))
        } else if self.listen.ip().to_canonical().is_loopback() {
            Err((Code::Refused, "the clock serves only its own computer: change http.listen in its config"))
        } else if panel.game().is_unfinished() {
            Err((Code::Unfinished, "a clock does not change its network during a game"))
        } else {
            Ok(())
        }
    }

    /// So that a client which has paired once can go on commanding the clock over the network.
    pub(super) fn token(&self) -> Vec<u8> {
        self.tokens.for_pairing().map(|token| token.as_str().into()).unwrap_or_default()
    }
}
