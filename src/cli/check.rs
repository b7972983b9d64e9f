//! `kube-precheck check`

use anyhow::{Result, ensure};

use super::Outcome;
use super::output::OutputArgs;
use super::target::{ClusterArgs, Opened, StoredArgs};
use crate::cluster::snapshot;
use crate::facts::Source;
use crate::input::{self, Destination, InputArgs};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) input: InputArgs,
    #[command(flatten)]
    pub(super) cluster: ClusterArgs,
    #[command(flatten)]
    stored: StoredArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let request = args.input.clone().into_request(args.cluster.namespace.clone())?;
    ensure!(!request.inputs.is_empty(), "name what to check: files, a folder, a chart, or - for standard input");
    let Opened { mut driver, namespace } = args.cluster.open(&args.stored)?;
    let helm_connection = (driver.target.source == Source::Live).then(|| args.cluster.helm_flags());
    let loaded = input::load(&request, Destination { driver: &mut driver, namespace, helm_connection })?;
    let plans = driver.plan(&loaded.installs);
    let mut findings = driver.check(&plans);
    findings.extend(loaded.problems);
    findings.found.extend(snapshot::staleness(&driver.target, jiff::Timestamp::now()));
    args.output.finish(&Report::new(&mut driver, loaded.installs, findings))
}
