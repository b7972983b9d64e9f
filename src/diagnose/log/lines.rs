//! From pasted text to statements: clean lines, joined where one message takes several.

use std::sync::LazyLock;

use regex::Regex;

use super::transcript::TRANSCRIPT;
use crate::base::text::{lazy_regex, seconds_of_age};

/// A message that takes more lines than this is cut.
const MOST_LINES: usize = 40;

static COLOR: LazyLock<Regex> = lazy_regex!(r"(?:\x1b|\^\[|␛|\\033|\\u001b)\[[0-9;?]*[A-Za-z]|\[[0-9;]+m");

/// What CI systems, journald, `kubectl logs --prefix`, chat and Markdown put before a line.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?:[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}|[A-Z][a-z]{2} [0-9]{1,2})[T ]";
    let time = format!(r"\[?(?:{date})?[0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}(?:[.,][0-9]+)?(?:Z|[+-][0-9:]{{4,5}})?\]?:? ");
    let writer = r"0[01][OE]\+? |std(?:out|err) F |[0-9A-Za-z.-]+ [0-9a-z._-]+\[[0-9]+\]: ";
    let bitnami = r"[a-z][a-z-]* [0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{2} ";
    let marks = r"##\[(?:error|group|command)\]|::error::|\[pod/[^ ]+\] |[>|╷╵] |│ ?|`+|\*\*";
    Regex::new(&format!("^(?:{time}(?:{writer})?|{bitnami}|{marks})+")).expect("a fixed pattern")
});

