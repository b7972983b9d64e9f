mod json;
mod model;

fn main() {}
