//! From a press's confirmation to its arrival at each WebSocket client.

use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use flagfall::lab::SETTLE;
use futures_util::StreamExt;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::socket::{setsockopt, sockopt};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::percentile;
use crate::process::{Server, flagfalld, now, part, with_plan};

/// The two take turns, so that the machine's moods fall on both.
const TURNS: usize = 4;
/// A lever that came back within 40 ms would be taken to have bounced.
const APART: Duration = Duration::from_millis(50);

pub fn run() {
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most.min(16_384), most).unwrap();
    let dir = tempfile::tempdir().unwrap();
    let length = Server::start(flagfalld(), dir.path(), &[]).get("state").to_string().len();
    for (viewers, presses) in [(1, 250), (1000, 100)] {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            for (name, samples) in ["clean-lever", "bare-fan-out"].into_iter().zip(&mut samples) {
                samples.extend(measure(name, length, viewers, presses));
            }
        }
        for percent in [50, 99] {
            let [ours, bare] = samples.each_mut().map(|samples| percentile(samples, percent));
            println!(
                "{viewers} viewers, p{percent}: {ours:.2?}, bare {bare:.2?}: {:.2}×",
                ours.div_duration_f64(bare)
            );
        }
    }
}

fn measure(name: &str, length: usize, viewers: usize, presses: u32) -> Vec<Duration> {
    let (dir, first) = (tempfile::tempdir().unwrap(), now() + Duration::from_secs(3));
    let presses: Vec<_> = (0..presses).map(|press| first + APART * press).collect();
    let mut command = with_plan(part(name), &presses, dir.path());
    command.env("LENGTH", length.to_string());
    let (server, is_clock) =
        (Server::start(command, dir.path(), &["--control", "1h"]), name == "clean-lever");
    if is_clock {
        server.client(1).command("start");
    }
    let url = format!("ws://{}/api/v1/ws", server.address);
    let _never_reads = (viewers > 1).then(|| never_reading(&server, &url, is_clock));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut watching = Vec::new();
        for _ in 0..viewers.max(2) - 1 {
            watching.push(watch(server.address, &url, is_clock, presses.clone()).await);
        }
        assert!(now() < first, "the viewers took too long to connect");
        futures_util::future::join_all(watching).await.into_iter().flat_map(Result::unwrap).collect()
    })
}

/// The presses alone would fit into the kernel's buffers, so a clock's are filled first.
fn never_reading(server: &Server, url: &str, is_clock: bool) -> impl Sized + use<> {
    let stream = TcpStream::connect(server.address).unwrap();
    setsockopt(&stream, sockopt::RcvBuf, &4096).unwrap();
    let viewer = tungstenite::client(url, stream).unwrap();
    if is_clock {
        for mut client in [2, 3].map(|number| server.client(number)) {
            (0..250).for_each(|_| client.command("add white 1s"));
        }
    }
    viewer
}

async fn watch(
    address: SocketAddr,
    url: &str,
    is_greeted: bool,
    presses: Vec<Duration>,
) -> tokio::task::JoinHandle<Vec<Duration>> {
    let (stream, config) = (
        tokio::net::TcpStream::connect(address).await.unwrap(),
        WebSocketConfig::default().read_buffer_size(4096),
    );
    let (mut socket, _) =
        tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await.unwrap();
    if is_greeted {
        socket.next().await;
    }
    tokio::spawn(async move {
        let mut delays = Vec::with_capacity(presses.len());
        for press in presses {
            tokio::time::timeout(Duration::from_secs(5), socket.next()).await.unwrap().unwrap().unwrap();
            delays.push(
                now()
                    .checked_sub(press + SETTLE)
                    .expect("a message should answer each press, and no other come"),
            );
        }
        // The connection stays open until every viewer has had the last press.
        tokio::time::sleep(Duration::from_millis(200)).await;
        delays
    })
}
