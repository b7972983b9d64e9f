//! A fact that could not be had. It is neither fine nor missing.

use serde::{Deserialize, Serialize};

pub type Known<T> = Result<T, Unknown>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub reason: Reason,
    pub message: String,
    /// The way to get the fact.
    pub fix: String,
}

impl Unknown {
    pub fn new(reason: Reason, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { reason, message: message.into(), fix: fix.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Forbidden,
    Unreachable,
    NotRecorded,
    NotModelled,
    /// The user chose not to ask, so the run still counts as complete.
    NotRequested,
}

impl Reason {
    /// It was asked for, and no answer came.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Forbidden | Self::Unreachable)
    }
}
