use std::ops::Range;

use toml::Spanned;

/// What is wrong, and at which bytes of the file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Range<usize>,
    pub message: String,
}

impl Problem {
    pub fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { span: value.span(), message: message.into() }
    }

    pub fn line_index(&self, text: &str) -> usize {
        text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count()
    }

    /// For a file with a secret, as this goes into the log.
    pub fn describe_without_quoting(&self, text: &str) -> String {
        format!("line {}: {}", self.line_index(text) + 1, self.message.trim())
    }

    pub fn describe(&self, text: &str) -> String {
        let line = text.lines().nth(self.line_index(text)).unwrap_or_default().trim();
        format!("{}\n    {line:.100}", self.describe_without_quoting(text))
    }
}

impl From<toml::de::Error> for Problem {
    fn from(error: toml::de::Error) -> Self {
        let message = error
            .message()
            .replace("unknown field", "unknown key")
            .replace("unknown variant", "unknown value");
        Self { span: error.span().unwrap_or_default(), message }
    }
}
