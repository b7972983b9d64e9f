//! What a real install knows and `helm template` cannot be told. A template of ours, added to a copy of the chart and
//! rendered first, makes up for it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::files::ChartFiles;
use crate::base::json::Value;

/// The API versions that Helm may know by itself, removed ones too. No flag takes one away.
const BUILT_IN: &str = r"^([a-z]+|[a-z.]+\.k8s\.io)/v\w+$";
const HELPER: &str = r#""kube-precheck.apiVersion""#;

pub struct Prelude<'a> {
    /// `helm template` always says 1.
    pub revision: u64,
    /// With its vendor's suffix, which `helm template` cuts off before it compares.
    pub kube_version: Option<&'a str>,
    /// What `.Capabilities.APIVersions.Has` must answer.
    pub served: &'a BTreeSet<String>,
    /// Those of them that the cluster serves today.
    pub served_now: &'a BTreeSet<String>,
}

impl Prelude<'_> {
    /// Tells whether the chart was changed.
    pub fn add_to(&self, files: &mut ChartFiles) -> bool {
        let is_edited = files.edit("templates", |text| self.respell_questions(text));
        let mut text = String::new();
        if self.revision > 1 {
            text += &format!(r#"{{{{- $_ := set .Release "Revision" {} }}}}"#, self.revision);
        }
        let has_range = !files.yaml(super::CHART_FILE)["kubeVersion"].is_null();
        if let Some(version) = self.kube_version.filter(|it| has_range && it.contains('-')).map(Value::from) {
            let complaint = r#""chart requires kubeVersion: %s which is incompatible with Kubernetes %s""#;
            text += &format!(
                "{{{{- if not (semverCompare .Chart.KubeVersion {version}) }}}}\
                 {{{{ fail (printf {complaint} .Chart.KubeVersion {version}) }}}}{{{{ end }}}}"
            );
        }
        if is_edited {
            text += &self.helper();
        }
        if !text.is_empty() {
            // Helm renders the deepest path first.
            let depth = files.names().map(|name| name.matches('/').count()).max().unwrap_or_default();
            files.set(&format!("templates/{}kube-precheck.yaml", "z/".repeat(depth + 1)), text.as_str());
        }
        !text.is_empty()
    }

    /// Turns an API version into one for which Helm gives the true answer.
    fn helper(&self) -> String {
        let words = |versions: Vec<&String>| {
            versions.iter().map(|it| format!(" {}", Value::from(it.as_str()))).collect::<String>()
        };
        let coming = words(self.served.difference(self.served_now).collect());
        let built_in = words(self.served.iter().filter(|it| is_built_in(it)).collect());
        format!(
            "{{{{- define {HELPER} }}}}{{{{ if has . (list{coming}) }}}}v1\
             {{{{ else if and (regexMatch `{BUILT_IN}` .) (not (has . (list{built_in}))) }}}}unserved\
             {{{{ else }}}}{{{{ . }}}}{{{{ end }}}}{{{{ end }}}}"
        )
    }

    /// Passes each question that Helm may answer wrongly through the helper.
    fn respell_questions(&self, template: &str) -> Option<String> {
        static QUESTION: LazyLock<Regex> = LazyLock::new(|| {
            let call = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)[\w.]*";
            let with_argument = format!(r#"(APIVersions\)?\.Has\s+)("[^"]*"|[$.][\w.]*|{call})"#);
            Regex::new(&format!(r"\|\s*([$\w.]*APIVersions\.Has)\b|{with_argument}")).expect("the pattern is valid")
        });
        let edited = QUESTION.replace_all(template, |question: &Captures| {
            let Some(argument) = question.get(3).map(|it| it.as_str()) else {
                return format!("| include {HELPER} | {}", &question[1]);
            };
            let is_answered = argument.strip_prefix('"').and_then(|it| it.strip_suffix('"')).is_some_and(|version| {
                if self.served.contains(version) { self.served_now.contains(version) } else { !is_built_in(version) }
            });
            if is_answered { question[0].to_owned() } else { format!("{}(include {HELPER} {argument})", &question[2]) }
        });
        (edited != template).then(|| edited.into_owned())
    }
}

fn is_built_in(api_version: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(BUILT_IN).expect("the pattern is valid"));
    PATTERN.is_match(api_version)
}
