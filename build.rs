//! Lists `rules/products/`, so that a new file there is built in with no change to the code.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules/products");
    let mut files =
        fs::read_dir("rules/products")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<PathBuf>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let entries = files.iter().filter_map(|file| file.file_stem()?.to_str()).map(|id| {
        format!(r#"("{id}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/products/{id}.yaml"))),"#)
    });
    fs::write(Path::new(&env::var("OUT_DIR")?).join("products.rs"), format!("[{}]", entries.collect::<String>()))?;
    Ok(())
}
