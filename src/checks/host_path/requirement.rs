//! What each workload asks of its nodes' files.

use std::cell::LazyCell;
use std::ops::Deref;

use super::ID;
use super::creators::{self, Creators};
use crate::base::finding::{Findings, Place};
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Known, Reason, Unknown};
use crate::k8s::host_path::{Demand, HostVolume, PathType, host_volumes, is_within, parent};
use crate::k8s::volume::node_affinity;
use crate::knowledge::distribution;
use crate::knowledge::format::Need;
use crate::plan::claims::backing::Volumes;
use crate::plan::products::application::{Application, Citation, applications};
use crate::plan::workloads::Controller;
use crate::plan::{Plan, Workload};

pub struct Requirer<'a> {
    pub title: String,
    /// Where its pods can land.
    pub nodes: Vec<&'a Value>,
    pub needs_every_node: bool,
    pub citation: Option<Citation>,
    pub requirements: Vec<Requirement<'a>>,
    /// What the kubelet creates for it where it is missing.
    pub created: Vec<(HostVolume<'a>, Place)>,
}

pub struct Requirement<'a> {
    test: Test<'a>,
    pub place: Place,
    /// Another workload that may create the path.
    pub creator: Option<String>,
}

#[derive(Clone, Copy)]
enum Test<'a> {
    Is(&'a str, PathType),
    /// `FileOrCreate` creates no folder.
    HasParent(&'a str),
    /// A runtime makes a directory of any missing path that a pod mounts with no type, and `FileOrCreate` refuses one.
    IsNoDirectory(&'a str),
    /// `DirectoryOrCreate` takes a directory or nothing.
    IsDirectoryOrAbsent(&'a str),
    IsDirectoryOrDevice(&'a str),
    /// A file that the product looks for by itself.
    AnyFile(&'a [String]),
}

impl Requirement<'_> {
    pub fn path(&self) -> &str {
        match self.test {
            Test::Is(path, _)
            | Test::HasParent(path)
            | Test::IsNoDirectory(path)
            | Test::IsDirectoryOrAbsent(path)
            | Test::IsDirectoryOrDevice(path) => path,
            Test::AnyFile(paths) => paths.first().map_or("", String::as_str),
        }
    }

    /// Whether a node with nothing at the path meets it.
    pub fn allows_absence(&self) -> bool {
        matches!(self.test, Test::IsDirectoryOrAbsent(_))
    }

    pub fn fault(&self) -> String {
        match self.test {
            Test::Is(path, wanted) => format!("{path} is not a {}", wanted.noun()),
            Test::HasParent(path) => format!("{}, the parent of {path}, is not a directory", parent(path)),
            Test::IsNoDirectory(path) => format!("{path} is a directory and not a file"),
            Test::IsDirectoryOrAbsent(path) => format!("{path} exists and is not a directory"),
            Test::IsDirectoryOrDevice(path) => format!("{path} is neither a directory nor a block device"),
            Test::AnyFile(paths) => {
                let elsewhere = if paths.len() > 1 { ", here and in its other usual places," } else { "" };
                format!("{} is missing{elsewhere}", self.path())
            }
        }
    }

    pub fn is_met(&self, node: &Value, facts: &Facts) -> Known<bool> {
        let is = |path, wanted| facts.host_path(node.name(), path, wanted);
        match self.test {
            _ if node["status"]["nodeInfo"]["operatingSystem"] == "windows" => {
                Err(by_hand("Windows nodes are not probed"))
            }
            Test::Is(path, wanted) => is(path, wanted),
            Test::HasParent(path) => is(parent(path), PathType::Directory),
            Test::IsNoDirectory(path) => is(path, PathType::Directory).map(|is_directory| !is_directory),
            Test::IsDirectoryOrAbsent(path) => {
                let devices =
                    [PathType::CharDevice, PathType::BlockDevice].into_iter().filter(|_| is_within(path, "/dev"));
                let others = [PathType::File, PathType::Socket].into_iter().chain(devices);
                any(others.map(|other| is(path, other)).collect()).map(|is_other| !is_other)
            }
            Test::IsDirectoryOrDevice(path) => {
                any(vec![is(path, PathType::Directory), is(path, PathType::BlockDevice)])
            }
            Test::AnyFile(_) if distribution::system(node).is_some_and(|system| system.kubelet_is_confined) => {
                Err(by_hand("the kubelet of these nodes does not see the host's files"))
            }
            Test::AnyFile(paths) => any(paths.iter().map(|path| is(path, PathType::File)).collect()),
        }
    }
}

/// Takes all the answers, so that they are asked for in one round.
fn any(answers: Vec<Known<bool>>) -> Known<bool> {
    if answers.contains(&Ok(true)) { Ok(true) } else { answers.into_iter().find(Result::is_err).unwrap_or(Ok(false)) }
}

fn by_hand(message: &str) -> Unknown {
    Unknown::new(Reason::NotModelled, message, "Look for the path on the nodes themselves.")
}

pub fn gather<'a>(plan: &'a Plan, facts: &'a Facts<'a>, findings: &mut Findings) -> Vec<Requirer<'a>> {
    let creators = LazyCell::new(|| Creators::of_plan(plan));
    let persistent = Volumes::of(plan, facts);
    let mut requirers = Vec::new();
    for workload in plan.workloads.iter().filter(|workload| !workload.never_starts()) {
        let requirer = of_volumes(workload, persistent.as_ref(), &creators, plan, facts);
        requirers.extend(findings.known_at(ID, requirer, || Place::of(&workload.object)).flatten());
    }
    let needs_file = |need: &Need| matches!(need, Need::HostFile(_));
    for application in applications(plan, facts, |rule| rule.needs.iter().any(needs_file)) {
        requirers.extend(findings.known_at(ID, of_rule(&application, &creators), || application.place()).flatten());
    }
    requirers
}

fn of_volumes<'a>(
    workload: &'a Workload,
    persistent: Option<&Volumes<'a>>,
    creators: &impl Deref<Target = Creators<'a>>,
    plan: &'a Plan,
    facts: &'a Facts<'a>,
) -> Known<Option<Requirer<'a>>> {
    let own = host_volumes(workload.spec()).into_iter().map(|it| (workload.place(&it.field()), it, None));
    let claimed = persistent.into_iter().flat_map(|it| it.behind(workload)).filter_map(|backing| {
        let ([volume], None) = (&backing.volumes[..], backing.class) else { return None };
        Some((backing.place, HostVolume::of_persistent(volume)?, node_affinity(volume)))
    });
    let mut volumes = Vec::from_iter(own.chain(claimed));
    volumes.retain(|(_, volume, _)| volume.demand != Demand::Nothing);
    if volumes.is_empty() {
        return Ok(None);
    }
    let mut requirer = Requirer::of(workload, plan, facts)?;
    for (place, volume, affinity) in volumes {
        requirer.nodes.retain(|node| affinity.as_ref().is_none_or(|it| it.matches(node)));
        let mut require = |test, must_exist: Option<&str>| {
            if must_exist.is_none_or(|path| !creators::kubelet_creates(workload, path)) {
                let creator = must_exist.and_then(|path| creators.other_than(workload.spec(), path));
                requirer.requirements.push(Requirement { test, place: place.clone(), creator });
            }
        };
        match volume.demand {
            Demand::Exists(wanted) => require(Test::Is(volume.path, wanted), Some(volume.path)),
            Demand::DirectoryOrDevice => require(Test::IsDirectoryOrDevice(volume.path), Some(volume.path)),
            Demand::FileOrCreate => {
                require(Test::HasParent(volume.path), Some(parent(volume.path)));
                require(Test::IsNoDirectory(volume.path), None);
                requirer.created.push((volume, place));
            }
            Demand::DirectoryOrCreate => {
                require(Test::IsDirectoryOrAbsent(volume.path), None);
                requirer.created.push((volume, place));
            }
            Demand::Nothing => {}
        }
    }
    Ok(Some(requirer))
}

