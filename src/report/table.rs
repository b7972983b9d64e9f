//! The report for a terminal. It always holds colour codes; the stream strips them where they are not wanted.

use owo_colors::{OwoColorize, Style};
use rayon::prelude::*;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::wording::{self, OpenFact};
use super::{Comparison, Gate, Report, Verdict};
use crate::base::finding::{Finding, Severity, Unchecked};
use crate::base::text::printable;

const LABEL_WIDTH: usize = 9;

pub fn render(report: &Report, gate: Gate, width: usize) -> String {
    let mut page = Page::new(width);
    page.target(report);
    if let Some(nodes) = &report.nodes {
        page.text += &format!("\n{}\n", super::nodes::table(nodes, width));
    }
    let is_repeat = super::nodes::repeats(report.nodes.as_deref().unwrap_or_default());
    let findings = Vec::from_iter(report.shown_findings().filter(|finding| !is_repeat(finding)));
    let names_installs = report.installs.len() > 1;
    page.text.par_extend(findings.into_par_iter().map(|it| Page::new(width).finding(it, names_installs)));
    if report.install_coverage().unchecked > 0 {
        page.heading("Installs that were not rendered whole");
        report.unrendered().for_each(|id| page.detail("-", id));
    }
    page.unchecked(&report.unchecked);
    if !report.ignored.is_empty() {
        page.heading("Ignored");
    }
    for ignored in &report.ignored {
        page.detail("-", &wording::ignored(ignored));
    }
    if report.is_verbose && !report.skipped_files.is_empty() {
        page.heading("Skipped files");
        report.skipped_files.iter().for_each(|file| page.detail("-", file));
    }
    page.verdict(report, gate);
    page.text
}

struct Page {
    text: String,
    width: usize,
}

impl Page {
    fn new(width: usize) -> Self {
        Self { text: String::new(), width }
    }

    fn target(&mut self, report: &Report) {
        self.row("Cluster", Style::new().bold(), &wording::cluster(report), Style::new());
        self.row("Install", Style::new().bold(), &wording::installs(report), Style::new());
        let change = report.base.as_ref().map(Comparison::summary).unwrap_or_default();
        self.row("Change", Style::new().bold(), &change, Style::new());
        self.row("Existing", Style::new().bold(), &wording::existing(report), Style::new());
        self.row("Changes", Style::new().bold(), &super::changes::lines(report), Style::new());
    }

    fn finding(mut self, finding: &Finding, names_installs: bool) -> String {
        let (label, colour) = match finding.severity() {
            Severity::Error => ("ERROR", Style::new().red()),
            Severity::Warning => ("WARNING", Style::new().yellow()),
            Severity::Info => ("INFO", Style::new().cyan()),
        };
        let id = wording::id(finding);
        self.text.push('\n');
        self.row(label, colour.bold(), &format!("{} [{id}]", finding.message), Style::new().bold());
        for (label, text) in wording::details(finding, names_installs) {
            self.detail(&label.to_lowercase(), &text);
        }
        self.row("  fix", Style::new().green(), &finding.fix, Style::new());
        self.detail("see", &finding.links.join("\n"));
        self.text
    }

    fn unchecked(&mut self, all: &[Unchecked]) {
        if !all.is_empty() {
            self.heading("Not checked");
        }
        for gap in OpenFact::all(all) {
            self.detail("-", &gap.heading);
            self.detail("for", &gap.objects);
            self.detail("nodes", &gap.nodes);
            self.detail("fix", gap.fix);
        }
    }

    fn verdict(&mut self, report: &Report, gate: Gate) {
        let colour = match report.verdict() {
            Verdict::Incomplete if gate.passes(report) => Style::new().yellow(),
            Verdict::Pass if gate.passes(report) => Style::new().green(),
            _ => Style::new().red(),
        };
        let (word, counts) = wording::verdict(report, gate);
        self.text += &format!("\n{}: {counts}\n", word.style(colour.bold()));
    }

    fn heading(&mut self, heading: &str) {
        self.text += &format!("\n{}\n", heading.bold());
    }

    fn detail(&mut self, label: &str, text: &str) {
        self.row(&format!("  {label}"), Style::new().dimmed(), text, Style::new());
    }

    fn row(&mut self, label: &str, label_style: Style, text: &str, style: Style) {
        let mut label = format!("{label:LABEL_WIDTH$}").style(label_style).to_string();
        for line in text.lines().flat_map(|line| wrap(line, self.width.saturating_sub(LABEL_WIDTH))) {
            self.text += &format!("{label}{}\n", printable(&line).style(style));
            label = " ".repeat(LABEL_WIDTH);
        }
    }
}

/// Commands stay whole, so that they can be copied: an indented line, and whatever stands in backticks.
fn wrap(line: &str, width: usize) -> Vec<String> {
    const NO_BREAK: &str = "\u{a0}";
    if line.starts_with(' ') || line.len() <= width && line.is_ascii() && !line.ends_with(' ') {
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
