//! Amounts of memory and disk whose unit is a slip, such as `512m`.

use derive_more::Display;

use super::{ID, fault};
use crate::base::finding::{Cause, Doubt, Finding};
use crate::base::json::{Json, Value};
use crate::base::object::Field;
use crate::base::text::count;
use crate::k8s::pod::Container;
use crate::k8s::quantity::Quantity;
use crate::plan::Workload;

/// No container starts in fewer bytes than this.
const LEAST_MEMORY: i64 = 256 << 10;
/// With less memory than this, it depends on the runtime. Hardly any program gets by on less disk.
const LITTLE: i64 = 4 << 20;

pub fn of_container<'a>(workload: &'a Workload, container: Container<'a>) -> impl Iterator<Item = Finding> + 'a {
    let settings = [("limits", "memory"), ("requests", "memory"), ("limits", "ephemeral-storage")].into_iter();
    settings.filter_map(move |(list, resource)| {
        let tiny = TinyAmount::of(&container.value["resources"][list][resource])?;
        let is_memory_limit = (list, resource) == ("limits", "memory");
        // A request of one byte is a known way to reserve nothing.
        (is_memory_limit || tiny.is_in_thousandths()).then(|| {
            let problem = format!("has {list}.{resource}: {tiny}");
            let topic = if resource == "memory" { "tiny-memory" } else { "tiny-storage" };
            fault(topic, workload, container, &["resources", list, resource], &problem)
                .fix(tiny.fix())
                .doubt_if(!is_memory_limit || tiny.bytes >= LEAST_MEMORY, Doubt::Survivable)
        })
    })
}

pub fn of_pod(workload: &Workload) -> impl Iterator<Item = Finding> {
    tiny_volumes(workload).chain(tiny_pod(workload))
}

fn tiny_pod(workload: &Workload) -> Option<Finding> {
    let (title, field) = (|| workload.title(), Field::of(&["resources", "limits", "memory"]));
    let tiny = TinyAmount::of(field.read(workload.spec()))?;
    let message = format!("the pods of {} have limits.memory: {tiny}", title());
    let finding = Finding::new(ID, Cause::of("tiny-memory", &[&workload.namespace, &title()]), message);
    Some(finding.doubt_if(tiny.bytes >= LEAST_MEMORY, Doubt::Survivable).fix(tiny.fix()).at(workload.place(&field)))
}

/// The kubelet evicts the pod once it has written more.
fn tiny_volumes(workload: &Workload) -> impl Iterator<Item = Finding> {
    workload.spec()["volumes"].items().iter().enumerate().filter_map(move |(index, volume)| {
        let tiny = TinyAmount::of(&volume["emptyDir"]["sizeLimit"]).filter(TinyAmount::is_in_thousandths)?;
        let (title, field) = (workload.title(), Field::of(&["volumes"]).index(index).key("emptyDir").key("sizeLimit"));
        let message = format!("volume {} of {title} has sizeLimit: {tiny}", volume["name"].text());
        let finding = Finding::new(ID, Cause::of("tiny-volume", &[&workload.namespace, &title]), message);
        Some(finding.doubt(Doubt::Survivable).fix(tiny.fix()).at(workload.place(&field)))
    })
}

/// So few bytes that the unit is likely a slip.
#[derive(Display)]
#[display("{written}, which is only {}", count(*bytes as usize, "byte"))]
struct TinyAmount {
    written: String,
    bytes: i64,
}

impl TinyAmount {
    fn of(value: &Value) -> Option<Self> {
        let amount = Quantity::of(value).filter(|it| *it > Quantity::ZERO && it.units() < LITTLE)?;
        Some(Self { written: value.as_str().map_or_else(|| value.to_string(), str::to_owned), bytes: amount.units() })
    }

    fn is_in_thousandths(&self) -> bool {
        self.written.ends_with('m')
    }

    fn fix(&self) -> String {
        let number = self.written.trim_end_matches(char::is_alphabetic);
        match &self.written[number.len()..] {
            "m" => format!("For mebibytes write {number}Mi. The suffix m means thousandths."),
            "M" | "Mi" => format!("Raise it. For gibibytes write {number}Gi."),
            _ => format!("Raise it. For mebibytes write {number}Mi."),
        }
    }
}