fn of_rule<'a>(application: &Application<'a>, creators: &Creators) -> Known<Option<Requirer<'a>>> {
    let (plan, facts) = (application.scope.plan, application.scope.facts);
    let step = application.scope.subject.planned.step;
    let workload = plan.workloads.iter().find(|workload| Some(workload.step) == step && workload.implied.is_none());
    let (Some(workload), true) = (workload, application.holds()?) else { return Ok(None) };
    let requirements = application.rule.needs.iter().filter_map(|need| {
        let Need::HostFile(paths) = need else { return None };
        let creator = paths.iter().find_map(|path| creators.other_than(workload.spec(), path));
        Some(Requirement { test: Test::AnyFile(paths), place: application.place(), creator })
    });
    let citation = Some(application.citation()?);
    Ok(Some(Requirer { citation, requirements: requirements.collect(), ..Requirer::of(workload, plan, facts)? }))
}

impl<'a> Requirer<'a> {
    fn of(workload: &'a Workload, plan: &'a Plan, facts: &'a Facts<'a>) -> Known<Self> {
        let is_daemon_set = workload.controller == Controller::DaemonSet;
        let nodes = facts.nodes();
        // Without its class's selector, nodes that the pod avoids would count.
        workload.runtime_class(plan, facts)?;
        let node_filter = workload.node_filter(plan, facts);
        let implied = workload.implied.as_ref();
        Ok(Self {
            title: match implied {
                Some(implied) => format!("{}, which {} creates,", workload.title(), implied.citation.product),
                None => workload.title(),
            },
            nodes: nodes?.iter().filter(|node| !distribution::is_virtual(node) && node_filter.allows(node)).collect(),
            needs_every_node: is_daemon_set && implied.is_none_or(|implied| !implied.nodes_are_guessed),
            citation: implied.map(|implied| implied.citation.clone()),
            requirements: Vec::new(),
            created: Vec::new(),
        })
    }
}
