//! The table in `rules/accelerators.yaml`, which also describes the fields.

pub mod stack;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use serde::Deserialize;

use self::stack::Stack;
use super::signs::{any_matches, has_any_label};
use crate::base::finding::Cause;
use crate::base::json::Value;
use crate::base::table::table;

static TABLE: LazyLock<Table> = table!("rules/accelerators");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    vendors: Vec<Vendor>,
    conditions: Conditions,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Vendor {
    pub name: String,
    pub is_network: bool,
    pub resources: Vec<String>,
    not_devices: Vec<String>,
    hardware: Vec<String>,
    pub unadvertised: Vec<String>,
    pub dra_drivers: Vec<String>,
    pub product: Vec<String>,
    pub driver: Vec<String>,
    pub count: Vec<String>,
    pub states: Vec<State>,
    pub fault_taints: Vec<String>,
    pub single_share: Vec<String>,
    pub plugin: String,
    pub naming: String,
    pub stack: Stack,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct State {
    pub label: String,
    pub what: String,
    pub failed: Vec<String>,
    pub busy: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Conditions {
    bad_when_true: Vec<String>,
    bad_when_false: Vec<String>,
}

impl Vendor {
    pub fn owns(&self, resource: &str) -> bool {
        any_matches(&self.resources, resource) && !any_matches(&self.not_devices, resource)
    }

    pub fn has_hardware_in(&self, node: &Value) -> bool {
        has_any_label(node, &self.hardware) || self.system_of(node).is_some_and(|system| system.has_plugin)
    }

    /// Pods that cannot get these devices, and the faults of their nodes, are one finding.
    pub fn cause(&self) -> Cause {
        Cause::Accelerator(self.name.clone())
    }
}

pub fn vendors() -> &'static [Vendor] {
    &TABLE.vendors
}

pub fn vendor_named(name: &str) -> Option<&'static Vendor> {
    vendors().iter().find(|vendor| vendor.name == name)
}

pub fn vendor_of(resource: &str) -> Option<&'static Vendor> {
    vendors().iter().find(|vendor| vendor.owns(resource))
}

pub fn vendor_of_driver(driver: &str) -> Option<&'static Vendor> {
    vendors().iter().find(|vendor| any_matches(&vendor.dra_drivers, driver))
}

pub fn is_bad_condition(name: &str, status: &str) -> bool {
    match status {
        "True" => any_matches(&TABLE.conditions.bad_when_true, name),
        "False" => any_matches(&TABLE.conditions.bad_when_false, name),
        _ => false,
    }
}
