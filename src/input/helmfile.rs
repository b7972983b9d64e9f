//! The releases of a helmfile. `helmfile build` resolves its templates and values, and each chart is then rendered
//! like any other.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;

use super::candidate::Settings;
use super::chart::{CHART_FILE, ChartRecipe, Location, RemoteChart, Values, merge_values};
use super::recipe::{Failure, Recipe, Renderer, Source};
use super::{paths, tool};
use crate::base::finding::{Cause, CheckId, Finding, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Origin;
use crate::base::text::shell_word;
use crate::base::{file, redact, yaml};
use crate::facts::Reason;
use crate::installer::{Install, Options};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "gotmpl"];

/// With these, helmfile changes the chart or its output in ways that only it knows.
const UNMODELLED: [&str; 6] =
    ["dependencies", "forceNamespace", "jsonPatches", "postRenderer", "strategicMergePatches", "transformers"];

/// By its name, or by a list of releases at its top.
pub fn is_helmfile(path: &Path) -> bool {
    let can_be_read = paths::has_extension(path, &EXTENSIONS) && path.is_file();
    is_helmfile_with(path, &if can_be_read { file::read(path).unwrap_or_default() } else { String::new() })
}

/// For a file that is read anyway.
pub fn is_helmfile_with(path: &Path, text: &str) -> bool {
    is_called_helmfile(path) || paths::has_extension(path, &EXTENSIONS) && lists_releases(text)
}

fn is_called_helmfile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == "helmfile.d" || name.starts_with("helmfile.") && paths::has_extension(path, &EXTENSIONS)
}

fn lists_releases(text: &str) -> bool {
    !text.contains("\nkind:") && text.contains(" chart:") && text.lines().any(|line| line.trim_end() == "releases:")
}

pub struct Helmfile {
    pub path: PathBuf,
    pub is_named: bool,
}

/// What `helmfile build` printed.
struct Built {
    /// Each with the folder that its paths start from.
    states: Vec<(PathBuf, Value)>,
    /// Why the releases name their values files, and do not hold their values.
    without_values: Option<Failure>,
}

struct Release {
    recipe: Recipe,
    /// The names by which others can need it, and those of the releases that it needs.
    names: Vec<String>,
    needs: Vec<String>,
    /// The charts and values files of the repository that it reads.
    paths: Vec<PathBuf>,
}

impl Helmfile {
    /// Each release after those that it needs, and the local charts that they use.
    pub fn installs(&self, settings: &Settings, renderer: &Renderer) -> Result<(Vec<Install>, Vec<PathBuf>)> {
        let is_trusted = self.is_vouched_for(settings) || renderer.trust.boundary.is_open();
        let Built { states, without_values } = match if is_trusted { self.build() } else { Err(self.untrusted()) } {
            Ok(built) => built,
            Err(failure) => {
                let whole = self.recipe(paths::shown(&self.path), Source::Unavailable(failure), settings);
                return Ok((renderer.render(vec![Recipe { is_named: self.is_named, ..whole }])?, Vec::new()));
            }
        };
        let listed = states
            .iter()
            .flat_map(|(folder, state)| state["releases"].items().iter().map(move |it| (folder, state, it)));
        let wanted = listed.filter(|(_, state, release)| is_installed(state, release));
        let mut waiting = Vec::new();
        for (folder, state, release) in wanted {
            let values = values_of(folder, release, without_values.as_ref());
            let chart = self.location(folder, state, release).and_then(|it| Ok(ChartRecipe::new(it, values?)));
            waiting.push(self.release(state, release, chart, settings));
        }
        let covered = waiting.iter().flat_map(|release| &release.paths).map(|path| paths::identity(path)).collect();

        let mut done: Vec<(Vec<String>, Arc<Install>)> = Vec::new();
        while !waiting.is_empty() {
            let open: Vec<_> = waiting.iter().flat_map(|release| release.names.clone()).collect();
            let mut ready: Vec<_> =
                waiting.extract_if(.., |it| !it.needs.iter().any(|need| open.contains(need))).collect();
            if ready.is_empty() {
                ready = std::mem::take(&mut waiting);
                ready.iter_mut().for_each(|release| release.recipe.source = Source::Unavailable(self.cycle()));
            }
            let (mut names, mut recipes) = (Vec::new(), Vec::new());
            for Release { mut recipe, names: own, needs, .. } in ready {
                let needed = done.iter().filter(|(names, _)| names.iter().any(|name| needs.contains(name)));
                recipe.install.after.extend(needed.map(|(_, install)| Arc::clone(install)));
                names.push(own);
                recipes.push(recipe);
            }
            done.extend(names.into_iter().zip(renderer.render(recipes)?.into_iter().map(Arc::new)));
        }
        Ok((done.into_iter().map(|(_, install)| Arc::unwrap_or_clone(install)).collect(), covered))
    }

