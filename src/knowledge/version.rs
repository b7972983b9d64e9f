//! Versions of products, as they appear in image tags, labels and the names of OLM bundles.

use derive_more::Display;
use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::Deserialize;

/// Reads `v1.2.3`, `1.2` and `1.2.3-ubi9` as releases. `latest`, a commit and an unstamped build are unknown.
pub fn parse(text: &str) -> Option<Version> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (numbers, suffix) = text.split_once(['-', '+', '_']).unwrap_or((text, ""));
    let numbers: Vec<u64> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let version = match numbers[..] {
        [major, minor] => Version::new(major, minor, 0),
        [major, minor, patch] => Version::new(major, minor, patch),
        _ => return None,
    };
    (!suffix.starts_with("dev") && version != Version::new(0, 0, 0)).then_some(version)
}

/// A range such as `>=22.9.2, <24.3.0`.
#[derive(Clone, Debug, Deserialize, JsonSchema, Display)]
#[serde(transparent)]
pub struct Range(#[schemars(with = "String")] VersionReq);

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        self.0.matches(version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_releases_and_nothing_else() {
        let read = |text| parse(text).map(|version| version.to_string());
        assert_eq!(read("v25.3.0-ubi9").unwrap(), "25.3.0");
        assert_eq!(read("v1.15").unwrap(), "1.15.0");
        for unknown in ["latest", "", "v1.0.0-devel", "0.0.0", "12345678", "1.2.3.4", "main-1.2"] {
            assert_eq!(read(unknown), None, "{unknown}");
        }
    }
}