/// The job and the step, before the time stamp of a downloaded GitHub Actions log.
static JOB_AND_STEP: LazyLock<Regex> = lazy_regex!(r"^[^\t]*\t[^\t]*\t\x{feff}?([0-9]{4}-[0-9]{2}-[0-9]{2}T)");
static YAML_KEY: LazyLock<Regex> = lazy_regex!(r"^(?:- |[$] |[A-Za-z]+:(?: |$))");
/// YAML, as `kubectl get -o yaml` prints it, folds a long message.
static FOLDED: LazyLock<Regex> =
    lazy_regex!(r#"^(?:- )?(?:message: |(?:[a-z]+Message|reason|lastError): (?:[>|][+-]?$|'(?:[^']|'')*$|"[^"]*$))"#);
static ESCAPE: LazyLock<Regex> = lazy_regex!(r#"\\+(?:(")|[nrt])"#);

static STRUCTURED_LEVEL: LazyLock<Regex> = lazy_regex!(
    r#"^([IWEF])[0-9]{4} [0-9]{2}:|(?:^| )(?:level|lvl)="?([A-Za-z]+)|"(?:level|severity|log\.level)": ?"([A-Za-z]+)""#
);
/// After a few words that hold a time, a thread or a logger.
static LEADING_LEVEL: LazyLock<Regex> = lazy_regex!(
    r"^(?:[a-z_]+\.go:[0-9]+: (?:[0-9][^\[]*)?|##|(?:(?:[^ ]*[0-9\]}][^ ]*|[-|:]|UTC|GMT|[a-z_.]+ -) ){1,4}?)??",
    r"(?:\[((?i-u:trace|debug|info|note|notice|warn(?:ing)?|error|fatal|crit(?:ical)?|emerg)) ?\]",
    r"|(TRACE|DEBUG?|DBG|INFO?|WARN(?:ING)?|WRN|ERR(?:OR?)?|SEVERE|FATAL?|FTL|CRITICAL|PANIC)[ :\[\]]",
    r"|(?:::)?(info|warn|[Ww]arning|[Ee]rror(?: from server[^:]*)?|[Ff]atal|panic|[A-Za-z][0-9A-Za-z_.]*(?:Error|Exception)):)"
);
/// The mark of an error that ends a program or an installer.
static FATAL: LazyLock<Regex> = lazy_regex!(
    r"^(?:F[0-9]{4} |[Ee]rror(?: from server[^:]*)?:|ERROR[: ]|[Ff]atal(?: error)?:|panic:|[0-9A-Za-z_.]+(?:Error|Exception):)",
    r"|^(?:Exception in thread|Unhandled exception|Caused by:|thread '[^']*' panicked|APPLICATION FAILED TO START)",
    r#"|(?:level|lvl|severity)"?[=:] ?"?(?i-u:fatal|panic|critical)|\[(?i-u:emerg|fatal)\]|(?:^| )(?:FATAL?|FTL|CRITICAL)[ :\[\]]"#
);
/// The reason and the message in a row of `describe` or `get events`, of any version, or in a controller's log.
static WARNING_EVENT: LazyLock<Regex> = lazy_regex!(
    r"(?:^|[ '])Warning'? (?:reason: ')?([A-Z][A-Za-z]+)[:']? ",
    r"(?:(?:(?:[0-9]+[smhd])+|<[a-z]+>) (?:\([^)]*\) )?(?:[a-z][^ ]*, [^ ]+ |[a-z][^ ]*[^ :] )?|[A-Za-z]+/[^ ]+ |\{[^}]*\} )?(.+)"
);
/// How a line without a level says that something went wrong.
static FAILURE_WORDS: LazyLock<Regex> = lazy_regex!(
    r#"(?:^|: |\] |- |")(?i-u:failed to|unable to|cannot|can't|could not|couldn't|error (?:while|when|[a-z]+ing)) "#,
    r"| failed(?::|\.?$| with | because )|(?:^| )[0-9A-Za-z_.]*[a-z](?:Error|Exception)(?::|$)",
    r#"|"error": ?"[^"]"#,
    r"|(?:^| )(?:ERROR|FATAL|CRITICAL|FAILED!?|[Ee]rror:|✗|✘|❌) |^ComparisonError |^Exiting due to |\berr(?:or)?=.[A-Za-z]"
);
/// A row of events, a key of YAML or `describe`, or a rule under a heading.
static OWN_START: LazyLock<Regex> = lazy_regex!(
    r"(?:^| )(?:Normal|Warning) [A-Z]|^(?:- |[A-Z][A-Za-z ]*:(?: |$)|(?:reason|status|type|last[A-Za-z]+): )|^[-=]{3}"
);
static EVENT_AGE: LazyLock<Regex> = lazy_regex!(
    r"^(?:[^ ]+ )?((?:[0-9]+[smhd])+) (?:\([^)]*\) )?(?:Normal|Warning) |^(?:Normal|Warning) [A-Za-z]+ ((?:[0-9]+[smhd])+) "
);

pub struct Statement {
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
    Unmarked,
}

pub fn statements(log: &str) -> impl Iterator<Item = Statement> {
    let lines = log.lines().flat_map(|line| line.split('\r').enumerate().map(|(part, text)| (part == 0, text)));
    let numbered = lines.scan(0, |number, (is_first, raw)| {
        *number += usize::from(is_first);
        Some((raw, Statement { line: *number, text: clean(raw) }))
    });
    let mut lines = numbered.filter(|(_, statement)| !statement.text.is_empty()).peekable();
    std::iter::from_fn(move || {
        let (first, mut statement) = lines.next()?;
        let continuation = TRANSCRIPT.continuation_of(&statement.text);
        let is_folded = FOLDED.is_match(&statement.text);
        let is_described = statement.text.starts_with("Message: ");
        let key_column = first.len() - first.trim_start_matches([' ', '-']).len();
        let goes_on = |(raw, next): &(&str, Statement)| {
            continuation.is_some_and(|by| by.is_match(&next.text))
                || is_described && raw.len() - raw.trim_start().len() > key_column
                || is_folded && (raw.len() - raw.trim_start().len() > key_column || !YAML_KEY.is_match(&next.text))
        };
        for (_, next) in std::iter::from_fn(|| lines.next_if(goes_on)).take(MOST_LINES) {
            statement.text = format!("{} {}", statement.text, next.text);
        }
        // A shell, and people who paste, break a line with a backslash.
        while let Some((_, next)) = lines.next_if(|_| !is_folded && statement.text.ends_with(" \\")) {
            statement.text.pop();
            statement.text.push_str(&next.text);
        }
        if is_folded {
            statement.text = statement.text.replace("''", "'").replace("\\ \\ ", " ").replace("\\ ", "");
        }
        Some(statement)
    })
}

/// One line with single spaces, and without colours, prefixes or the escapes of a structured log.
fn clean(raw: &str) -> String {
    let text = COLOR.replace_all(raw, "");
    let text = JOB_AND_STEP.replace(&text, "$1");
    let is_windows_path = text.contains(":\\") && !text.contains("\\\"") && !text.contains(":\\n");
    let text = ESCAPE.replace_all(&text, |found: &regex::Captures| match found.get(1) {
        Some(_) => "\"".to_owned(),
        None if is_windows_path => found[0].to_owned(),
        None => " ".to_owned(),
    });
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if !text.is_ascii() || text.contains("\\u00") {
        text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace("\\u003c", "<").replace("\\u003e", ">");
    }
    text.push(' ');
    PREFIX.replace(&text, "").trim_matches([' ', '`', '│']).trim_end_matches("**").to_owned()
}

impl Statement {
    pub fn level(&self) -> Level {
        let marked = STRUCTURED_LEVEL.captures(&self.text).or_else(|| LEADING_LEVEL.captures(&self.text));
        let Some(word) = marked.as_ref().and_then(|marked| marked.iter().skip(1).flatten().next()) else {
            return if self.is_fatal() { Level::Error } else { Level::Unmarked };
        };
        match word.as_str().to_lowercase().as_str() {
            _ if TRANSCRIPT.reports_failure(&self.text) => Level::Error,
            _ if self.is_server_warning() => Level::Warning,
            "w" | "wrn" | "warn" | "warning" => Level::Warning,
            "i" | "inf" | "info" | "note" | "notice" | "dbg" | "debug" | "debu" | "trace" => Level::Info,
            _ => Level::Error,
        }
    }

    pub fn is_fatal(&self) -> bool {
        FATAL.is_match(&self.text)
    }

    /// Whether it tells of a failure, by its level or else by its words.
    pub fn is_failure(&self) -> bool {
        match self.level() {
            Level::Unmarked => self.has_failure_words(),
            level => level == Level::Error,
        }
    }

    pub fn has_failure_words(&self) -> bool {
        match self.warning_event() {
            Some((reason, message)) => {
                reason.contains("Fail") || reason.contains("Err") || FAILURE_WORDS.is_match(message)
            }
            // The reason of a state is one word, such as CreateContainerError.
            None => FAILURE_WORDS.is_match(&self.text) && !self.text.rsplitn(3, ' ').any(|word| word == "Reason:"),
        }
    }

    /// Its reason and its message.
    pub fn warning_event(&self) -> Option<(&str, &str)> {
        let (_, [reason, message]) = WARNING_EVENT.captures(&self.text)?.extract();
        Some((reason, message))
    }

    /// Whether the reason follows in the next line, as it does after Terraform's short summary of an error.
    pub fn is_heading(&self) -> bool {
        let is_summary = |words: &str| words.starts_with(char::is_uppercase) && !words.contains([':', '"']);
        self.text.ends_with(':') || self.text.strip_prefix("Error: ").is_some_and(is_summary)
    }

    /// Whether it may be the rest of the line before it.
    pub fn may_continue(&self) -> bool {
        !OWN_START.is_match(&self.text) && self.level() == Level::Unmarked && TRANSCRIPT.roles_of(&self.text).is_empty()
    }

    /// Whether a program that keeps running wrote it, and not an installer.
    pub fn is_from_controller(&self) -> bool {
        STRUCTURED_LEVEL.is_match(&self.text) && !self.is_server_warning()
    }

    pub fn is_from_kubectl(&self) -> bool {
        let openings = ["error: ", "Error from server", "The ", "unable to recognize \"", "resource mapping not found"];
        openings.iter().any(|opening| self.text.starts_with(opening))
            && !self.text.contains(r#"from "": "#)
            && !self.text.starts_with("The Kubernetes API")
    }

    /// For a row of events, the seconds since it last happened.
    pub fn age(&self) -> Option<i64> {
        seconds_of_age(EVENT_AGE.captures(&self.text)?.iter().skip(1).flatten().next()?.as_str())
    }

    /// The client libraries log the API server's `Warning` headers from this file, some versions at level info.
    fn is_server_warning(&self) -> bool {
        self.text.contains(" warnings.go:")
    }
}
