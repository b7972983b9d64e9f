//! Helm's complaint about a chart, as a finding.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::files::ChartFiles;
use super::{CHART_FILE, KeptValues, Render, Values, lookup, path_in_chart};
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Place};
use crate::base::json::Value;
use crate::base::redact::Secrets;
use crate::base::text::{lazy_regex, shell_word};
use crate::base::{file, yaml};
use crate::facts::Reason;
use crate::input::recipe::{Failure, input_fault};
use crate::input::tool;
use crate::installer::Install;

const NEW_DEFAULTS: &str = "Pass --reset-then-reuse-values in place of --reuse-values, which leaves out the defaults that are new in this chart.";

/// A template, and perhaps a line in it.
static POSITION: LazyLock<Regex> = lazy_regex!(r"([\w.-]+/(?:[\w./-]+/)?templates/[\w./-]+)(?::(\d+))?");

/// Whether a template itself gave up, and not the cluster behind a `lookup`.
pub fn is_from_template(complaint: &str) -> bool {
    POSITION.is_match(complaint) && !complaint.contains("error calling lookup")
}

impl Render<'_> {
    pub(super) fn explain(
        &self,
        install: &Install,
        complaint: &str,
        files: &ChartFiles,
        missed_lookups: bool,
    ) -> Failure {
        let (path, error) = (&install.path, tool::error_of(complaint));
        if let Some((wanted, version)) = kube_version_mismatch(&error) {
            let message = format!("the chart {path} needs Kubernetes {wanted}, and the cluster runs {version}");
            // Helm's own comparison passed, and that of our template did not.
            let fix = match POSITION.is_match(&error) {
                true => {
                    "Helm takes the vendor's suffix for a pre-release. End each bound of `kubeVersion` in -0, as in >=1.25.0-0."
                }
                false => "Choose a version of the chart whose `kubeVersion` takes this cluster, or change the cluster.",
            };
            let finding = Finding::new(CheckId::ApiVersion, Cause::of("kube-version", &[path]), message).fix(fix);
            let line =
                files.text(CHART_FILE).and_then(|text| text.lines().position(|line| line.starts_with("kubeVersion")));
            return finding.at(self.place(CHART_FILE, line.map(|line| line + 1))).into();
        }
        let position = POSITION.captures(&error);
        let template = position.as_ref().and_then(|position| position.get(1)).map(|template| template.as_str());
        let mut secrets = given_values(&self.recipe.values);
        let in_chart = self.recipe.values.in_chart.iter().map(String::as_str).chain(["values.yaml"]);
        in_chart.for_each(|name| secrets.add_credentials(&files.yaml(name)));
        let message = format!("the chart {path} does not render: {}", secrets.redact(&error));
        if !install.placeholders.is_empty() {
            return Failure::lack(
                Reason::NotModelled,
                message,
                "Give the variables in its values a value in the repository.",
            );
        }

        let source = template.and_then(|template| files.text(path_in_chart(template))).unwrap_or_default();
        let (doubt, fix) = self.judge(&error, &source, missed_lookups && may_follow_from_lookup(&error, files), path);
        let line = position.as_ref().and_then(|position| position.get(2)?.as_str().parse().ok());
        let place = Place { template: template.map(str::to_owned), ..self.place(template.unwrap_or(CHART_FILE), line) };
        input_fault(path, "render", message).doubt(doubt).fix(fix).at(place).into()
    }

    /// It is only a doubt if the real install may know what this rendering did not.
    fn judge(&self, error: &str, template: &str, needs_lookup: bool, path: &str) -> (Option<Doubt>, String) {
        let rejects_values = error.contains("execution error") || error.contains("specifications of the schema");
        let is_declared = self.recipe.declared_at.is_some();
        let may_gain_apis = self.tools.capabilities.is_partial || is_declared;
        if error.contains("missing in charts/") {
            (None, format!("Run `helm dependency build {}`.", shell_word(path)))
        } else if error.contains("parse error") {
            (None, "Correct the template.".to_owned())
        } else if self.recipe.is_upgrade
            && self.recipe.values.kept == KeptValues::All
            && (error.contains("nil pointer") || !needs_lookup && !rejects_values)
        {
            (None, NEW_DEFAULTS.to_owned())
        } else if needs_lookup {
            (Some(Doubt::PartialView), format!("It may need what `lookup` finds. {}", self.how_to_look_up()))
        } else if rejects_values && may_gain_apis && template.contains("APIVersions") {
            (
                Some(Doubt::PartialView),
                "It may need an API that is not known here: pass its CRDs with --crds.".to_owned(),
            )
        } else if rejects_values && !self.is_named && !is_declared {
            (Some(Doubt::PartialView), "List the chart with its values under `installs` in .precheck.yaml.".to_owned())
        } else {
            (None, "Give the chart the values that it needs, or correct the template.".to_owned())
        }
    }

    pub(super) fn place(&self, template: &str, line: Option<usize>) -> Place {
        match &self.recipe.declared_at {
            Some(origin) => Place::in_file(origin.file.as_deref().unwrap_or_default(), origin.line),
            None => Place::in_file(&self.file_of(template), line),
        }
    }
}

