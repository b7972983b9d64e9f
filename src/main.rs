mod input;
mod json;
mod model;

fn main() {}
