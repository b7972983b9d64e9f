//! Turns paths into installs, whose objects know their file and the line of each field.

mod candidate;
mod chart;
pub mod file;
mod folder;
mod gitops;
mod kustomize;
mod loader;
mod manifest;
pub mod paths;
mod recipe;
mod request;
mod tool;
mod unresolved;
pub mod yaml;

pub use chart::{KeptValues, Values};
pub use loader::{Destination, Loaded, load, unchecked};
pub use request::{ChartArgs, Input, InputArgs, InstallerArgs, InstallerName, Request};
pub use unresolved::excuse;
