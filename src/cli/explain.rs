//! `kube-precheck explain`

use anyhow::{Result, bail};
use clap::ColorChoice;
use comfy_table::{ContentArrangement, Table, presets};

use super::{Outcome, output};
use crate::checks::CHECKS;

#[derive(clap::Args)]
pub struct Args {
    /// A check or a rule; without one, all are listed
    #[arg(value_name = "CHECK|RULE")]
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let text = match &args.name {
        None => {
            listing("CHECK", "WHAT IT ENSURES", CHECKS.iter().map(|check| [check.id.to_string(), check.summary.into()]))
        }
        Some(name) => match CHECKS.iter().find(|check| check.id.to_string() == *name) {
            Some(check) => format!("# {name}\n\n{}.\n\n{}", check.summary, check.manual),
            None => bail!("there is no check or rule named {name}; `kube-precheck explain` lists them"),
        },
    };
    output::print(&text, ColorChoice::Auto)?;
    Ok(Outcome::Passed)
}

fn listing(name: &str, description: &str, rows: impl Iterator<Item = [String; 2]>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(output::width() as u16);
    table.set_header([name, description]).add_rows(rows).trim_fmt() + "\n"
}
