//! The same binary as a plugin of kubectl and of Helm.

pub mod helm;
pub mod kubectl;
