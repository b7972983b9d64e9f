//! Helm 4 lets `lookup` read the cluster only in a mode that also resolves every kind, and prints nothing if one is not
//! served yet. A file that is no YAML stops it between the two, and under `--debug` it then prints all that it rendered.

use std::io;

use super::crds::SOURCE;
use super::template::Template;
use super::{HelmConnection, write_copy};
use crate::input::tool;
use crate::installer::Install;

const STOPPER: &str = "templates/kube-precheck-stop.yaml";

impl Template<'_> {
    /// `None` if Helm did not get as far as that file.
    pub(super) fn run_unresolved(&self, install: &Install, connection: &HelmConnection) -> io::Result<Option<String>> {
        let values = &self.render.recipe.values;
        if values.has_post_renderer() {
            return Ok(None);
        }
        let (mut files, piped) = (self.files.clone(), values.piped.as_deref().unwrap_or_default());
        files.set(STOPPER, ": [");
        let copy = write_copy(&files)?;
        let mut helm = self.command(install, copy.path(), Some(connection));
        let output = tool::run_whole(None, helm.env("HELM_DEBUG", "true"), piped)?.output;
        let start = format!("---\n{SOURCE}");
        let (stoppers, mut rendered): (Vec<_>, Vec<_>) =
            output.split(&start).skip(1).partition(|file| file.lines().next().is_some_and(|it| it.ends_with(STOPPER)));
        if stoppers.is_empty() {
            return Ok(None);
        }
        rendered.sort_unstable();

        // That output lacks `crds/`.
        files.edit("templates", |_| Some(String::new()));
        let copy = write_copy(&files)?;
        let crds = tool::run(&mut self.command(install, copy.path(), None), piped)?;
        Ok(crds.ok().map(|crds| rendered.iter().fold(crds, |all, file| all + "\n" + &start + file)))
    }
}
