//! The report for a terminal. It always holds colour codes; the stream strips them where they are not wanted.

use std::collections::BTreeSet;

use owo_colors::{OwoColorize, Style};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::{Report, Verdict};
use crate::facts::{Reason, Source};
use crate::finding::{Finding, Place, Severity, Unchecked};
use crate::install::Install;
use crate::text::{count, list, list_some, printable};

const LABEL_WIDTH: usize = 9;
/// Past this many installs, objects or lines of evidence, the rest are counted. The JSON report has them all.
const MOST_LINES: usize = 6;
const MOST_NAMES: usize = 10;

pub fn render(report: &Report, width: usize) -> String {
    let mut page = Page { text: String::new(), width };
    page.target(report);
    for finding in &report.findings {
        page.finding(finding, report.installs.len() > 1);
    }
    page.unchecked(&report.unchecked);
    if !report.ignored.is_empty() {
        page.heading("Ignored");
    }
    for ignored in &report.ignored {
        page.detail("-", &format!("{} (because: {})", ignored.finding.message, ignored.reason));
    }
    page.verdict(report);
    page.text
}

struct Page {
    text: String,
    width: usize,
}

impl Page {
    fn target(&mut self, report: &Report) {
        let target = &report.target;
        let source = match target.source {
            Source::Live => None,
            Source::Snapshot => Some(format!("snapshot of {}", target.observed_at.strftime("%F %R UTC"))),
            Source::Dump => Some("support dump".to_owned()),
            Source::BuiltIn => Some("a bare cluster, built in".to_owned()),
            Source::Offline => Some("none, logs only".to_owned()),
        };
        let context = target.context.as_ref().map(|context| format!("context {context}"));
        let identity = report.identity.as_ref().map(|identity| format!("as {identity}"));
        let parts = [source, context, target.server.clone(), report.server_version.clone(), identity];
        self.row("Cluster", Style::new().bold(), &joined(parts, ", "), Style::new());
        let installs = capped(report.installs.iter().map(|install| describe(install)).collect(), "install");
        self.row("Install", Style::new().bold(), &installs, Style::new());
    }

    fn finding(&mut self, finding: &Finding, names_installs: bool) {
        let (label, colour) = match finding.severity {
            Severity::Error => ("ERROR", Style::new().red()),
            Severity::Warning => ("WARNING", Style::new().yellow()),
            Severity::Info => ("INFO", Style::new().cyan()),
        };
        let id = finding.rule.clone().unwrap_or_else(|| finding.check.to_string());
        self.text.push('\n');
        self.row(label, colour.bold(), &format!("{} [{id}]", finding.message), Style::new().bold());
        self.detail("why", &capped(finding.evidence.clone(), "line"));
        self.detail("nodes", &list_some(&finding.nodes, MOST_NAMES));
        self.detail("where", &capped(finding.objects.iter().map(locate).collect(), "object"));
        if names_installs {
            self.detail("in", &list_some(&finding.installs, MOST_NAMES));
        }
        self.row("  fix", Style::new().green(), &finding.fix, Style::new());
        self.detail("see", &finding.links.join("\n"));
    }

    /// One gap often leaves several checks open. It is shown once.
    fn unchecked(&mut self, all: &[Unchecked]) {
        if !all.is_empty() {
            self.heading("Not checked");
        }
        let mut shown = BTreeSet::new();
        for first in all.iter().filter(|note| shown.insert(&note.message)) {
            let alike = || all.iter().filter(|note| note.message == first.message);
            let checks: Vec<String> = alike().map(|note| note.check.to_string()).collect();
            let objects: BTreeSet<String> = alike().flat_map(|note| &note.objects).filter_map(title).collect();
            let nodes: BTreeSet<&String> = alike().flat_map(|note| &note.nodes).collect();
            self.detail("-", &format!("{} [{}]", first.message, checks.join(", ")));
            self.detail("for", &list_some(objects, 3));
            self.detail("nodes", &list_some(nodes, MOST_NAMES));
            self.detail("fix", &first.fix);
        }
    }

