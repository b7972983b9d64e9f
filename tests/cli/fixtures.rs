//! Small repositories for the tests of input, folders, the config and GitOps.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::harness::{Folder, Run, Server, Tool, http_response, precheck};

/// Removed in Kubernetes 1.25. Its `apiVersion` is on its second line.
pub const REMOVED: &str =
    "kind: PodDisruptionBudget\napiVersion: policy/v1beta1\nmetadata: {name: old, namespace: default}\nspec: {}\n";
pub const VALID: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: default}\n";
pub const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one, namespace: default}\n";
pub const WIDGET_CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}
";
/// A template whose API version is the value `api`.
pub const BUDGET_TEMPLATE: &str = "\
kind: PodDisruptionBudget
apiVersion: {{ .Values.api | default \"policy/v1\" }}
metadata: {name: budget}
spec: {}
";

/// `check` in the folder, against a bare cluster, with no tool on `PATH`.
pub fn check(folder: &Folder, args: &[&str]) -> Run {
    precheck(&["check", "--kube-version", "1.34"]).args(args).dir(folder.root())
}

pub fn check_with_tools(folder: &Folder, args: &[&str]) -> Run {
    check(folder, args).tool(Tool::Helm4).tool(Tool::Kustomize)
}

/// `file:line` of each object of a finding.
pub fn places(finding: &Value) -> Vec<String> {
    let objects = finding["objects"].as_array().unwrap().iter();
    objects.map(|object| format!("{}:{}", object["file"].as_str().unwrap_or("?"), object["line"])).collect()
}

/// The id of each install, with `!` before one that was not checked.
pub fn installs(report: &Value) -> Vec<String> {
    let describe =
        |it: &Value| format!("{}{}", if it["checked"] == true { "" } else { "!" }, it["id"].as_str().unwrap());
    report["installs"].as_array().unwrap().iter().map(describe).collect()
}

/// A Helm repository on loopback.
pub struct ChartRepository {
    server: Server,
    downloads: Arc<AtomicUsize>,
}

impl ChartRepository {
    /// Serves version 1.0.0 of a chart for each name and template.
    pub fn serving(charts: &[(&str, &str)]) -> Self {
        let folder = Folder::new();
        for (name, template) in charts {
            Tool::Helm4.run(&["package", &folder.chart(name, template), "--destination", folder.root()]).succeeds();
        }
        Tool::Helm4.run(&["repo", "index", folder.root()]).succeeds();
        let downloads = Arc::new(AtomicUsize::new(0));
        let counter = downloads.clone();
        let server = Server::start(move |request, mut stream| {
            counter.fetch_add(usize::from(request.uri.ends_with(".tgz")), Ordering::SeqCst);
            let file = std::fs::read(folder.path(&request.uri));
            stream.write_all(&file.map_or_else(|_| http_response(404, "", b""), |body| http_response(200, "", &body)))
        });
        Self { server, downloads }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn downloads(&self) -> usize {
        self.downloads.load(Ordering::SeqCst)
    }
}
