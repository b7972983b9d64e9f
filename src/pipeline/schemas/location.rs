//! A folder, a URL or a template of either, laid out as for kubeconform's `-schema-location`.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Result, ensure};
use regex::{Captures, Regex};
use sha2::{Digest, Sha256};

use super::references;
use crate::base::json::{Value, split_api_version};
use crate::base::text::lazy_regex;
use crate::base::{file, redact};
use crate::cluster::web;
use crate::facts::{Known, Reason, Unknown};
use crate::input::cache;
use crate::input::trust::Trust;
use crate::k8s::schema::CustomSchema;
use crate::k8s::validation::has_syntax;

/// Below a location that is no template: as in datreeio/CRDs-catalog, as kubeconform assumes, and two flat ones.
const LAYOUTS: [&str; 7] = [
    "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
    "{{.NormalizedKubernetesVersion}}-standalone-strict/{{.ResourceKind}}{{.KindSuffix}}.json",
    "{{.NormalizedKubernetesVersion}}-standalone/{{.ResourceKind}}{{.KindSuffix}}.json",
    "master-standalone-strict/{{.ResourceKind}}{{.KindSuffix}}.json",
    "master-standalone/{{.ResourceKind}}{{.KindSuffix}}.json",
    "{{.ResourceKind}}{{.KindSuffix}}.json",
    "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
];
const VARIABLES: [&str; 6] =
    ["Group", "ResourceKind", "ResourceAPIVersion", "KindSuffix", "NormalizedKubernetesVersion", "StrictSuffix"];
const CACHE_FOLDER: &str = "schemas";
const FRESH_FOR: Duration = Duration::from_secs(24 * 60 * 60);

static VARIABLE: LazyLock<Regex> = lazy_regex!(r"\{\{\s*\.?(.*?)\s*\}\}");

pub struct Location {
    templates: Vec<String>,
    trust: Trust,
    /// A server that did not answer is not asked about each further kind.
    failure: OnceLock<Unknown>,
}

impl Location {
    /// `local` turns a path as it was written into one that can be opened.
    pub fn new(text: &str, trust: Trust, local: impl Fn(&str) -> String) -> Result<Self> {
        let shown = redact::without_credentials(text);
        for variable in VARIABLE.captures_iter(text) {
            ensure!(
                VARIABLES.contains(&&variable[1]),
                "{shown}: {} is not one of .{}",
                &variable[0],
                VARIABLES.join(", .")
            );
        }
        let base = if is_url(text) { text.to_owned() } else { local(text) };
        let templates = match text {
            // kubeconform's word for the schemas of Kubernetes itself, which are built in.
            "default" => Vec::new(),
            _ if text.ends_with("json") && !Path::new(&base).is_dir() || text.contains(".json?") => vec![base],
            _ => {
                ensure!(
                    is_url(text) || text.contains("{{") || Path::new(&base).is_dir(),
                    "{shown} is no folder, URL or template of schemas"
                );
                LAYOUTS.iter().map(|layout| format!("{}/{layout}", base.trim_end_matches('/'))).collect()
            }
        };
        Ok(Self { templates, trust, failure: OnceLock::new() })
    }

    pub fn find(&self, api_version: &str, kind: &str, kubernetes: &str) -> Known<Option<CustomSchema>> {
        let ((group, version), kind) = (split_api_version(api_version), kind.to_lowercase());
        // They become part of a path, and the input chose them.
        if ![group, version, &kind].iter().all(|name| has_syntax("subdomain", name)) {
            return Ok(None);
        }
        let suffix = format!("-{}-{version}", group.split('.').next().unwrap_or_default());
        let values = [group, &kind, version, &suffix, kubernetes, "-strict"];
        let value =
            |variable: &Captures| VARIABLES.iter().zip(values).find(|it| *it.0 == &variable[1]).map_or("", |it| it.1);
        for address in self.templates.iter().map(|template| VARIABLE.replace_all(template, value)) {
            if let Some(root) = self.load(&address)? {
                let root = references::inline(&root, &address, |address| self.load(address))?;
                return Ok(Some(CustomSchema::of_json_schema(root, redact::without_credentials(&address))));
            }
        }
        Ok(None)
    }

    fn load(&self, address: &str) -> Known<Option<Value>> {
        let text = if is_url(address) { self.download(address) } else { self.read(address) }?;
        let parse = |text: String| match serde_json::from_str::<Value>(&text) {
            Ok(root) if root.is_object() => Ok(root),
            Ok(_) => Err(unreadable(address, "it is not a JSON Schema")),
            Err(error) => Err(unreadable(address, format_args!("it is not JSON: {error}"))),
        };
        text.map(parse).transpose()
    }

    fn read(&self, path: &str) -> Known<Option<String>> {
        self.trust.boundary.admit(Path::new(path))?;
        Path::new(path)
            .is_file()
            .then(|| file::read(Path::new(path)))
            .transpose()
            .map_err(|error| unreadable(path, error))
    }

    /// An empty file in the cache stands for a schema that the server does not have.
    fn download(&self, url: &str) -> Known<Option<String>> {
        if !self.trust.may_fetch {
            let message = "the config's `schemas` names a URL, which was not fetched";
            return Err(Unknown::new(Reason::NotRequested, message, "Pass --fetch-charts, or the URL with --schemas."));
        }
        let name = hex::encode(Sha256::digest(url));
        let cached = cache::root().map(|root| root.join(CACHE_FOLDER).join(&name));
        let stored = cached.and_then(|path| Some((file::read(&path).ok()?, fs::metadata(path).ok()?.modified().ok()?)));
        let text = match stored {
            Some((text, time)) if time.elapsed().is_ok_and(|age| age < FRESH_FOR) => text,
            stale => match self.ask_server(url) {
                Ok(text) => {
                    cache::keep(CACHE_FOLDER, &name, |partial| fs::write(partial, &text));
                    text
                }
                Err(unknown) => stale.ok_or(unknown)?.0,
            },
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    fn ask_server(&self, url: &str) -> Known<String> {
        self.failure.get().cloned().map_or(Ok(()), Err)?;
        get(url).map_err(|error| self.failure.get_or_init(|| unreadable(url, error)).clone())
    }
}

fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

fn get(url: &str) -> io::Result<String> {
    const LARGEST: usize = 32 << 20;
    let failed = |error: reqwest::Error| io::Error::other(error.without_url());
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let client = web::client().timeout(Duration::from_secs(30)).build().map_err(failed)?;
        let response = client.get(url).send().await.map_err(failed)?;
        if response.status() == reqwest::StatusCode::NOT_FOUND {
            return Ok(String::new());
        }
        let (mut response, mut body) = (response.error_for_status().map_err(failed)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > LARGEST {
                return Err(io::Error::other(format!("it is larger than {} MiB", LARGEST >> 20)));
            }
        }
        file::read_from(body.as_slice())
    })
}

pub fn unreadable(address: &str, why: impl std::fmt::Display) -> Unknown {
    let message = format!("the schema {} cannot be read: {why}", redact::without_credentials(address));
    Unknown::new(Reason::Unreachable, message, "Correct the location of the schemas, or run again.")
}