    fn verdict(&mut self, report: &Report) {
        let (label, colour) = match report.verdict() {
            Verdict::Fail => ("FAIL", Style::new().red()),
            Verdict::Incomplete => ("INCOMPLETE", Style::new().yellow()),
            Verdict::Pass => ("PASS", Style::new().green()),
        };
        let mut counts =
            vec![count(report.count(Severity::Error), "error"), count(report.count(Severity::Warning), "warning")];
        let gaps = report.unchecked.iter().filter(|note| note.reason != Reason::NotRequested);
        match gaps.map(|note| &note.message).collect::<BTreeSet<_>>().len() {
            0 => {}
            gaps => counts.push(format!("{gaps} not checked")),
        }
        self.text += &format!("\n{}: {}\n", label.style(colour.bold()), list(counts));
    }

    fn heading(&mut self, heading: &str) {
        self.text += &format!("\n{}\n", heading.bold());
    }

    fn detail(&mut self, label: &str, text: &str) {
        self.row(&format!("  {label}"), Style::new().dimmed(), text, Style::new());
    }

    fn row(&mut self, label: &str, label_style: Style, text: &str, style: Style) {
        let mut label = format!("{label:LABEL_WIDTH$}").style(label_style).to_string();
        for line in printable(text).lines().flat_map(|line| wrap(line, self.width.saturating_sub(LABEL_WIDTH))) {
            self.text += &format!("{label}{}\n", line.style(style));
            label = " ".repeat(LABEL_WIDTH);
        }
    }
}

/// Commands stay whole, so that they can be copied: an indented line, and whatever stands in backticks.
fn wrap(line: &str, width: usize) -> Vec<String> {
    const NO_BREAK: &str = "\u{a0}";
    if line.starts_with(' ') {
        return vec![line.to_owned()];
    }
    let spans = line.split('`').enumerate().map(|(index, span)| span.replace(' ', [" ", NO_BREAK][index % 2]));
    let options = Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let glued = spans.collect::<Vec<_>>().join("`");
    textwrap::wrap(&glued, options).iter().map(|line| line.replace(NO_BREAK, " ")).collect()
}

fn capped(mut lines: Vec<String>, noun: &str) -> String {
    if lines.len() > MOST_LINES + 1 {
        let rest = lines.split_off(MOST_LINES).len();
        lines.push(format!("and {} (see -o json)", count(rest, &format!("more {noun}"))));
    }
    lines.join("\n")
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(separator)
}

fn describe(install: &Install) -> String {
    let guess = if install.installer_is_guessed { " (guessed)" } else { "" };
    let parts = [
        Some(count(install.objects.len(), "object")),
        install.chart.as_ref().map(|chart| format!("chart {} {}", chart.name, chart.version)),
        Some(format!("by {}{guess}", install.installer.id())),
        install.release.as_ref().map(|release| format!("release {release}")),
        Some(format!("namespace {}", install.namespace)),
    ];
    format!("{}: {}", install.id, joined(parts, ", "))
}

fn title(place: &Place) -> Option<String> {
    let namespace = place.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    (!place.kind.is_empty()).then(|| format!("{} {namespace}{}", place.kind, place.name))
}

fn locate(place: &Place) -> String {
    let file = place.file.as_ref().map(|file| place.line.map_or(file.clone(), |line| format!("{file}:{line}")));
    let within_chart = place.template.as_ref().map(|template| template.split_once('/').unwrap_or(("", template)).1);
    let template = within_chart.filter(|template| place.file.as_ref().is_none_or(|file| !file.ends_with(template)));
    joined([file, title(place), template.map(|template| format!("({template})"))], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_never_split() {
        assert_eq!(
            wrap("First run `kubectl get pods -A` to see", 24),
            ["First run", "`kubectl get pods -A` to", "see"]
        );
        assert_eq!(wrap("  kubectl get pods -A", 8), ["  kubectl get pods -A"]);
    }
}
