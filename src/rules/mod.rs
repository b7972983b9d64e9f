//! Loads and matches the data in `rules/`. For products: `recognize` finds them in a plan, `application` picks the
//! rules that apply, `scope` evaluates their expressions, and `planning` adds what they provide and imply.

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
pub mod scope;
#[cfg(test)]
mod tests;
mod validate;
pub mod version;
mod view;
