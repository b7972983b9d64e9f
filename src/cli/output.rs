//! The flags that say where a report goes, and what makes it fail.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstream::adapter::strip_str;
use anyhow::{Context, Result, anyhow, ensure};
use clap::{ColorChoice, ValueEnum};

use super::Outcome;
use crate::base::progress;
use crate::report::{FailOn, Gate, Report, github, gitlab, json, junit, markdown, sarif, table};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Result")]
pub struct OutputArgs {
    /// The format, and a file in place of stdout; repeatable [formats: table, json, sarif, junit, github, gitlab, markdown]
    #[arg(short, long = "output", value_name = "FORMAT[=FILE]", value_parser = parse_output)]
    outputs: Vec<Output>,
    /// What else makes the exit code 1
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    /// When to use colour; auto follows the terminal and NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Clone)]
struct Output {
    format: Format,
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    // A Helm command line may ask for YAML, which JSON is.
    #[value(alias = "yaml")]
    Json,
    Sarif,
    Junit,
    Github,
    #[value(alias = "codequality")]
    Gitlab,
    Markdown,
}

impl OutputArgs {
    /// Writes the report in each format. With only files named, the table still goes to stdout.
    pub fn finish(&self, report: &Report, configured: &[FailOn]) -> Result<Outcome> {
        let fails_on = |what| if self.fail_on.is_empty() { configured } else { &self.fail_on }.contains(&what);
        let gate = Gate { warnings: fails_on(FailOn::Warning), unchecked: fails_on(FailOn::Unchecked) };
        let table = Output { format: Format::Table, file: None };
        let default = self.outputs.iter().all(|output| output.file.is_some()).then_some(&table);
        for output in self.outputs.iter().chain(default) {
            let text = output.format.render(report, gate);
            match &output.file {
                Some(file) => std::fs::write(file, strip_str(&text).to_string())
                    .with_context(|| format!("cannot write {}", file.display()))?,
                None => print(&text, self.color)?,
            }
        }
        Ok(if gate.passes(report) { Outcome::Passed } else { Outcome::Failed })
    }
}

impl Format {
    fn render(self, report: &Report, gate: Gate) -> String {
        match self {
            Self::Table => table::render(report, gate, width()),
            Self::Json => json::render(report),
            Self::Sarif => sarif::render(report),
            Self::Junit => junit::render(report, gate),
            Self::Github => github::render(report),
            Self::Gitlab => gitlab::render(report),
            Self::Markdown => markdown::render(report, gate),
        }
    }
}

/// `COLUMNS`, else the terminal's width, else what a CI log shows well.
pub fn width() -> usize {
    let terminal = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .or_else(terminal)
        .unwrap_or(100)
        .clamp(40, 160)
}

/// A reader that closes the pipe has seen enough; that is no failure.
pub fn print(text: &str, color: ColorChoice) -> Result<()> {
    progress::hide();
    let color = match color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    };
    let mut stdout = anstream::AutoStream::new(std::io::stdout().lock(), color);
    // The stream would strip the codes too, but with a write for each line.
    let written = match stdout.current_choice() {
        anstream::ColorChoice::Never => std::io::stdout().write_all(strip_str(text).to_string().as_bytes()),
        _ => stdout.write_all(text.as_bytes()),
    };
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to stdout"),
        _ => Ok(()),
    }
}

fn parse_output(text: &str) -> Result<Output> {
    let (name, file) = text.split_once('=').map_or((text, None), |(name, file)| (name, Some(file)));
    ensure!(file != Some(""), "name a file after `=`");
    let format = Format::from_str(name, true).map_err(|_| {
        let known = Format::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        anyhow!("the formats are {}", crate::base::text::list(known.map(|format| format.get_name().to_owned())))
    })?;
    Ok(Output { format, file: file.filter(|file| *file != "-").map(PathBuf::from) })
}
