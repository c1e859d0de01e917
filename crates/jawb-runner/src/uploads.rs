//! The files that a scenario may upload or compare with: those in its own folder, which whoever wrote the scenario has put there.

use std::path::{Path, PathBuf};

use jawb_sdk::protocol::commands::File;
use jawb_sdk::protocol::text::excerpt;
use jawb_sdk::protocol::{Code, Error, Result};

use crate::session::Session;

fn refused(name: &str, why: &str) -> Error {
    let hint = "Put the file in the scenario's folder, and name it from there.";
    Error::new(Code::Usage, format!("cannot upload {}: {why}", excerpt(name)), hint)
}

impl Session<'_> {
    pub fn files_to_upload(&self, names: &[String]) -> Result<Vec<File>> {
        let place_of = |name: &String| self.place_beside_scenario(name).map_err(|why| refused(name, &why));
        let places = names.iter().map(place_of).collect::<Result<Vec<_>>>()?;
        jawb_sdk::files::read(&places)
    }

    /// Where the file `name` is, or why the scenario may not use it.
    pub fn place_beside_scenario(&self, name: &str) -> Result<PathBuf, String> {
        // An extension's schema could supply an inline scenario, and so choose which of the user's files are sent to it.
        let folder = self.scenario_folder.as_ref().ok_or("an inline scenario has no folder")?;
        let place = self.client.local_file(&folder.join(Path::new(&name.replace('\\', "/"))));
        let place = place.map_err(|error| error.message)?;
        let inside = place.strip_prefix(folder).map_err(|_| "it is outside the scenario's folder")?;
        if inside.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
            return Err("it is hidden".into());
        }
        Ok(place)
    }
}
