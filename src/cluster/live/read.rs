//! Gets and paged lists.

use std::panic::resume_unwind;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::task::spawn_blocking;

use super::http::{Failure, Http, JSON};
use super::redact::drop_secret_values;
use crate::facts::{Get, List, Log, Resource, path_segment};
use crate::json::Value;
use crate::model::placed::PlacedPod;
use crate::progress;

const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const PAGE_SIZE: usize = 500;
/// Some 20 MB. On pages of 500 the server spends a quarter more.
const PODS_IN_A_PAGE: usize = 2000;
const LOG_LINES: usize = 200;
const LOG_BYTES: usize = 256 * 1024;

#[derive(Deserialize)]
struct Page<T> {
    metadata: PageMetadata,
    items: Option<Vec<T>>,
}

#[derive(Deserialize)]
struct PageMetadata {
    #[serde(default, rename = "continue")]
    next: String,
}

pub async fn get(http: &Http, resource: &Resource, get: &Get) -> Result<Option<Value>, Failure> {
    match http.get_json(&resource.path(get.namespace.as_deref(), Some(&get.name))).await {
        Ok(mut object) => {
            drop_secret_values(&mut object);
            Ok(Some(object))
        }
        // The server answers 400 to a name that no object can have.
        Err(Failure::Status { code: 400 | 404, .. }) => Ok(None),
        Err(failure) => Err(failure),
    }
}

pub async fn list(http: &Http, resource: &Resource, list: &List) -> Result<Vec<Value>, Failure> {
    let selectors = [("labelSelector", &list.labels), ("fieldSelector", &list.fields)];
    let selectors: Vec<(&str, String)> = selectors
        .into_iter()
        .filter(|(_, terms)| !terms.is_empty())
        .map(|(name, terms)| (name, selector(terms)))
        .collect();
    let accept = if list.metadata_only { METADATA_ONLY } else { JSON };
    let path = resource.path(list.namespace.as_deref(), None);
    pages(http, &path, &selectors, accept, PAGE_SIZE, |mut item: Value| {
        (item["apiVersion"], item["kind"]) = (resource.api_version().into(), resource.kind.as_str().into());
        drop_secret_values(&mut item);
        // Both are large, and no check reads them from a list.
        for (parent, key) in [("metadata", "managedFields"), ("status", "images")] {
            item.get_mut(parent).and_then(Value::as_object_mut).map(|parent| parent.remove(key));
        }
        item
    })
    .await
}

pub async fn pods(http: &Http, node: Option<&str>) -> Result<Vec<PlacedPod>, Failure> {
    let on_node = node.map(|node| format!(",{}", selector(&[("spec.nodeName".into(), node.into())])));
    let fields = format!("status.phase!=Succeeded,status.phase!=Failed{}", on_node.unwrap_or_default());
    pages(http, "/api/v1/pods", &[("fieldSelector", fields)], JSON, PODS_IN_A_PAGE, std::convert::identity).await
}

pub async fn log(http: &Http, log: &Log) -> Result<String, Failure> {
    let path = format!("/api/v1/namespaces/{}/pods/{}/log", path_segment(&log.namespace), path_segment(&log.pod));
    let parameters = [
        ("container", log.container.clone()),
        ("previous", log.previous.to_string()),
        ("tailLines", LOG_LINES.to_string()),
        ("limitBytes", LOG_BYTES.to_string()),
    ];
    Ok(String::from_utf8_lossy(&http.get(&path, &parameters, "*/*").await?.body).into_owned())
}

async fn pages<T: DeserializeOwned + Send + 'static, Kept>(
    http: &Http,
    path: &str,
    selectors: &[(&str, String)],
    accept: &str,
    size: usize,
    keep: impl Fn(T) -> Kept,
) -> Result<Vec<Kept>, Failure> {
    let (mut kept, mut next, mut has_restarted) = (Vec::new(), None, false);
    // Each page is parsed while the server makes the next.
    let mut parsing = None;
    loop {
        let paging = [("limit", size.to_string())].into_iter().chain(next.take().map(|token| ("continue", token)));
        let parameters: Vec<(&str, String)> = selectors.iter().cloned().chain(paging).collect();
        let response = match http.get(path, &parameters, accept).await {
            // The token has expired, so the pages so far belong to a state that is gone.
            Err(Failure::Status { code: 410, .. }) if !has_restarted => {
                (kept, parsing, has_restarted) = (Vec::new(), None, true);
                continue;
            }
            response => response?,
        };
        let token = response.parse::<Page<IgnoredAny>>()?.metadata.next;
        let earlier = parsing.replace(spawn_blocking(move || response.parse::<Page<T>>()));
        for page in earlier.into_iter().chain(parsing.take_if(|_| token.is_empty())) {
            let page = page.await.unwrap_or_else(|error| resume_unwind(error.into_panic()))?;
            kept.extend(page.items.into_iter().flatten().map(&keep));
        }
        if token.is_empty() {
            return Ok(kept);
        }
        progress::show(format_args!("reading {path}: {} so far", kept.len()));
        next = Some(token);
    }
}

/// A value's own `,` or `=` is escaped, so it cannot add a term.
fn selector(terms: &[(String, String)]) -> String {
    let escape = |value: &str| value.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
    terms.iter().map(|(key, value)| format!("{key}={}", escape(value))).collect::<Vec<_>>().join(",")
}
