//! What is known of the cluster. Reading a fact that has no answer yet notes the query; the driver fetches what was
//! noted and runs the reader again. So a check's needs are what it reads, and the two cannot drift apart.

mod backend;
mod discovery;
mod driver;
pub mod image;
pub mod olm;
mod query;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use once_map::OnceMap;

pub use crate::base::unknown::{Known, Reason, Unknown};
pub use crate::k8s::rbac::Identity;
use crate::k8s::schema::CustomSchemas;
pub use backend::Backend;
pub use discovery::{Discovery, Resource, ServerVersion, path_segment};
pub use driver::Driver;
pub use query::{Answer, Get, HostPath, List, Log, Query, Reply, Request};

use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::k8s::host_path::PathType;
use crate::k8s::placed::PlacedPod;

/// The pods of up to this many nodes are asked for node by node.
pub const FEW_NODES: usize = 32;

/// Where the facts come from.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub source: Source,
    pub context: Option<String>,
    pub server: Option<String>,
    /// The clock for every age: now, or when a snapshot was recorded.
    pub observed_at: Timestamp,
    /// Reviews and dry runs can be sent, and this identity is the installer's.
    pub can_send: bool,
    /// Of a snapshot or a dump, the namespaces whose pods it holds. `None` is all.
    pub recorded_namespaces: Vec<Option<String>>,
    /// A dump holds nodes, and nothing says that they are all.
    pub may_lack_nodes: bool,
    pub images: image::ImageSources,
}

impl Target {
    /// With no connection, and nothing recorded.
    pub fn of(source: Source, observed_at: Timestamp) -> Self {
        Self { source, observed_at, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    Live,
    Snapshot,
    Dump,
    BuiltIn,
    /// Logs alone.
    #[default]
    Offline,
}

/// It only grows, so what one reader has borrowed stays while another adds to it.
pub type Answers = OnceMap<Query, Box<Known<Answer>>, ahash::RandomState>;

/// Gives the answers that take no request.
pub type AtHand<'a> = &'a (dyn Fn(&Query) -> Option<Known<Answer>> + Sync);

pub struct Facts<'a> {
    pub target: &'a Target,
    /// For the custom resources that the cluster has no CRD for.
    pub custom_schemas: &'a CustomSchemas,
    answers: &'a Answers,
    at_hand: AtHand<'a>,
    unanswered: Mutex<Vec<Query>>,
}

/// The payload of the answer to a query. A back end answers each query with its own variant.
macro_rules! ask {
    ($facts:expr, $query:expr, $variant:ident) => {
        $facts.answer($query).map(|answer| match answer {
            Answer::$variant(payload) => payload,
            _ => unreachable!("a back end gave the answer to another query"),
        })
    };
}

impl<'a> Facts<'a> {
    pub fn new(
        target: &'a Target,
        custom_schemas: &'a CustomSchemas,
        answers: &'a Answers,
        at_hand: AtHand<'a>,
    ) -> Self {
        Self { target, custom_schemas, answers, at_hand, unanswered: Mutex::default() }
    }

    /// Whether this run will be repeated with more facts. Costly work, and probes, can wait until it is not.
    pub fn is_waiting(&self) -> bool {
        !self.unanswered.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub fn into_unanswered(self) -> Vec<Query> {
        self.unanswered.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Timestamp {
        self.target.observed_at
    }

    pub fn version(&self) -> Known<&'a ServerVersion> {
        ask!(self, Query::Version, Version)
    }

    /// The minor version of Kubernetes, where it is known.
    pub fn minor(&self) -> Option<u32> {
        self.version().ok()?.minor()
    }

    pub fn discovery(&self) -> Known<&'a Discovery> {
        ask!(self, Query::Discovery, Discovery).map(Arc::as_ref)
    }

    pub fn identity(&self) -> Known<&'a Identity> {
        ask!(self, Query::Identity, Identity)
    }

    /// `None` when it does not exist, or its kind is not served. A Secret comes with its keys and no values.
    pub fn get(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> Known<Option<&'a Value>> {
        self.get_at(kind.clone(), None, namespace, name)
    }

