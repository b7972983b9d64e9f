//! `kubectl precheck`. kubectl finds a plugin, and its completion, by the name of a link to this binary.

use anyhow::Result;
use clap::{Arg, ColorChoice, Command, CommandFactory};

use crate::cli::{Cli, Outcome, output};

pub const PROGRAM: &str = "kubectl-precheck";
pub const COMPLETER: &str = "kubectl_complete-precheck";

/// Cobra's directives: whether the shell adds file names of its own.
const WITH_FILES: &str = ":0";
const WITHOUT_FILES: &str = ":4";

/// Prints the candidates for the last of the words, which may be empty.
pub fn complete(words: &[String]) -> Result<Outcome> {
    output::print(&(completion(words).join("\n") + "\n"), ColorChoice::Never)?;
    Ok(Outcome::Passed)
}

fn completion(words: &[String]) -> Vec<String> {
    let mut root = Cli::command();
    root.build();
    let (partial, before) = words.split_last().map_or(("", words), |(last, before)| (last.as_str(), before));
    let command = before.first().and_then(|name| root.find_subcommand(name)).unwrap_or(&root);

    let candidates = match before.last().and_then(|word| awaiting_value(command, word)) {
        Some(flag) => values(flag),
        None if partial.starts_with('-') => {
            command.get_arguments().filter_map(Arg::get_long).map(|long| format!("--{long}")).collect()
        }
        None => {
            let subcommands = command.get_subcommands().map(|it| it.get_name().to_owned());
            subcommands.chain(command.get_positionals().flat_map(values)).collect()
        }
    };
    let directive = if candidates.is_empty() { WITH_FILES } else { WITHOUT_FILES };
    candidates.into_iter().filter(|it| it.starts_with(partial)).chain([directive.to_owned()]).collect()
}

fn awaiting_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let is_named = |flag: &&Arg| {
        flag.get_long().is_some_and(|long| word == format!("--{long}"))
            || flag.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    command.get_arguments().find(is_named).filter(|it| it.get_action().takes_values() && !it.is_require_equals_set())
}

fn values(argument: &Arg) -> Vec<String> {
    argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(line: &str) -> String {
        completion(&line.split(' ').map(str::to_owned).collect::<Vec<_>>()).join(" ")
    }

    #[test]
    fn completes_commands_flags_and_values() {
        assert_eq!(after("ch"), "check :4");
        assert_eq!(after("check app.yaml --kube"), "--kubeconfig --kube-version :4");
        assert_eq!(after("check --installer h"), "helm helm3 helm4 :4");
        assert_eq!(after("completions z"), "zsh :4");
    }

    #[test]
    fn leaves_paths_to_the_shell() {
        for line in ["check ", "check -f ", "check --server-side ", "check --no-hooks dep"] {
            assert_eq!(after(line), WITH_FILES, "{line}");
        }
    }
}
