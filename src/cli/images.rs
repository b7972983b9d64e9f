//! `kube-precheck images`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ColorChoice, ValueEnum};

use super::habits::KubectlArgs;
use super::target::{ClusterArgs, StoredArgs};
use super::{Outcome, output};
use crate::base::progress;
use crate::cluster::built_in;
use crate::input::InputArgs;
use crate::pipeline::config::Config;
use crate::pipeline::{ClusterChoice, Clusters, Pipeline};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    kubectl: KubectlArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    #[command(flatten)]
    stored: StoredArgs,
    /// One image a line, or JSON that also names each image's users
    #[arg(short, long, value_name = "FORMAT", default_value = "lines", help_heading = "Result")]
    output: Format,
    /// The config file [default: the nearest .precheck.yaml]
    #[arg(long, value_name = "FILE", help_heading = "Result")]
    config: Option<PathBuf>,
    /// A folder of product rules, besides the built-in ones; repeatable
    #[arg(long, value_name = "DIR", help_heading = "Result")]
    rules: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Lines,
    Json,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let asks = args.cluster.check_images || args.cluster.probe_images;
    ensure!(!asks, "`images` only lists them; --check-images and --probe-images go with `check`");
    let request = args.kubectl.added_to(&args.input)?.into_request(args.cluster.namespace.clone())?;
    let config = Config::find(args.config.as_deref(), &request.inputs, &args.input.chart)?;
    let default = match args.stored.choice() {
        ClusterChoice::Live if !args.cluster.leads_to_a_server() => ClusterChoice::Bare(built_in::newest_version()),
        choice => choice,
    };
    let clusters = Clusters { open: &|choice| args.cluster.open(choice), default, is_named: true, is_for_all: false };
    let list = Pipeline::new(config, &args.rules)?.images(request, &clusters)?;
    let text = match args.output {
        Format::Lines => list.lines(),
        Format::Json => list.json(),
    };
    output::print(&text, ColorChoice::Never)?;
    list.notes.iter().for_each(|note| progress::note(format_args!("note: {note}")));
    list.gaps.iter().for_each(|gap| progress::note(format_args!("the list is not whole: {gap}")));
    Ok(if list.gaps.is_empty() { Outcome::Passed } else { Outcome::Failed })
}
