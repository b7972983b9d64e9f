mod checks;
mod cluster;
mod facts;
mod finding;
mod input;
mod install;
mod json;
mod model;
mod object;
mod plan;
mod run;
#[cfg(test)]
mod testing;
mod text;

fn main() {}