    /// A shell's `*.yaml` also names what a stranger has added, so only a helmfile that is plainly meant counts.
    fn is_vouched_for(&self, settings: &Settings) -> bool {
        let request = settings.request;
        self.is_named && request.is_from_user && request.inputs.len() == 1 && is_called_helmfile(&self.path)
    }

    fn untrusted(&self) -> Failure {
        let fix = "If you trust it, pass --trust-input.";
        Failure::lack(Reason::NotModelled, "a helmfile can run programs, so it was not read", fix)
    }

    fn cycle(&self) -> Failure {
        let path = paths::shown(&self.path);
        let message = format!("the `needs` of {path} form a cycle");
        Finding::new(CheckId::Input, Cause::of("input", &[&path, "cycle"]), message).fix("Remove one of them.").into()
    }

    fn build(&self) -> Result<Built, Failure> {
        let run = |flag: Option<&str>| {
            let mut command = Command::new("helmfile");
            tool::run(command.arg("build").args(flag).arg("--file").arg(paths::identity(&self.path)), "").map_err(
                |error| {
                    let message = format!("helmfiles cannot be read, because helmfile cannot be run: {error}");
                    Failure::lack(Reason::Unreachable, message, "Put helmfile on PATH, or pipe in `helmfile template`.")
                },
            )
        };
        // One release's secrets are often out of reach. Without the values, the others can still be checked.
        let printed = match run(Some("--embed-values"))? {
            Err(complaint) => run(None)?.map(|text| (text, Some(complaint))),
            whole => whole.map(|text| (text, None)),
        };
        let (text, complaint) = printed.map_err(|complaint| self.explain(&complaint))?;
        let own = paths::folder_of(&self.path);
        let states = yaml::parse_all(&text).into_iter().filter_map(|(document, parsed)| {
            let source = text[document.range].lines().find_map(|line| line.strip_prefix("#  Source: "))?;
            Some((paths::tidy(&own.join(paths::relative(&own, &paths::folder_of(Path::new(source))))), parsed.ok()?.0))
        });
        Ok(Built { states: states.collect(), without_values: complaint.map(|complaint| self.explain(&complaint)) })
    }

    fn explain(&self, complaint: &str) -> Failure {
        let path = paths::shown(&self.path);
        let error = complaint.lines().rfind(|line| line.starts_with("in ")).map(str::to_owned);
        let error = error.unwrap_or_else(|| tool::error_of(complaint));
        let error = error.replace(&format!("in {}: ", paths::identity(&self.path).display()), "");
        let message = format!("the helmfile {path} does not build: {}", redact::message(&error));
        // Its secrets, variables, plugins and remote parts may be there when it is applied.
        let may_work = ["secret", "env var", "executable", "plugin", "environment", "getter", "vals"];
        if may_work.iter().any(|words| error.to_lowercase().contains(words)) {
            return Failure::lack(Reason::NotModelled, message, "Give it what `helmfile build` needs.");
        }
        Finding::new(CheckId::Input, Cause::of("input", &[&path, "build"]), message).fix("Correct the helmfile.").into()
    }

    fn recipe(&self, id: String, source: Source, settings: &Settings) -> Recipe {
        let path = paths::shown(&self.path);
        let place = Place::in_file(&path, None);
        let install = Install { id, path, installer: settings.helm.installer(), ..settings.blank.clone() };
        Recipe::new(install, source, place)
    }

    fn release(
        &self,
        state: &Value,
        release: &Value,
        chart: Result<ChartRecipe, Failure>,
        settings: &Settings,
    ) -> Release {
        let setting = |key: &str| release[key].as_bool().or(state["helmDefaults"][key].as_bool());
        let name = release["name"].text();
        let namespace = release["namespace"].non_empty().unwrap_or(&settings.blank.namespace);
        let line = file::read(&self.path).ok().and_then(|text| line_of_release(&text, name));
        let origin = Origin { file: Some(paths::shown(&self.path).into()), line, ..Origin::default() };
        let chart = chart.map(|chart| ChartRecipe { declared_at: Some(origin), ..chart });
        let paths = chart.iter().flat_map(ChartRecipe::paths).map(Path::to_owned).collect();
        let source = chart.map_or_else(Source::Unavailable, |chart| Source::Chart(chart.into()));

        let mut recipe = self.recipe(format!("{}:{namespace}/{name}", paths::shown(&self.path)), source, settings);
        recipe.place.line = line;
        recipe.is_trusted = self.is_vouched_for(settings);
        (recipe.install.release, recipe.install.namespace) = (Some(name.to_owned()), namespace.to_owned());
        recipe.install.options = Options {
            create_namespace: setting("createNamespace").unwrap_or(true),
            wait: ["wait", "atomic"].into_iter().any(|key| setting(key) == Some(true)),
            take_ownership: setting("takeOwnership") == Some(true),
            force_conflicts: setting("forceConflicts") == Some(true),
            skip_schema_validation: setting("skipSchemaValidation") == Some(true),
            ..Options::default()
        };
        // A need is `name`, `namespace/name` or `context/namespace/name`.
        let needs = release["needs"].texts().map(|need| match need.rsplitn(3, '/').collect::<Vec<_>>()[..] {
            [name, namespace, ..] if !namespace.is_empty() => format!("{namespace}/{name}"),
            _ => need.trim_start_matches('/').to_owned(),
        });
        let names = vec![name.to_owned(), format!("{namespace}/{name}")];
        Release { recipe, names, needs: needs.collect(), paths }
    }