    /// The cluster's object of this one's kind, version, namespace and name.
    pub fn counterpart(&self, object: &impl Json) -> Known<Option<&'a Value>> {
        let kind = Kind::of(object);
        // In the preferred version it is the query of `get`, so that the object is fetched once.
        let preferred = self.discovery().ok().and_then(|served| served.preferred(&kind));
        let version = Some(object.version()).filter(|own| preferred.is_some_and(|it| it.version != *own));
        self.get_at(kind, version, object.namespace(), object.name())
    }

    /// Empty when the kind is not served. Every item has its `apiVersion` and `kind`.
    pub fn list(&self, kind: &Kind, namespace: Option<&str>) -> Known<&'a [Value]> {
        self.select(List::new(kind, namespace))
    }

    pub fn select(&self, list: List) -> Known<&'a [Value]> {
        ask!(self, Query::List(list), Objects).map(Vec::as_slice)
    }

    pub fn nodes(&self) -> Known<&'a [Value]> {
        self.list(&Kind::NODE, None)
    }

    pub fn pods(&self, node: Option<&str>) -> Known<&'a [PlacedPod]> {
        ask!(self, Query::Pods { node: node.map(str::to_owned) }, Pods).map(Vec::as_slice)
    }

    /// The pods that hold room on these nodes, and perhaps those of other nodes. One that is being deleted holds none.
    pub fn pods_on(&self, nodes: &BTreeSet<&str>) -> Known<Vec<&'a PlacedPod>> {
        let is_all = nodes.len() > 1 && self.nodes().is_ok_and(|all| all.len() == nodes.len());
        let lists: Vec<_> = match is_all || nodes.len() > FEW_NODES {
            true => vec![self.pods(None)],
            false => nodes.iter().map(|node| self.pods(Some(node))).collect(),
        };
        let pods = lists.into_iter().collect::<Known<Vec<_>>>()?.into_iter().flatten();
        Ok(pods.filter(|pod| pod.occupies_node() && !pod.is_terminating).collect())
    }

    pub fn schema(&self, api_version: &str) -> Known<&'a Value> {
        ask!(self, Query::Schema { api_version: api_version.to_owned() }, Schema).map(Arc::as_ref)
    }

    /// A review or a dry run. Equal requests are sent once.
    pub fn send(&self, request: Request) -> Known<&'a Reply> {
        ask!(self, Query::Send(Arc::new(request)), Reply)
    }

    /// Whether the node's kubelet would accept the path as this type.
    pub fn host_path(&self, node: &str, path: &str, wanted: PathType) -> Known<bool> {
        ask!(self, Query::HostPath(HostPath { node: node.to_owned(), path: path.to_owned(), wanted }), HostPath)
            .copied()
    }

    pub fn image(&self, lookup: image::ImageLookup) -> Known<&'a image::RegistryAnswer> {
        ask!(self, Query::Image(lookup), Image)
    }

    pub fn pull(&self, pull: image::ImagePull) -> Known<&'a image::KubeletAnswer> {
        ask!(self, Query::Pull(pull), Pull)
    }

    /// The last lines of a container's log.
    pub fn log(&self, log: Log) -> Known<&'a str> {
        ask!(self, Query::Log(log), Log).map(String::as_str)
    }

    fn get_at(
        &self,
        kind: Kind,
        version: Option<&str>,
        namespace: Option<&str>,
        name: &str,
    ) -> Known<Option<&'a Value>> {
        if name.is_empty() {
            return Ok(None);
        }
        let (version, namespace) = (version.map(str::to_owned), namespace.map(str::to_owned));
        ask!(self, Query::Get(Get { kind, version, namespace, name: name.to_owned() }), Object).map(Option::as_ref)
    }

    fn answer(&self, query: Query) -> Known<&'a Answer> {
        if let Some(answer) = self.answers.get(&query) {
            return answer.as_ref().map_err(Clone::clone);
        }
        if let Some(answer) = (self.at_hand)(&query) {
            // With no cluster there is a gap for each object, and nothing borrows from one, so it is not kept.
            let answer = answer?;
            return self.answers.insert(query, |_| Box::new(Ok(answer))).as_ref().map_err(Clone::clone);
        }
        let message = format!("too many lookups depend on each other to get to {query}");
        self.unanswered.lock().unwrap_or_else(PoisonError::into_inner).push(query);
        Err(Unknown::new(Reason::NotModelled, message, "Check a smaller part of the install."))
    }
}
