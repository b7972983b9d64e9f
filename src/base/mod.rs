//! What every layer needs: values, objects, YAML, text, redaction, and the types of a finding.

pub mod allowance;
pub mod file;
pub mod finding;
pub mod graph;
pub mod group;
pub mod interrupt;
pub mod json;
pub mod object;
pub mod panics;
pub mod progress;
pub mod redact;
pub mod scratch;
pub mod table;
pub mod text;
pub mod unknown;
pub mod yaml;
