use std::fs;
use std::path::Path;

use tempfile::TempDir;

/// A scratch folder that is deleted with its owner. Paths are strings, ready to be arguments.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        // The default name starts with a dot, and would read as hidden.
        Self(TempDir::with_prefix("precheck-").unwrap())
    }
}

impl Folder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    pub fn root(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.root())
    }

    /// Writes a file, with the folders above it, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes a chart with one template, and returns its path.
    pub fn chart(&self, name: &str, template: &str) -> String {
        self.write(&format!("{name}/Chart.yaml"), format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"));
        self.write(&format!("{name}/templates/all.yaml"), template);
        self.path(name)
    }
}