/// Helm names the line that failed, and those that included it.
fn may_follow_from_lookup(error: &str, files: &ChartFiles) -> bool {
    let templates: Vec<_> = files.texts_in("templates").collect();
    let callers = lookup::Callers::among(&templates);
    POSITION.captures_iter(error).any(|position| {
        let line = position.get(2).and_then(|line| line.as_str().parse().ok());
        match (files.text(path_in_chart(&position[1])), line) {
            (Some(template), Some(line)) => callers.decide(&template, line),
            // A subchart under an alias has another path in the message.
            (None, Some(line)) => templates.iter().any(|template| callers.decide(template, line)),
            (_, None) => false,
        }
    })
}

fn kube_version_mismatch(error: &str) -> Option<(&str, &str)> {
    error.split_once("chart requires kubeVersion: ")?.1.split_once(" which is incompatible with Kubernetes ")
}

/// Helm quotes the values that it rejects, and they may be passwords.
fn given_values(values: &Values) -> Secrets {
    // A pipe would give nothing a second time, or never end.
    let read = |path: &str| Path::new(path).is_file().then(|| file::read(Path::new(path)).ok())?;
    let mut given = Secrets::default();
    for text in values.files.iter().filter_map(|path| read(path)).chain(values.piped.clone()) {
        let documents = yaml::parse_all(&text).into_iter().filter_map(|(_, parsed)| parsed.ok());
        documents.for_each(|(document, _)| given.add_all(&document));
    }
    for (flag, assignments) in values.settings.iter().filter_map(|flag| flag.split_once('=')) {
        for assignment in std::iter::once(assignments).chain(assignments.split(',')) {
            let (key, value) = assignment.split_once('=').unwrap_or(("", assignment));
            let content = if flag == "--set-file" { read(value) } else { None };
            let value = content.as_deref().unwrap_or(value);
            let value: Value = serde_json::from_str(value).unwrap_or_else(|_| value.into());
            given.add_all(&Value::from_iter([(key, value)]));
        }
    }
    given
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn given_values_are_hidden_and_paths_are_not() {
        let values = Values {
            piped: Some("db: {name: shop, password: 'two words'}".into()),
            settings: vec!["--set=a=1,token=hunter22".into(), r#"--set-json=b={"c":"in-json"}"#.into()],
            ..Values::default()
        };
        let error = "shop/templates/a.yaml: 'hunter22', \"two words\", in-json at https://me:pw@example.com";
        assert_eq!(
            given_values(&values).redact(error),
            "shop/templates/a.yaml: '[hidden]', \"[hidden]\", [hidden] at https://…@example.com"
        );
    }
}
