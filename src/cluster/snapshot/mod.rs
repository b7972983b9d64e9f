//! Our own snapshot file: gzip around one JSON document. `docs/snapshots.md` says what it holds.

pub mod record;
pub mod scrub;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::store::Store;
pub use scrub::Scrubber;

use crate::checks::CheckId;
use crate::facts::{
    Discovery, Get, HostPath, Identity, List, Log, Query, Reason, ServerVersion, Source, Target, Unknown,
};
use crate::finding::Finding;
use crate::input::allowance::Allowance;
use crate::json::Value;
use crate::model::placed::PlacedPod;
use crate::progress;

const FORMAT: &str = "kube-precheck-snapshot";
/// Raise it with a migration in [`read`]: every older snapshot must still open.
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;
const OLD_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    format: String,
    version: u32,
    tool_version: String,
    recorded_at: Timestamp,
    context: Option<String>,
    server: Option<String>,
    /// The one that a run without `-n` takes.
    namespace: String,
    server_version: Option<ServerVersion>,
    identity: Option<Identity>,
    discovery: Arc<Discovery>,
    complete_lists: Vec<List>,
    absent: Vec<Get>,
    objects: Vec<Value>,
    pods: Option<Vec<PlacedPod>>,
    host_paths: Vec<(HostPath, bool)>,
    logs: Vec<(Log, String)>,
    schemas: BTreeMap<String, Arc<Value>>,
}

impl Snapshot {
    /// A reader never sees half a file, and a failure leaves an earlier snapshot as it was.
    pub fn write(&self, path: &Path) -> Result<()> {
        progress::show(format_args!("writing {}", path.display()));
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = tempfile::NamedTempFile::new_in(folder)?;
        let mut writer = BufWriter::new(GzEncoder::new(file, Compression::default()));
        serde_json::to_writer(&mut writer, self)?;
        writer.flush()?;
        let file = writer.into_inner().map_err(|error| error.into_error())?.finish()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    fn into_store(self) -> Store {
        let (context, server) = (self.context, self.server);
        let target = Target { context, server, ..Target::of(Source::Snapshot, self.recorded_at) };
        let mut store = Store::new(target, if self.host_paths.is_empty() { gap_without_probe } else { gap });
        self.objects.into_iter().for_each(|object| store.insert(object));
        store.version = self.server_version;
        store.identity = self.identity;
        store.discovery = Some(self.discovery);
        store.complete = self.complete_lists;
        store.absent = self.absent.into_iter().collect();
        store.pods = self.pods;
        store.host_paths = self.host_paths.into_iter().collect();
        store.logs = self.logs.into_iter().collect();
        store.schemas = self.schemas;
        store
    }
}

/// Whether the file begins as ours do. A support dump does not.
pub fn is_snapshot(path: &Path) -> bool {
    let mut start = Vec::new();
    // A file that is cut off still shows how it begins.
    let _ = File::open(path).and_then(|file| GzDecoder::new(file).take(100).read_to_end(&mut start));
    String::from_utf8_lossy(&start).contains(&format!("\"{FORMAT}\""))
}

/// The recorded cluster, and its default namespace.
pub fn read(path: &Path) -> Result<(Store, String)> {
    progress::show(format_args!("reading {}", path.display()));
    let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let snapshot = decode(&file).with_context(|| format!("cannot use the snapshot {}", path.display()))?;
    let namespace = snapshot.namespace.clone();
    Ok((snapshot.into_store(), namespace))
}

fn decode(compressed: &[u8]) -> Result<Snapshot> {
    // Measured first, so that one past the limit takes no memory.
    let size = match io::copy(&mut Allowance::of(MAX_BYTES).meter(GzDecoder::new(compressed)), &mut io::sink()) {
        Err(error) if error.kind() == ErrorKind::FileTooLarge => bail!(error),
        size => size.context("it is cut off or damaged; copy or record it again")?,
    };
    let mut json = Vec::with_capacity(size as usize);
    GzDecoder::new(compressed).read_to_end(&mut json)?;
    match serde_json::from_slice::<Snapshot>(&json) {
        Ok(snapshot) if snapshot.version == VERSION => Ok(snapshot),
        parsed => match serde_json::from_slice::<Header>(&json) {
            Ok(Header { version }) if version > VERSION => {
                bail!("it has format version {version}, and this kube-precheck reads up to {VERSION}; upgrade it")
            }
            _ => bail!(
                "it is not a valid snapshot: {}",
                parsed.err().map_or("no such version".into(), |it| it.to_string())
            ),
        },
    }
}

/// A warning once the cluster may well have moved on.
pub fn staleness(target: &Target, now: Timestamp) -> Option<Finding> {
    let age = now.duration_since(target.observed_at);
    (target.source == Source::Snapshot && age > OLD_AFTER).then(|| {
        Finding::warning(CheckId::Input, "old-snapshot", format!("the snapshot is {} days old", age.as_hours() / 24))
            .fix("Record a new one with `kube-precheck snapshot`.")
    })
}

fn gap(query: &Query) -> Unknown {
    let fix = match query {
        Query::HostPath(_) => "Record it with `kube-precheck snapshot FILE --for PATH --probe-hosts`.",
        Query::Log(_) => "Record it with `kube-precheck snapshot FILE -A --include-logs`.",
        _ => "Record it with `kube-precheck snapshot FILE --for PATH`, as a user who may read them.",
    };
    Unknown::new(Reason::NotRecorded, format!("the snapshot does not hold {query}"), fix)
}

fn gap_without_probe(query: &Query) -> Unknown {
    let reason = if matches!(query, Query::HostPath(_)) { Reason::NotRequested } else { Reason::NotRecorded };
    Unknown { reason, ..gap(query) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(version: u32) -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        Snapshot { format: FORMAT.into(), version, ..Snapshot::default() }.write(file.path()).unwrap();
        assert!(is_snapshot(file.path()));
        std::fs::read(file.path()).unwrap()
    }

    fn refusal(bytes: &[u8]) -> String {
        format!("{:#}", decode(bytes).err().unwrap())
    }

    #[test]
    fn a_cut_off_or_newer_file_is_named_as_such() {
        let whole = saved(VERSION);
        assert!(decode(whole.as_slice()).is_ok());
        assert!(refusal(&whole[..whole.len() - 20]).contains("cut off"));
        assert!(refusal(&saved(VERSION + 1)).contains("upgrade"));
    }

    #[test]
    fn a_snapshot_is_old_after_a_week() {
        let target = Snapshot::default().into_store().target;
        let after = |days: i64| staleness(&target, target.observed_at + SignedDuration::from_hours(days * 24));
        assert!(after(7).is_none());
        assert_eq!(after(8).unwrap().message, "the snapshot is 8 days old");
    }
}
