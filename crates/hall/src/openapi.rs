//! The hall's part of the OpenAPI document.

use utoipa::OpenApi;
use utoipa::openapi::OpenApi as Document;

use crate::{arena, event, routes};

pub struct Api;

impl OpenApi for Api {
    fn openapi() -> Document {
        event::api().into_iter().chain(arena::api()).fold(routes::Api::openapi(), Document::merge_from)
    }
}
