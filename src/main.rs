//! Tells whether an install will succeed on a Kubernetes cluster, before anything is installed.

mod checks;
mod cli;
mod cluster;
mod diagnose;
mod dry_run;
mod facts;
mod finding;
mod input;
mod install;
mod json;
mod model;
mod object;
mod plan;
mod report;
mod rules;
mod run;
#[cfg(test)]
mod testing;
mod text;

use std::process::ExitCode;

use crate::cli::Outcome;

fn main() -> ExitCode {
    match cli::run() {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            anstream::eprintln!("error: {}", text::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}
