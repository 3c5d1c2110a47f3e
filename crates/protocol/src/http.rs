//! The names of the HTTP headers that make a request safe to repeat.

/// Any text that is this request's alone. A repeat gets the first answer, and is not carried out.
pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

/// `true` on a repeat asks for the first answer if there was one, and otherwise that the request never be carried out.
pub const IDEMPOTENCY_WITHDRAW: &str = "idempotency-withdraw";
