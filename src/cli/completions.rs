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
    output::print(&script(args.shell), ColorChoice::Never)?;
    Ok(Outcome::Passed)
}

fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "kube-precheck", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[cfg(test)]
mod tests {
    use clap_complete::Generator;

    use super::*;

    #[test]
    fn the_stored_scripts_are_current() {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell] {
            crate::testing::assert_generated(
                &format!("completions/{}", shell.file_name("kube-precheck")),
                &script(shell),
            );
        }
    }
}
