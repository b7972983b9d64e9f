//! Error messages quote what they refuse. This takes out what may be secret.

use std::sync::LazyLock;

use regex::Regex;

const MOST_CHARACTERS: usize = 600;

static SECRETS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rules = [
        // Whole objects and patches, as JSON or as Go prints them.
        (r#"(?s)(?:\{"|&?[a-z0-9]+\.[A-Z][a-zA-Z]+\{|map\[).*(?:[}\]]|$)"#, "{…}"),
        (
            r#"((?:env\[|[dD]ata\b|args\[|command\[|annotations)[!-~]* (?:Invalid|Unsupported) value: )"(?:[^"\\]|\\.)*""#,
            "$1…",
        ),
        (r"(?s)(lifecycle hook \().*", "$1…"),
        (r"(://)[^/ @]+@", "$1…@"),
        (r#"(https?://[^ "?]*\?)[^ "]+"#, "$1…"),
        (r"((?i-u:bearer|basic) )[0-9A-Za-z._~+/=-]{12,}", "$1…"),
        (
            r#"((?i-u:password|passwd|pwd|token|secret|credentials?|(?:api|access)[_-]?key)[A-Za-z_-]*(?:=|": ?)"?)[^ ",;&]+"#,
            "$1…",
        ),
        (r#"((?i-u:password|passwd|token|api[_-]?key): "?)[^ ",;]*[0-9][^ ",;]*"#, "$1…"),
        (r"eyJ[0-9A-Za-z._-]{20,}", "…"),
    ];
    rules.into_iter().map(|(pattern, mask)| (Regex::new(pattern).expect("a fixed pattern"), mask)).collect()
});

fn redact(text: &str) -> String {
    SECRETS.iter().fold(text.to_owned(), |text, (secret, mask)| secret.replace_all(&text, *mask).into_owned())
}

/// A whole message of a status or an event. What a probe's command printed goes too.
pub fn redact_message(message: &str) -> String {
    const KUBELETS_OWN: [&str; 4] = ["dial tcp ", "Get \"", "HTTP probe failed with statuscode", "timeout: "];
    match message.split_once(" probe failed: ").or(message.split_once(" probe errored")) {
        Some((probe, output)) if !KUBELETS_OWN.iter().any(|start| output.starts_with(start)) => {
            format!("{probe} probe failed")
        }
        _ => redact(message),
    }
}

/// Redacted, and short enough for a report.
pub fn excerpt(text: &str) -> String {
    let mut text = redact(text.trim());
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_may_be_secret_are_taken_out() {
        for text in [
            "clone https://ci:hunter2@git.example.com/app failed",
            "GET https://example.com/a?sig=hunter2 failed",
            "DB_PASSWORD=hunter2 was refused",
            r#""apiKey": "hunter2""#,
            "password: hunter2",
            "Liveness probe failed: wrong login hunter2",
            "Exec lifecycle hook ([login hunter2]) failed",
            "Authorization: Bearer hunter2hunter2",
            r#"spec.containers[0].env[0].value: Invalid value: "hunter2": too long"#,
            r#"patch: {"stringData":{"a":"hunter2"}}"#,
            r#"Invalid value: core.PodTemplateSpec{Args:[]string{"hunter2"}}: field is immutable"#,
        ] {
            assert!(!redact_message(text).contains("hunter2"), "{}", redact_message(text));
        }
    }

    #[test]
    fn names_and_reasons_stay() {
        for text in [
            r#"secret "db" not found"#,
            "couldn't find key password in Secret shop/db",
            r#"ports[0].name: Invalid value: "metrics-endpoint-port": must be no more than 15 characters"#,
            "Readiness probe failed: HTTP probe failed with statuscode: 503",
            "1 node(s) had untolerated taint {dedicated: ml}",
        ] {
            assert_eq!(redact_message(text), text);
        }
    }
}
