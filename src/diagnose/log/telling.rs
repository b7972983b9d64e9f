//! The lines that matter in a log, whether or not a signature knows them.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::{self, Statement};
use crate::base::redact::excerpt;
use crate::base::text::lazy_regex;

pub const MOST_LINES: usize = 3;
/// How far from its end a program says why it stopped, not counting the frames of a stack trace.
const LAST_LINES: usize = 12;

/// The frames of Java, Node.js, .NET, Python, Ruby, Rust and Go, what they print around them, and Terraform's places.
static FRAME: LazyLock<Regex> = lazy_regex!(
    r#"^(?:at |from [^ ]+:[0-9]+|File "|\.\.\. [0-9]+ (?:more|common)|goroutine [0-9]|created by |/[^ ]+\.go:[0-9]+"#,
    r"|[0-9A-Za-z_./-]+\.[^ ]*\(.*\)$|(?:main|runtime|[a-z0-9.-]+/[^ :]+)\.[^ :]+$|[0-9]+: |with [^ ]+,$|on [^ ]+ line [0-9]|Traceback |exit status [0-9]+$|Node\.js v|note: run with |[^0-9A-Za-z]*$)"
);
static MESSAGE: LazyLock<Regex> = lazy_regex!(
    r#""@?(?:msg|message|error|err|stderr)": ?"(.*?)(?:"(?:, ?"[^" ]+":|\}$)|$)|(?:^| )(?:msg|error|err)="(.*?)"(?: [0-9A-Za-z_.]+=|$)"#
);
static KLOG_HEAD: LazyLock<Regex> = lazy_regex!(r"^[IWEF][0-9]{4} [0-9:.]+ [0-9]+ [^ ]+\] ");

/// What a container said last: its last errors, which is where a stack trace ends, or else its last line.
pub fn last_words(log: &str) -> Vec<String> {
    let spoken: Vec<Statement> = lines::statements(log).filter(|statement| !is_frame(statement)).collect();
    let last = &spoken[spoken.len().saturating_sub(LAST_LINES)..];
    let marked = Vec::from_iter(last.iter().filter(|it| it.is_failure()));
    let chosen = if marked.is_empty() { Vec::from_iter(last.last()) } else { marked };
    let mut words: Vec<String> = Vec::new();
    for quote in chosen.into_iter().rev().map(quote) {
        if words.len() < MOST_LINES && !words.contains(&quote) {
            words.insert(0, quote);
        }
    }
    words
}

pub fn is_frame(statement: &Statement) -> bool {
    FRAME.is_match(&statement.text)
}

/// Redacted. Of a structured line it gives the message and the error, since the other fields can hold anything.
pub fn quote(statement: &Statement) -> String {
    if let Some((reason, message)) = statement.warning_event() {
        return excerpt(&format!("{reason}: {message}"));
    }
    let (mut parts, mut from) = (Vec::new(), 0);
    while let Some(part) = MESSAGE.captures_at(&statement.text, from).and_then(|found| found.get(1).or(found.get(2))) {
        parts.push(part.as_str());
        from = part.end();
    }
    let is_whole =
        statement.text.contains(r#""msg":"#) || statement.text.starts_with('{') || statement.text.contains("msg=");
    // A console log has its message before the fields.
    if let Some((words, _)) = statement.text.split_once(" {\"").filter(|_| !is_whole && !parts.is_empty()) {
        return excerpt(&format!("{words}: {}", parts.join(": ")));
    }
    match parts.is_empty() || !is_whole {
        true => excerpt(&KLOG_HEAD.replace(&statement.text, "")),
        false => excerpt(&parts.join(": ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_trace_gives_its_errors_and_not_its_frames() {
        let python =
            "up\nTraceback (most recent call last):\n  File \"a.py\", line 1\n    x = env[k]\nKeyError: 'URL'\n";
        assert_eq!(last_words(python), ["KeyError: 'URL'"]);
        let java =
            format!("Caused by: java.io.IOException: no disk\n{}\t... 9 more", "\tat a.B.c(B.java:1)\n".repeat(40));
        assert_eq!(last_words(&java), ["Caused by: java.io.IOException: no disk"]);
        let go = "panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:9 +0x1\nexit status 2\n";
        assert_eq!(last_words(go), ["panic: nil map"]);
    }

    #[test]
    fn a_structured_line_gives_its_message_and_a_quiet_log_its_last_line() {
        let line = r#"{"level":"fatal","session":"a1","msg":"no start","error":"bad \"x\""}"#;
        assert_eq!(last_words(line), [r#"no start: bad "x""#]);
        assert_eq!(last_words("one\nwaiting for db\n"), ["waiting for db"]);
    }
}
