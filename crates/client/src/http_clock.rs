//! A clock's HTTP API, from the outside.

use std::convert::Infallible;
use std::time::Duration;

use flagfall_protocol::{
    ClockTime, Code, ErrorReply, ExportFormat, GameList, History, Identity, PairingReply,
};
use futures_util::{SinkExt, StreamExt};
use http::header::{AUTHORIZATION, CONNECTION, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use http::request::Builder;
use http::{Method, Request, Response, StatusCode, Uri};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::upgrade::Upgraded;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::{Error, Received, Refusal, Result};

pub(crate) const TIMEOUT: Duration = Duration::from_secs(10);
const PING_AFTER: Duration = Duration::from_secs(3);
/// Well within the time for which a clock keeps an idle connection.
const KEPT_FOR: Duration = Duration::from_secs(5);
const LONGEST_STATE: usize = 64 * 1024;
/// Above the export of a full record.
const LONGEST_REPLY: usize = 64 << 20;

/// The clock at a URL. It uses no proxy and follows no redirect, so a token goes to the clock alone.
#[derive(Clone, Debug)]
pub struct HttpClock {
    url: Uri,
    /// With none there is a connection for each request, as a clock closes an idle one and a command must not be
    /// lost to that.
    connections: Option<Client<HttpConnector, String>>,
}

fn client(keeps_connections: bool) -> Client<HttpConnector, String> {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    Client::builder(TokioExecutor::new())
        .pool_max_idle_per_host(if keeps_connections { usize::MAX } else { 0 })
        .pool_idle_timeout(KEPT_FOR)
        .pool_timer(TokioTimer::new())
        .build(connector)
}

impl HttpClock {
    pub fn new(url: Uri) -> Self {
        Self { url, connections: None }
    }

    /// For timing: setting a connection up would make a request take longer than its answer.
    pub fn keeping_connections(self) -> Self {
        Self { connections: Some(client(true)), ..self }
    }

    pub fn url(&self) -> &Uri {
        &self.url
    }

    /// Who the clock is, and whether that is its token.
    pub async fn identity(&self, token: &str) -> Result<Identity> {
        let request = self.request(Method::GET, "clock").header(AUTHORIZATION, format!("Bearer {token}"));
        self.parse(&self.text(request, "").await?)
    }

    pub async fn state(&self) -> Result<Received> {
        self.received(self.get("state").await?)
    }

    /// Its own time, as `start-at` takes it.
    pub async fn time_ms(&self) -> Result<u64> {
        Ok(self.parse::<ClockTime>(&self.get("time").await?)?.time_ms)
    }

    pub async fn history(&self) -> Result<History> {
        self.parse(&self.get("history").await?)
    }

    /// The newest `limit` games with numbers below `before`.
    pub async fn games(&self, before: u32, limit: u32) -> Result<GameList> {
        self.parse(&self.get(&format!("games?before={before}&limit={limit}")).await?)
    }

    /// The record of that stored game, or of the one on the clock.
    pub async fn export(&self, game: Option<u32>, format: ExportFormat) -> Result<String> {
        let game = game.map_or_else(|| "current".to_owned(), |number| number.to_string());
        self.get(&format!("games/{game}?format={format}")).await
    }

    /// With no passkey, makes the clock show one. With that, returns the clock's token.
    pub async fn pair(&self, passkey: Option<u32>) -> Result<Option<String>> {
        let step = serde_json::json!({ "passkey": passkey.map(|digits| format!("{digits:06}")) });
        match self.text(self.request(Method::POST, "pairing"), &step.to_string()).await {
            Err(Error::NotFound(_)) => Err(Error::TooOldToPair),
            reply => Ok(self.parse::<PairingReply>(&reply?)?.token),
        }
    }

    /// Makes its display flash.
    pub async fn flash(&self) -> Result<()> {
        match self.text(self.request(Method::POST, "identify"), "").await {
            Err(Error::NotFound(_)) => Err(Error::TooOld),
            reply => reply.map(drop),
        }
    }

    /// Passes on each state until the connection is lost.
    pub async fn follow(&self, states: &mpsc::Sender<Received>) -> Result<Infallible> {
        let mut socket = timeout(TIMEOUT, self.open_socket()).await.map_err(|_| self.silent())??;
        let mut pinged = false;
        loop {
            // A player may think for an hour, so silence proves nothing until a ping goes unanswered.
            let Ok(message) = timeout(PING_AFTER, socket.next()).await else {
                if std::mem::replace(&mut pinged, true) {
                    return Err(self.silent());
                }
                socket.send(Message::Ping(Vec::new().into())).await.map_err(|_| self.silent())?;
                continue;
            };
            pinged = false;
            if let Message::Text(json) = message.and_then(Result::ok).ok_or_else(|| self.silent())? {
                states.send(self.received(json.to_string())?).await.or(Err(Error::NotWatched))?;
            }
        }
    }

    async fn open_socket(&self) -> Result<WebSocketStream<TokioIo<Upgraded>>> {
        let request = self
            .request(Method::GET, "ws")
            .header(CONNECTION, "upgrade")
            .header(UPGRADE, "websocket")
            .header(SEC_WEBSOCKET_VERSION, "13")
            .header(SEC_WEBSOCKET_KEY, generate_key());
        let response = self.send(request, "").await?;
        let status = Some(response.status());
        let stream = hyper::upgrade::on(response).await.map_err(|_| self.not_a_clock(status))?;
        let limits = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_message_size(Some(LONGEST_STATE))
            .max_frame_size(Some(LONGEST_STATE));
        Ok(WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Client, Some(limits)).await)
    }

    pub(crate) fn request(&self, method: Method, route: &str) -> Builder {
        Request::builder()
            .method(method)
            .uri(format!("{}/api/v1/{route}", self.url.to_string().trim_end_matches('/')))
    }

    async fn get(&self, route: &str) -> Result<String> {
        self.text(self.request(Method::GET, route), "").await
    }

    async fn send(&self, request: Builder, body: &str) -> Result<Response<Incoming>> {
        let request = request.body(body.to_owned()).map_err(|error| Error::unreachable(&self.url, &error))?;
        let client = self.connections.clone().unwrap_or_else(|| client(false));
        client.request(request).await.map_err(|error| {
            if error.is_connect() { Error::unreachable(&self.url, &error) } else { self.silent() }
        })
    }

    /// The body of a reply that is a success.
    pub(crate) async fn text(&self, request: Builder, body: &str) -> Result<String> {
        let exchange = async {
            let (head, body) = self.send(request, body).await?.into_parts();
            let body = Limited::new(body, LONGEST_REPLY).collect().await.map_err(|_| self.silent())?;
            Result::<_>::Ok((head.status, String::from_utf8_lossy(&body.to_bytes()).into_owned()))
        };
        match timeout(TIMEOUT, exchange).await.map_err(|_| self.silent())?? {
            (StatusCode::OK, body) => Ok(body),
            (status, body) => Err(self.failure(status, &body)),
        }
    }

    fn failure(&self, status: StatusCode, body: &str) -> Error {
        let Ok(ErrorReply { error: reason, code, .. }) = serde_json::from_str(body) else {
            return self.not_a_clock(Some(status));
        };
        match status {
            StatusCode::UNAUTHORIZED => Error::WrongToken,
            StatusCode::NOT_FOUND => Error::NotFound(reason),
            StatusCode::TOO_MANY_REQUESTS => Refusal { code: code.or(Some(Code::TooFast)), reason }.into(),
            _ => Refusal { code, reason }.into(),
        }
    }

    fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|_| self.not_a_clock(None))
    }

    pub(crate) fn received(&self, json: String) -> Result<Received> {
        Ok(Received { state: self.parse(&json)?, json })
    }

    pub(crate) fn silent(&self) -> Error {
        Error::Silent(self.url.to_string())
    }

    fn not_a_clock(&self, status: Option<StatusCode>) -> Error {
        Error::NotAClock { url: self.url.to_string(), status }
    }
}
