//! The built-in tables, which `build.rs` has turned into JSON.

/// The table in a YAML file, named from the repository's root and without its ending. It is read on first use.
macro_rules! table {
    ($file:literal) => {
        std::sync::LazyLock::new(|| {
            serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $file, ".json"))).expect("a tested table")
        })
    };
}

pub(crate) use table;
