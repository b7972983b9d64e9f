//! Turns the built-in tables from YAML into JSON, which a run reads several times as fast. It also lists
//! `rules/products/`, so that a new file there is built in with no change to the code.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_yaml::Value;

const TABLES: [&str; 3] = ["data/served-apis.yaml", "data/schemas/argo-cd.yaml", "src/base/redact/recorded.yaml"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for file in yaml_files("rules")?.into_iter().chain(TABLES.map(PathBuf::from)) {
        let table = out.join(&file).with_extension("json");
        fs::create_dir_all(table.parent().unwrap_or(&out))?;
        fs::write(table, serde_json::to_string(&read(&file)?)?)?;
    }
    let mut entries = String::new();
    for file in yaml_files("rules/products")? {
        let (id, product) = (file.file_stem().unwrap_or_default(), read(&file)?);
        let (signs, whole) = (serde_json::to_string(&product["recognize"])?, serde_json::to_string(&product)?);
        entries += &format!("({id:?}, {signs:?}, {whole:?}),");
    }
    Ok(fs::write(out.join("products.rs"), format!("[{entries}]"))?)
}

fn yaml_files(folder: &str) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    Ok(files)
}

fn read(file: &Path) -> Result<Value> {
    println!("cargo::rerun-if-changed={}", file.display());
    Ok(serde_yaml::from_str(&fs::read_to_string(file)?).map_err(|error| format!("{}: {error}", file.display()))?)
}
