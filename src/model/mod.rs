pub mod cel;
pub mod pattern;
