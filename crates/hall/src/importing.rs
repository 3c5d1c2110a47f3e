//! What the routes that take a user's file have alike.

use axum::Json;
use axum::extract::Request;
use flagfall_serve::http::{ApiError, read_file};
use flagfall_serve::text_file::Text;
use flagfall_tournament::{Import, LIMIT_KIB};
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use crate::Hall;
use crate::running::routes::Logged;

#[derive(Serialize, ToSchema)]
pub struct Imported {
    #[serde(flatten)]
    logged: Logged,
    /// Absent if there was no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    import: Option<Import>,
}

impl Imported {
    pub fn of(Json(logged): Json<Logged>, import: Option<Import>) -> Json<Self> {
        Json(Self { logged, import })
    }
}

impl Hall {
    /// Files are read one at a time, as a small computer has no memory for more.
    pub(crate) async fn read_upload<T>(
        &self,
        request: Request,
        read: impl FnOnce(&str) -> Result<(T, Import), String>,
    ) -> Result<(T, Import), ApiError> {
        let _turn = self.uploads.lock().await;
        let Text { text, encoding } = read_file(request, LIMIT_KIB).await?;
        let (read, import) = block_in_place(|| read(&text)).map_err(ApiError::bad_request)?;
        Ok((read, import.in_encoding(encoding)))
    }
}