    fn location(&self, folder: &Path, state: &Value, release: &Value) -> Result<Location, Failure> {
        let (chart, version) = (release["chart"].text(), release["version"].non_empty());
        let local = paths::tidy(&folder.join(chart));
        let is_set = |key: &&&str| release[**key].non_empty().is_some() || !release[**key].items().is_empty();
        let unmodelled = UNMODELLED.iter().find(is_set).copied();
        let is_generated = local.is_dir() && !local.join(CHART_FILE).is_file() || chart.contains("::");
        let has_references = release["values"].to_string().contains("\"ref+");
        if let Some(what) =
            unmodelled.or(is_generated.then_some("a chart that is generated")).or(has_references.then_some("ref+"))
        {
            let fix = format!(
                "Pipe it in: helmfile -f {} template | kube-precheck check -",
                shell_word(&paths::shown(&self.path))
            );
            return Err(Failure::lack(
                Reason::NotModelled,
                format!("only helmfile can render a release with {what}"),
                fix,
            ));
        }
        let (alias, name) = chart.split_once('/').unwrap_or_default();
        Ok(match state["repositories"].items().iter().find(|repository| repository["name"] == alias) {
            _ if local.exists() || chart.starts_with(['.', '/']) => Location::Local(local),
            Some(repository) => {
                let url = repository["url"].text();
                let scheme = if repository["oci"].is_true() && !url.contains("://") { "oci://" } else { "" };
                Location::Remote(RemoteChart::in_repository(&format!("{scheme}{url}"), name, version))
            }
            None => Location::Remote(RemoteChart {
                reference: chart.to_owned(),
                repository: None,
                version: version.map(str::to_owned),
            }),
        })
    }
}

fn line_of_release(text: &str, name: &str) -> Option<usize> {
    let mut releases = text.lines().zip(1..).skip_while(|(line, _)| !line.starts_with("releases:"));
    let names_it =
        |line: &str| line.split_once("name: ").is_some_and(|(_, rest)| rest.split([',', '}']).next() == Some(name));
    releases.find(|(line, _)| names_it(line)).map(|(_, number)| number)
}

/// `unread` is why helmfile has not read the values files. We then read the plain ones ourselves.
fn values_of(folder: &Path, release: &Value, unread: Option<&Failure>) -> Result<Values, Failure> {
    let mut merged = Value::Null;
    for (list, are_plain) in [("values", true), ("secrets", false)] {
        for entry in release[list].items() {
            let Some((name, failure)) = entry.as_str().zip(unread) else {
                merge_values(&mut merged, entry);
                continue;
            };
            let text = file::read(&folder.join(name)).ok().filter(|_| are_plain && !name.ends_with(".gotmpl"));
            let read = text.filter(|text| !text.contains("ref+")).and_then(|text| yaml::parse_first(&text).ok());
            merge_values(&mut merged, &read.ok_or_else(|| failure.clone())?);
        }
    }
    let mut values = Values { files: vec!["-".to_owned()], piped: Some(merged.to_string()), ..Values::default() };
    let escaped = |value: &Value| value.text().replace(',', "\\,");
    for (list, flag) in [("set", "--set"), ("setString", "--set-string")] {
        for setting in release[list].items() {
            let key = setting["name"].text();
            match (setting["file"].non_empty(), setting["values"].items()) {
                (Some(file), _) => values.file_settings.push((key.to_owned(), folder.join(file))),
                (None, []) => values.settings.push(format!("{flag}={key}={}", escaped(&setting["value"]))),
                (None, items) => values
                    .settings
                    .push(format!("{flag}={key}={{{}}}", Vec::from_iter(items.iter().map(escaped)).join(","))),
            }
        }
    }
    Ok(values)
}

/// A `condition` names a switch among the state's values.
fn is_installed(state: &Value, release: &Value) -> bool {
    let condition = release["condition"].non_empty().map(|path| state["renderedvalues"].at(path));
    release["installed"] != false && condition.is_none_or(|switch| *switch != false)
}
