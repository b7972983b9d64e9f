//! The products that a run knows: the built-in files, and those of `--rules`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::format::{Product, Rule, Signs};
use super::validate::{self, Mistake};
use crate::base::json::Value;
use crate::base::redact::Recorder;

/// The id of each product, and as JSON its signs and its whole file.
const BUILT_IN: &[(&str, &str, &str)] = &include!(concat!(env!("OUT_DIR"), "/products.rs"));
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Catalog(BTreeMap<String, Entry>);

/// A run meets few products, so of a built-in file only the signs are read until one matches.
#[derive(Debug)]
pub struct Entry {
    pub signs: Signs,
    id: &'static str,
    json: &'static str,
    product: OnceLock<Product>,
}

impl Entry {
    fn built_in(&(id, signs, json): &(&'static str, &str, &'static str)) -> (String, Self) {
        let signs = serde_json::from_str(signs).expect("built-in rules are valid");
        (id.to_owned(), Self { signs, id, json, product: OnceLock::new() })
    }

    pub fn product(&self) -> &Product {
        let read = || serde_json::from_str(self.json).expect("built-in rules are valid");
        self.product.get_or_init(|| Product { id: self.id.to_owned(), ..read() })
    }
}

impl Catalog {
    pub fn built_in() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Catalog>> = LazyLock::new(|| Catalog::read_built_in().into());
        Arc::clone(&SHARED)
    }

    fn read_built_in() -> Self {
        Self(BUILT_IN.iter().map(Entry::built_in).collect())
    }

    /// The built-in products, plus the files in these folders. A file replaces an earlier one of the same name.
    pub fn load(folders: &[PathBuf]) -> Result<Arc<Self>> {
        if folders.is_empty() {
            return Ok(Self::built_in());
        }
        let mut catalog = Self::read_built_in();
        for folder in folders {
            for file in rule_files(folder)? {
                let product = read(&file)?;
                let entry = Entry { signs: product.recognize.clone(), id: "", json: "", product: product.into() };
                catalog.0.insert(entry.product().id.clone(), entry);
            }
        }
        Ok(Arc::new(catalog))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.values()
    }

    /// What a snapshot keeps under these rules: also the variable from which one of them reads a version.
    pub fn recorder(&self) -> Recorder<impl Fn(&Value, &str) -> bool> {
        Recorder {
            is_version_variable: move |container: &Value, name: &str| {
                self.entries().any(|it| it.signs.version_env.as_deref() == Some(name) && it.signs.runs_in(container))
            },
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = (&Product, &Rule)> {
        self.entries().map(Entry::product).flat_map(|product| product.rules.iter().map(move |rule| (product, rule)))
    }
}

impl Product {
    /// The name of a rule in findings, in `explain` and in the config file.
    pub fn id_of(&self, rule: &Rule) -> String {
        format!("{}/{}", self.id, rule.id)
    }
}

fn rule_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = entry.with_context(|| format!("cannot read the rules in {}", folder.display()))?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
            files.push(path);
        }
    }
    if files.is_empty() {
        bail!("{} holds no rule file (*.yaml)", folder.display());
    }
    Ok(files)
}

fn read(file: &Path) -> Result<Product> {
    let cannot_read = || format!("cannot read {}", file.display());
    if fs::metadata(file).with_context(cannot_read)?.len() > MAX_FILE_BYTES {
        bail!("{}: a rule file may have at most 1 MiB", file.display());
    }
    let text = crate::base::file::read(file).with_context(cannot_read)?;
    let id = file.file_stem().unwrap_or_default().to_string_lossy();
    match parse(&id, &text).and_then(|product| validate::product(&product, &text).map(|()| product)) {
        Ok(product) => Ok(product),
        Err(Mistake { line, cause }) => bail!("{}:{line}: {cause}", file.display()),
    }
}

fn parse(id: &str, text: &str) -> Result<Product, Mistake> {
    let product: Product = serde_yaml::from_str(text).map_err(|error| Mistake {
        line: error.location().map_or(1, |place| place.line()),
        cause: error.to_string(),
    })?;
    Ok(Product { id: id.to_owned(), ..product })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Validation compiles a product's expressions, and that shows in its debug text.
    fn shape(product: &Product) -> String {
        product.expressions().for_each(|expression| _ = expression.compiled());
        format!("{product:?}")
    }

    #[test]
    fn built_in_files_read_as_those_of_a_user_do() {
        let own = Catalog::load(&[concat!(env!("CARGO_MANIFEST_DIR"), "/rules/products").into()]).unwrap();
        for (built_in, own) in Catalog::built_in().entries().zip_eq(own.entries()) {
            assert_eq!(built_in.signs, own.signs);
            assert_eq!(shape(built_in.product()), shape(own.product()));
        }
    }

    #[test]
    fn the_published_schema_is_current() {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(Product)).unwrap() + "\n";
        crate::testing::assert_generated("docs/rules.schema.json", &schema);
    }

    #[test]
    fn the_schema_accepts_the_built_in_files_and_refuses_a_misspelt_key() {
        let validator = jsonschema::validator_for(&schemars::schema_for!(Product).to_value()).unwrap();
        for (id, _, json) in BUILT_IN {
            assert!(validator.is_valid(&serde_json::from_str(json).unwrap()), "{id}");
            assert!(!validator.is_valid(&serde_json::from_str(&json.replace("summary", "sumary")).unwrap()), "{id}");
        }
    }
}
