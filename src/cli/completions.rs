//! `kube-precheck completions`

use anyhow::Result;
use clap::{ColorChoice, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "kube-precheck", &mut script);
    output::print(&String::from_utf8(script)?, ColorChoice::Never)?;
    Ok(Outcome::Passed)
}
