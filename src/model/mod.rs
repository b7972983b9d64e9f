pub mod cel;
pub mod host_path;
pub mod pattern;
