mod json;

fn main() {}
