//! Makes, packs, lists and installs extensions.

use std::path::PathBuf;

use jawb_extensions::{Contents, Package};
use serde_json::{Value, json};

use super::{Jawb, Reply, Site, files_under, source};

/// A Node.js of 22 or later, which `scripts/test` installs if the system has none.
pub fn node() -> PathBuf {
    let installed = Some(source("target/node/bin/node")).filter(|path| path.exists());
    std::env::var_os("JAWB_NODE").map(PathBuf::from).or(installed).unwrap_or("node".into())
}

impl Jawb {
    /// Replaces `old` in a file under the working directory.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{old} is not in {name}");
        self.write(name, &self.read(name).replace(old, new));
    }

    /// Puts the code in `folder` into the data directory, as an approved load does. That needs polkit, and has its own test.
    pub fn with_code(mut self, folder: &str) -> Self {
        let folder = self.outside(folder);
        let contents = Contents::of_folder(folder.as_ref()).unwrap();
        let Package { extension, files, .. } = Package::from_contents(&folder, &contents).unwrap();
        contents.write(&self.dir().join("extensions").join(&extension.digest)).unwrap();
        let stored = json!({
            "id": extension.about.id, "source": folder, "consent": "verified", "enabled": true,
            "grants": extension.about.grants, "files": files, "digest": extension.digest,
        });
        std::fs::write(self.dir().join("extensions.json"), json!({ "format": 1, "extensions": [stored] }).to_string())
            .unwrap();
        self.env.extend([("JAWB_NODE", node().to_string_lossy().into()), ("XDG_CACHE_HOME", self.outside("cache"))]);
        self
    }

    /// Writes the extension `com.example.NAME`, whose component is the test's guest. Each of `tools` takes and gives any object.
    pub fn with_guest(mut self, name: &str, top: &str, tools: &[&str]) -> Self {
        let is_reader = top.contains("'reader'");
        let schema = if is_reader { "output_schema = 'any.json'" } else { "effect = 'act'\ninput_schema = 'any.json'" };
        let tool = |name| format!("[[tools]]\nname = '{name}'\ndescription = 'A test'\nrunner = 'wasm'\n{schema}\n");
        let manifest = format!(
            "id = 'com.example.{name}'\nversion = '1.0.0'\npublisher = 'Example'\npurpose = 'A test'\n{top}\n\
            runtime.entry = 'guest.wasm'\n{}",
            tools.iter().map(tool).collect::<String>()
        );
        self.write(&format!("{name}/jawb-extension.toml"), &manifest);
        self.write(&format!("{name}/any.json"), r#"{"type": "object"}"#);
        let guest = wat::parse_str(include_str!("../../samples/guests/guest.wat")).unwrap();
        std::fs::write(self.outside(&format!("{name}/guest.wasm")), guest).unwrap();
        self.env.push(("XDG_CACHE_HOME", self.outside("cache")));
        self
    }

    /// Packs `folder` into the hub, and adds that version to its listing, whose owner is `ada`. It gives what `pack` did.
    #[track_caller]
    pub fn list(&self, folder: &str) -> Value {
        let name = format!("packages/{}.tar.gz", jawb_protocol::random_hex(4));
        let packed = self.ok(&format!("extension pack {folder} --out hub/{name}"));
        let (id, version, sha256) = (&packed["id"], &packed["version"], &packed["sha256"]);
        let file = format!("hub/listings/{}.toml", id.as_str().unwrap());
        let start = std::fs::read_to_string(self.outside(&file)).unwrap_or(format!("id = {id}\nowners = ['ada']\n"));
        self.write(
            &file,
            &format!("{start}\n[[versions]]\nversion = {version}\nsource = '{name}'\nsha256 = {sha256}\n"),
        );
        packed
    }

    /// Builds the hub, with a key that it makes the first time.
    #[track_caller]
    pub fn build_hub(&self) {
        self.output("hub keygen hub.key");
        std::fs::create_dir_all(self.outside("hub/listings")).unwrap();
        self.ok("hub build hub --key hub.key");
    }

    /// Builds the hub, and trusts its index on disk.
    pub fn with_hub(self) -> Self {
        self.build_hub();
        self.approved("extension trust add hub.pub --index hub/site");
        self
    }

    /// Builds the hub, and has `site` serve it.
    pub fn publish(&self, site: &Site) {
        self.build_hub();
        for (path, bytes) in files_under(self.outside("hub/site").as_ref()) {
            let name = path.strip_prefix(self.outside("hub/site")).unwrap().display();
            site.reply(&format!("/{name}"), Reply::new(200, "application/octet-stream", bytes));
        }
    }
}
