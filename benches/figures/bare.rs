//! The least that a program can do with the same libraries, to compare with.

use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocketUpgrade};
use axum::serve::ListenerExt;
use bluer::gatt::local::{
    Application, Characteristic, CharacteristicNotify, CharacteristicNotifyMethod, Service,
};
use flagfall::lab::SETTLE;
use futures_util::FutureExt;
use tokio::sync::{broadcast, watch};

use crate::process::now;

fn block_on(work: impl Future<Output = ()>) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work);
}

/// A thread wakes for each edge and confirmation as the clock's does, and every viewer is sent a ready-made text as long as a state.
pub fn fan_out(presses: &[Duration]) {
    let text = Utf8Bytes::from("x".repeat(std::env::var("LENGTH").unwrap().parse().unwrap()));
    let (news, presses) = (broadcast::Sender::new(64), presses.to_vec());
    let sender = news.clone();
    std::thread::spawn(move || {
        nix::sys::prctl::set_timerslack(1).unwrap();
        for press in presses {
            for at in [press.saturating_sub(Duration::from_millis(1)), press, press + SETTLE] {
                std::thread::sleep(at.saturating_sub(now()));
            }
            sender.send(text.clone()).ok();
        }
    });
    let subscribe = async move |upgrade: WebSocketUpgrade| {
        let mut news = news.subscribe();
        upgrade.on_upgrade(async move |mut socket| {
            while let Ok(text) = news.recv().await
                && socket.send(Message::Text(text)).await.is_ok()
            {}
        })
    };
    block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("http://{}/", listener.local_addr().unwrap());
        let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
        axum::serve(listener, axum::Router::new().route("/api/v1/ws", axum::routing::get(subscribe)))
            .await
            .unwrap();
    });
}

/// Notifies twenty bytes at each closing of the rig's lever, with no debouncing.
pub fn notifier() {
    let (lever, presses) = watch::channel(0_u8);
    let lines = gpiocdev::Request::builder()
        .on_chip(std::env::var("CHIP").unwrap())
        .with_lines(&[17, 27])
        .with_edge_detection(gpiocdev::line::EdgeDetection::FallingEdge)
        .request()
        .unwrap();
    std::thread::spawn(move || {
        lines.edge_events().for_each(|_| lever.send_modify(|count| *count = count.wrapping_add(1)));
    });
    let method = CharacteristicNotifyMethod::Fun(Box::new(move |mut notifier| {
        let mut presses = presses.clone();
        presses.mark_unchanged();
        tokio::spawn(async move {
            while presses.changed().await.is_ok() && notifier.notify(vec![1; 20]).await.is_ok() {}
        });
        async {}.boxed()
    }));
    let state = Characteristic {
        uuid: "f1a60002-7c3b-4d52-9e81-5b0c2a64d8e7".parse().unwrap(),
        notify: Some(CharacteristicNotify { notify: true, method, ..Default::default() }),
        ..Default::default()
    };
    let uuid = "f1a60001-7c3b-4d52-9e81-5b0c2a64d8e7".parse().unwrap();
    let services = vec![Service { uuid, primary: true, characteristics: vec![state], ..Default::default() }];
    block_on(async {
        let adapter = bluer::Session::new().await.unwrap().default_adapter().await.unwrap();
        let _served =
            adapter.serve_gatt_application(Application { services, ..Default::default() }).await.unwrap();
        let local_name = Some("Flagfall bare".into());
        let advertisement =
            bluer::adv::Advertisement { local_name, discoverable: Some(true), ..Default::default() };
        let _advertised = adapter.advertise(advertisement).await.unwrap();
        std::future::pending::<()>().await;
    });
}
