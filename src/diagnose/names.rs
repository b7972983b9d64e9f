//! The many ways in which logs spell the same object.

const KINDS: &str = "Pod Deployment ReplicaSet StatefulSet DaemonSet Job CronJob ReplicationController Service Ingress \
    ConfigMap Secret ServiceAccount Namespace Node Event Lease Endpoints EndpointSlice PersistentVolume \
    PersistentVolumeClaim StorageClass CSIDriver Role RoleBinding ClusterRole ClusterRoleBinding NetworkPolicy \
    IngressClass PriorityClass RuntimeClass ResourceQuota LimitRange PodDisruptionBudget HorizontalPodAutoscaler \
    CustomResourceDefinition APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration \
    ClusterServiceVersion Subscription InstallPlan HelmRelease Kustomization Application";

/// The letters of the names that Kubernetes generates.
const GENERATED: &str = "bcdfghjklmnpqrstvwxz2456789";

/// `ClusterRole` for `clusterrole` or `clusterroles.rbac.authorization.k8s.io`.
pub fn well_known_kind(word: &str) -> Option<&'static str> {
    let resource = word.split('.').next()?;
    KINDS.split_whitespace().find(|kind| is_named(kind, resource))
}

/// Whether a word is this kind in any case, or its plural.
pub fn is_named(kind: &str, word: &str) -> bool {
    let (kind, word) = (kind.to_lowercase(), word.to_lowercase());
    let ending = word.strip_prefix(&kind);
    matches!(ending, Some("" | "s" | "es")) || kind.strip_suffix('y').is_some_and(|stem| word == format!("{stem}ies"))
}

/// The workload's name within that of its ReplicaSet or pod.
pub fn workload_of(name: &str) -> &str {
    fn without(name: &str, is_suffix: impl Fn(&str) -> bool) -> &str {
        name.rsplit_once('-').filter(|(_, suffix)| is_suffix(suffix)).map_or(name, |(stem, _)| stem)
    }
    let is_generated = |suffix: &str| suffix.chars().all(|letter| GENERATED.contains(letter));
    let is_ordinal = |suffix: &str| suffix.len() < 3 && suffix.chars().all(|letter| letter.is_ascii_digit());
    let name = without(name, |suffix| is_ordinal(suffix) || suffix.len() == 5 && is_generated(suffix));
    without(name, |suffix| (6..=10).contains(&suffix.len()) && is_generated(suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_suffixes_are_not_part_of_the_workloads_name() {
        for name in ["web-api", "web-api-79b8bdb75c-7kstc", "web-api-5b767d98", "web-api-5b767d98-", "web-api-0"] {
            assert_eq!(workload_of(name), "web-api");
        }
        assert_eq!(workload_of("web-admin"), "web-admin");
    }

    #[test]
    fn resources_give_their_kind() {
        assert_eq!(well_known_kind("networkpolicies.networking.k8s.io"), Some("NetworkPolicy"));
        assert_eq!(well_known_kind("ingresses"), Some("Ingress"));
        assert_eq!(well_known_kind("widgets"), None);
    }
}
