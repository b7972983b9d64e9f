//! `kube-precheck check`

use std::sync::Arc;

use anyhow::Result;

use super::Outcome;
use super::output::OutputArgs;
use super::target::{ClusterArgs, Opened, StoredArgs};
use crate::install::Install;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cluster: ClusterArgs,
    #[command(flatten)]
    stored: StoredArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let Opened { mut driver, namespace } = args.cluster.open(&args.stored)?;
    let installs = vec![Arc::new(Install::new("-", &namespace, Vec::new()))];
    let plans = driver.plan(&installs);
    let findings = driver.check(&plans);
    args.output.finish(&Report::new(&mut driver, installs, findings))
}
