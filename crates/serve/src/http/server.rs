//! Accepts connections and serves them, within limits of size and time.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::middleware::map_response;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use nix::sys::socket::{setsockopt, sockopt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::PATIENCE;
use super::connections::ConnectionLimit;
pub use super::connections::raise_file_limit;
use super::error::with_reason;
use crate::Tasks;

const LONGEST_HEAD: usize = 16 * 1024;
const SEND_BUFFER: usize = 64 * 1024;
/// For requests under way when the program stops. It is short, as a game waits for a clock to restart.
const FINISH_WITHIN: Duration = Duration::from_millis(500);

/// Reads where to listen.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse()
        .map_err(|_| "give an IP address and a port, such as 127.0.0.1:8064, or 0.0.0.0:8064 for the network")
}

/// Serves until `stopping`, and then lets the requests that are under way finish.
pub async fn serve(listener: TcpListener, routes: Router, stopping: CancellationToken) {
    let (routes, limit, connections) =
        (routes.layer(map_response(with_reason)), ConnectionLimit::new(), Tasks::default());
    while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
        let Ok((stream, peer)) = accepted else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let peer = SocketAddr::new(peer.ip().to_canonical(), peer.port());
        tune(&stream).ok();
        let Some(stream) = limit.admit(peer.ip(), stream) else { continue };
        let routes = TowerToHyperService::new(routes.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(LONGEST_HEAD)
            .serve_connection(TokioIo::new(stream), service);
        let stopping = connections.stopping();
        connections.spawn_to_end(async move {
            let mut connection = pin!(connection.with_upgrades());
            if stopping.run_until_cancelled(&mut connection).await.is_none() {
                connection.as_mut().graceful_shutdown();
                connection.await.ok();
            }
        });
    }
    drop(listener);
    connections.stop(FINISH_WITHIN).await;
}

fn tune(stream: &TcpStream) -> nix::Result<()> {
    // Without this, a state sent just after another would wait for the first to be acknowledged.
    setsockopt(stream, sockopt::TcpNoDelay, &true)?;
    setsockopt(stream, sockopt::SndBuf, &SEND_BUFFER)?;
    // The kernel drops a client that has stopped reading, or has gone without a word.
    setsockopt(stream, sockopt::TcpUserTimeout, &u32::try_from(PATIENCE.as_millis()).unwrap_or(u32::MAX))?;
    setsockopt(stream, sockopt::TcpKeepIdle, &30)?;
    setsockopt(stream, sockopt::TcpKeepInterval, &5)?;
    setsockopt(stream, sockopt::KeepAlive, &true)
}

#[cfg(test)]
mod tests {
    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[tokio::test]
    async fn a_request_under_way_is_answered_before_the_server_ends() {
        let (listener, stopping) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), CancellationToken::new());
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        client.write_all(b"GET / HTTP/1.1\r\n\r\n").await.unwrap();
        let stop = stopping.clone();
        let handler = async move || {
            stop.cancel();
            // Lets the server see that it is to stop while this is unanswered.
            for _ in 0..10 {
                tokio::task::yield_now().await;
            }
            "done"
        };
        serve(listener, Router::new().route("/", get(handler)), stopping).await;
        let mut reply = String::new();
        client.read_to_string(&mut reply).await.unwrap();
        assert!(reply.contains("connection: close") && reply.ends_with("done"), "{reply}");
    }
}
