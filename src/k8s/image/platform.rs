//! An operating system and a CPU architecture, matched as containerd matches them.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::base::json::{Json, Value};

const OS_LABEL: &str = "kubernetes.io/os";
const ARCHITECTURE_LABEL: &str = "kubernetes.io/arch";

/// A node does not report its variant, such as `v8`, so variants are not compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[display("{os}/{architecture}")]
pub struct Platform {
    pub os: String,
    pub architecture: String,
}

impl Platform {
    pub fn new(os: &str, architecture: &str) -> Self {
        let architecture = match architecture.to_lowercase().as_str() {
            "x86_64" | "x86-64" => "amd64".to_owned(),
            "aarch64" => "arm64".to_owned(),
            "i386" => "386".to_owned(),
            "armhf" | "armel" => "arm".to_owned(),
            other => other.to_owned(),
        };
        Self { os: if os.is_empty() { "linux".to_owned() } else { os.to_lowercase() }, architecture }
    }

    /// Of an entry of an index, or of an image's config.
    pub fn stated_in(fields: &Value) -> Option<Self> {
        Some(Self::new(fields["os"].text(), fields["architecture"].non_empty()?))
    }

    /// Of a node's labels or a pod's `nodeSelector`.
    pub fn labelled(labels: &Value) -> Option<Self> {
        Some(Self::new(labels[OS_LABEL].text(), labels[ARCHITECTURE_LABEL].non_empty()?))
    }

    pub fn of_node(node: &Value) -> Option<Self> {
        let info = &node["status"]["nodeInfo"];
        let reported = || Some(Self::new(info["operatingSystem"].text(), info["architecture"].non_empty()?));
        Self::labelled(node.labels()).or_else(reported)
    }

    /// A 64-bit machine also runs the images of its 32-bit forerunner.
    pub fn runs(&self, image: &Self) -> bool {
        let pair = (self.architecture.as_str(), image.architecture.as_str());
        self.os == image.os && (pair.0 == pair.1 || matches!(pair, ("amd64", "386") | ("arm64", "arm")))
    }
}
