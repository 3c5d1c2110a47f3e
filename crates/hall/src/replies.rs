//! The replies that several routes have in common.

use axum::Json;
use flagfall_serve::http::ApiError;
use serde::Serialize;
use utoipa::ToSchema;

pub type Reply<T> = Result<Json<T>, ApiError>;

/// It has been done.
#[derive(Serialize, ToSchema)]
pub struct Done {}
