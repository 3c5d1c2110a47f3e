//! QR codes that let players' phones in, and the keys that the phones then hold.

use std::fmt::Write;
use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode};
use flagfall_serve::http::{ApiError, Token, bearer};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::Competition;
use qrcode::QrCode;
use ring::hmac;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use utoipa::{IntoParams, ToSchema};

use super::Hall;

#[derive(Serialize, ToSchema)]
pub struct Card {
    /// The board that it is for. An Arena's card has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub board: Option<u32>,
    url: String,
    /// The rows of its QR code, with 1 for dark and 0 for light.
    rows: Vec<String>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct PhoneKey {
    /// It speaks for that player, as a bearer token.
    pub key: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Base {
    /// The hall's address as phones reach it.
    base: String,
    /// By default, the open one.
    pub id: Option<u32>,
}

impl PhoneKey {
    /// A phone that makes its own key can ask again with it, even if it never got the answer.
    pub fn offered_or_new(offered: Option<String>) -> Result<Self, ApiError> {
        let is_sound =
            |key: &String| (32..=64).contains(&key.len()) && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        match offered {
            Some(key) if is_sound(&key) => Ok(Self { key }),
            Some(_) => Err(ApiError::bad_request("a key is from 32 to 64 random hexadecimal digits")),
            None => Ok(Self { key: Token::generate()?.as_str().to_owned() }),
        }
    }
}

impl Base {
    /// The URL of `page`, and the rows of its QR code.
    pub fn card(&self, page: &str) -> Result<Card, ApiError> {
        let url = format!("{}/{page}", self.base.trim_end_matches('/'));
        let code = Some(&url).filter(|_| self.base.len() <= 200).and_then(|url| QrCode::new(url).ok());
        let code = code.ok_or_else(|| ApiError::bad_request("that address is too long for a card"))?;
        let row =
            |row: &[qrcode::Color]| row.iter().map(|module| module.select('1', '0')).collect::<String>();
        Ok(Card { board: None, url, rows: code.to_colors().chunks(code.width()).map(row).collect() })
    }
}

impl Hall {
    /// It follows from the hall's token, so it lasts as long as that does.
    pub(super) fn code_for(&self, what: &str) -> String {
        let tag =
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.token.as_str().as_bytes()), what.as_bytes());
        tag.as_ref().iter().take(8).fold(format!("{what}-"), |mut code, byte| {
            write!(code, "{byte:02x}").ok();
            code
        })
    }

    /// Where a phone is signed in, and as whom. With no id, that is in the open one or in any that is not finished.
    pub(super) fn signed_in<T: Competition>(
        &self,
        id: Option<u32>,
        player_of: impl Fn(&T) -> Result<u32, ApiError>,
    ) -> Result<(u32, Arc<T>, u32), ApiError> {
        let (all, (first_id, first)) = (self.running.all(), self.running.get::<T>(id)?);
        let others =
            T::all(&all).iter().rev().filter(|(_, other)| id.is_none() && !other.is_finished(wall_ms()));
        player_of(&first).map(|player| (first_id, first, player)).or_else(|stranger| {
            let mut found =
                others.filter_map(|(&id, other)| Some((id, other.clone(), player_of(other).ok()?)));
            found.next().ok_or(stranger)
        })
    }

    pub(super) fn check_code(&self, what: &str, offered: &str) -> Result<(), ApiError> {
        let is_right = bool::from(self.code_for(what).as_bytes().ct_eq(offered.as_bytes()));
        is_right.then_some(()).ok_or_else(|| not_allowed("that code is out of date, or another hall's"))
    }
}

fn not_allowed(why: &str) -> ApiError {
    ApiError::Invalid(StatusCode::UNAUTHORIZED, why.to_owned())
}

/// The number of the player whose key the request carries.
pub fn holder<'a>(
    headers: &HeaderMap,
    mut keys: impl Iterator<Item = (u32, Option<&'a String>)>,
) -> Result<u32, ApiError> {
    let offered = bearer(headers).unwrap_or_default();
    let is_theirs = |key: &String| key.as_bytes().ct_eq(offered.as_bytes()).into();
    let found = keys.find(|(_, key)| key.is_some_and(is_theirs));
    found.map(|(number, _)| number).ok_or_else(|| not_allowed("this phone is not signed in: scan the code"))
}
