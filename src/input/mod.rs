//! Turns paths into installs.

pub mod file;
pub mod yaml;
