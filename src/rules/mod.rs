//! Loads and matches the data in `rules/`. For products: `recognize` finds them in a plan, `application` picks the
//! rules that apply, `scope` evaluates their expressions, and `planning` adds what they provide and imply.

pub mod accelerators;
pub mod apis;
pub mod application;
mod bundle;
pub mod catalog;
pub mod distribution;
mod expression;
pub mod format;
mod image;
pub mod manual;
pub mod planning;
mod recognize;
pub mod scheduling;
pub mod scope;
pub mod signs;
#[cfg(test)]
mod tests;
mod validate;
pub mod version;
mod view;
