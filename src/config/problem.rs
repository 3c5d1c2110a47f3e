use std::ops::Range;

use toml::Spanned;

/// What is wrong, and at which bytes of the file.
#[derive(Debug)]
pub struct Problem {
    pub span: Range<usize>,
    pub message: String,
}

impl Problem {
    pub fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { span: value.span(), message: message.into() }
    }

    pub fn describe(&self, text: &str) -> String {
        let number = text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count();
        let line: String = text.lines().nth(number).unwrap_or_default().trim().chars().take(100).collect();
        format!("line {}: {}\n    {line}", number + 1, self.message.trim())
    }
}
