//! The write guard: which requests cannot change a cluster.

use http::{Method, Uri};

const REVIEWS: [&str; 4] = [
    "/apis/authentication.k8s.io/v1/selfsubjectreviews",
    "/apis/authentication.k8s.io/v1beta1/selfsubjectreviews",
    "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
];

pub fn allows(method: &Method, uri: &Uri, read_only: bool) -> bool {
    let is_review = *method == Method::POST && REVIEWS.contains(&uri.path());
    let is_dry_run = [Method::POST, Method::PUT, Method::PATCH].contains(method)
        && uri.query().unwrap_or_default().split('&').any(|parameter| parameter == "dryRun=All");
    *method == Method::GET || !read_only && (is_review || is_dry_run)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(request: &str, read_only: bool) -> bool {
        let (method, uri) = request.split_once(' ').unwrap();
        allows(&method.parse().unwrap(), &uri.parse().unwrap(), read_only)
    }

    #[test]
    fn reviews_and_dry_runs_pass_unless_read_only() {
        for request in [&format!("POST {}", REVIEWS[0]), "PATCH /api/v1/nodes/a?fieldManager=helm&dryRun=All"] {
            assert!(passes(request, false), "{request}");
            assert!(!passes(request, true), "{request}");
        }
        assert!(passes("GET /api/v1/nodes", true));
    }

    #[test]
    fn writes_are_refused_however_they_are_dressed() {
        for request in [
            "POST /api/v1/namespaces",
            "POST /api/v1/namespaces?fieldManager=dryRun=All",
            "POST /apis/example.com/v1/selfsubjectreviews",
            "DELETE /api/v1/namespaces/a?dryRun=All",
        ] {
            assert!(!passes(request, false), "{request}");
        }
    }
}
