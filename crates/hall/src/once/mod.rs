//! Carries out a request with an `Idempotency-Key` once at most, and gives each repeat the first answer.

mod answers;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use flagfall_protocol::{Code, ErrorReply};
use flagfall_serve::Shared;
use flagfall_serve::http::{ApiError, IdempotencyKey, LONGEST_JSON, bearer, has_token, read_body};
use flagfall_tournament::LIMIT_KIB;
use ring::digest::{Context, SHA256};
use tokio::sync::Mutex;

pub use self::answers::TABLE;
use self::answers::{Answer, Digest, Known, RequestId};
use crate::Hall;
use crate::store::Store;

/// A lock for each request that is being carried out, at which its repeats wait.
#[derive(Default)]
pub struct UnderWay(Shared<HashMap<Digest, Weak<Mutex<()>>>>);

impl UnderWay {
    fn lock_for(&self, request: Digest) -> Arc<Mutex<()>> {
        let mut locks = self.0.lock();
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
    let id = RequestId {
        request: digest(&[key.as_bytes(), bearer(&head.headers).unwrap_or_default().as_bytes()]),
        content: digest(&[head.method.as_str().as_bytes(), head.uri.to_string().as_bytes(), &body]),
        by_arbiter,
    };
    let turn = hall.under_way.lock_for(id.request).lock_owned().await;
    // To the end, so that a phone that drops off the network cannot leave it done and not remembered.
    let answering = hall.tasks.clone().spawn_to_end(async move {
        let _turn = turn;
        let work = async { next.run(Request::from_parts(head, body.into())).await };
        hall.answer(id, (!is_withdrawn).then_some(work)).await
    });
    answering.await.map_err(anyhow::Error::from)?
}

impl Hall {
    /// With no `work`, the request is being withdrawn.
    async fn answer(
        &self,
        id: RequestId,
        work: Option<impl Future<Output = Response>>,
    ) -> Result<Response, ApiError> {
        let unsure =
            |error| ApiError::Refused(Code::Unsure, format!("{error}, so check whether that took effect"));
        match self.with_store(move |store| store.known(&id)).await.map_err(unsure)? {
            Some(Known::Answered(answer)) => return Ok(repeat(answer)),
            Some(Known::Begun) => {
                let why = "the hall stopped while it was doing that, so check whether it took effect";
                return Err(ApiError::Refused(Code::Unsure, why.into()));
            }
            Some(Known::AsAnotherRequest) => {
                return Err(ApiError::Refused(
                    Code::IdInUse,
                    "that key has been used for another request".into(),
                ));
            }
            None => {}
        }
        let is_withdrawn = work.is_none();
        // A stranger's refused request must cost no write. What a player may do is harmless a second time.
        if id.by_arbiter && !is_withdrawn {
            self.with_store(move |store| store.remember(&id, None)).await?;
        }
        let response = match work {
            Some(work) => work.await,
            None => ApiError::Refused(Code::Withdrawn, ErrorReply::withdrawn().error).into_response(),
        };
        if !(id.by_arbiter || is_withdrawn || response.status().is_success()) {
            return Ok(response);
        }
        let (head, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(anyhow::Error::from)?;
        let answer = (head.status, body.clone());
        match self.with_store(move |store| store.remember(&id, Some(&answer))).await {
            Err(error) if is_withdrawn => return Err(unsure(error)),
            // It has been done, and must not be reported as failed.
            Err(error) => tracing::error!("an answer could not be stored: {error}"),
            Ok(()) => {}
        }
        Ok(Response::from_parts(head, Body::from(body)))
    }

    async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, ApiError> {
        let mut store = self.store.clone().lock_owned().await;
        Ok(self.tasks.spawn_blocking(move || work(&mut store)).await.map_err(anyhow::Error::from)??)
    }
}

fn repeat((status, body): Answer) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}

fn digest(parts: &[&[u8]]) -> Digest {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_le_bytes());
        context.update(part);
    }
    context.finish().as_ref().try_into().unwrap_or_default()
}
