//! Carries out a request with an `Idempotency-Key` once at most, and gives each repeat the first answer.

mod answers;

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use flagfall_protocol::{Code, ErrorReply};
use flagfall_serve::Shared;
use flagfall_serve::http::{
    ApiError, IdempotencyKey, LONGEST_JSON, bearer, has_token, read_body, with_reason,
};
use flagfall_tournament::LIMIT_KIB;
use ring::digest::{Context, SHA256};
use tokio::sync::Mutex;

use self::answers::{Answers, Asker, Digest, Remembered};
use crate::Hall;
use crate::store::Store;

const STORE_WITHIN: Duration = Duration::from_secs(1);

pub struct RecentRequests {
    answers: Shared<Answers>,
    /// A lock for each that is being carried out, at which its repeats wait.
    under_way: Shared<HashMap<Digest, Weak<Mutex<()>>>>,
}

impl RecentRequests {
    pub fn read(store: &Store) -> anyhow::Result<Self> {
        Ok(Self { answers: Shared::new(store.answers()?), under_way: Shared::default() })
    }

    fn lock_for(&self, request: Digest) -> Arc<Mutex<()>> {
        let mut locks = self.under_way.lock();
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = locks.get(&request).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(request, Arc::downgrade(&lock));
        lock
    }
}

pub async fn answer_once(
    State(hall): State<Arc<Hall>>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let key = if request.method().is_safe() { None } else { IdempotencyKey::of(request.headers())? };
    let Some(IdempotencyKey { key, is_withdrawn }) = key else { return Ok(next.run(request).await) };
    let (head, body) = request.into_parts();
    let by_arbiter = has_token(&head.headers, &hall.token);
    let limit =
        if by_arbiter { usize::try_from(LIMIT_KIB * 1024).unwrap_or(usize::MAX) } else { LONGEST_JSON };
    let too_long = format!("that may be {} KiB long at most", limit / 1024);
    let body = read_body(Request::new(body), limit, too_long).await?;
    let asked = Remembered {
        request: digest(&[key.as_bytes(), bearer(&head.headers).unwrap_or_default().as_bytes()]),
        content: digest(&[head.method.as_str().as_bytes(), head.uri.to_string().as_bytes(), &body]),
        asker: if by_arbiter { Asker::Arbiter } else { Asker::Stranger },
        answer: None,
    };
    let turn = hall.requests.lock_for(asked.request).lock_owned().await;
    // To the end, so that a phone that drops off the network cannot leave it done and not remembered.
    let answering = hall.tasks.clone().spawn_to_end(async move {
        let _turn = turn;
        let work = async { next.run(Request::from_parts(head, body.into())).await };
        hall.answer(asked, (!is_withdrawn).then_some(work)).await
    });
    answering.await.map_err(anyhow::Error::from)?
}

impl Hall {
    /// With no `work`, the request is being withdrawn.
    async fn answer(
        &self,
        mut asked: Remembered,
        work: Option<impl Future<Output = Response>>,
    ) -> Result<Response, ApiError> {
        let known = self.requests.answers.lock().to(&asked.request);
        if let Some(known) = known {
            return repeat(known, &asked.content);
        }
        let response = if let Some(work) = work {
            if asked.asker == Asker::Arbiter {
                self.store_briefly(asked.clone()).await;
            }
            with_reason(work.await).await
        } else {
            ApiError::Refused(Code::Withdrawn, ErrorReply::withdrawn().error).into_response()
        };
        let (head, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(anyhow::Error::from)?;
        asked.answer = Some((head.status, body.clone()));
        if asked.asker == Asker::Stranger && head.status.is_success() {
            asked.asker = Asker::Player;
        }
        self.requests.answers.lock().add(asked.clone());
        if asked.asker != Asker::Stranger {
            self.store_briefly(asked).await;
        }
        Ok(Response::from_parts(head, Body::from(body)))
    }

    /// A disk that has failed or stalled must not keep an arbiter from pausing a clock.
    async fn store_briefly(&self, remembered: Remembered) {
        let (store, tasks) = (self.store.clone(), self.tasks.clone());
        let saving = self.tasks.spawn_to_end(async move {
            let mut store = store.lock_owned().await;
            // The store reports its own failures.
            tasks.spawn_blocking(move || store.save_answer(&remembered)).await.ok();
        });
        tokio::time::timeout(STORE_WITHIN, saving).await.ok();
    }
}

fn repeat(known: Remembered, content: &Digest) -> Result<Response, ApiError> {
    if known.content != *content {
        return Err(ApiError::Refused(Code::IdInUse, "that key has been used for another request".into()));
    }
    let stopped = "the hall stopped while it was doing that, so check whether it took effect";
    let (status, body) = known.answer.ok_or_else(|| ApiError::Refused(Code::Unsure, stopped.into()))?;
    Ok((status, [(CONTENT_TYPE, "application/json")], body).into_response())
}

fn digest(parts: &[&[u8]]) -> Digest {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_le_bytes());
        context.update(part);
    }
    context.finish().as_ref().try_into().unwrap_or_default()
}
