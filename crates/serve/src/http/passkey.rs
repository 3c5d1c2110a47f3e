//! The six digits that a clock shows for pairing.

use super::ApiError;

/// Reads them as they are typed, with any spaces.
pub fn read_passkey(typed: &str) -> Result<u32, ApiError> {
    let digits = typed.replace(' ', "");
    let is_six_digits = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits
        .parse()
        .ok()
        .filter(|_| is_six_digits)
        .ok_or_else(|| ApiError::bad_request("a passkey is six digits"))
}
