//! Finds the key of a data directory's store, or makes one.

use std::path::Path;
use std::sync::Arc;

use jawb_os::keystore;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Hint, Reason, Result, hint, random_hex};

use crate::database::{Database, FORMAT, Root};
use crate::{DataDir, LOCKED, Profile, Store, keyfile};
use jawb_seal::Key;

const KEYFILE: &str = "keyfile";
const AFRESH: &str = "To start afresh instead, move state.db and state.db-wal away.";

fn place(id: &str) -> String {
    format!("jawb {FORMAT} root {id}")
}

fn new_root(keeper: &str, outer: &Key) -> Root {
    let id = random_hex(16);
    Root { key: outer.seal(&place(&id), Key::random().to_hex().as_bytes()), keeper: keeper.into(), id }
}

fn wrong_key(message: String, hint: Hint) -> Error {
    Error::new(Code::Config, line(&message), hint.and(format!(" {AFRESH}"))).with_reason(Reason::WrongKey)
}

impl Store {
    /// Opens the store of `dir`, and makes it if there is none. Where no key can be had, it is an empty one in memory.
    pub fn open(dir: &DataDir, keyfile: Option<&Path>) -> Result<Self> {
        let path = dir.database_path();
        let given = keyfile.map(|keyfile| keyfile::read(keyfile, dir.path())).transpose()?;
        if !path.exists() {
            let outer = given.clone().unwrap_or_else(Key::random);
            let root = new_root(if given.is_some() { KEYFILE } else { keystore::NAME }, &outer);
            if given.is_none() && keystore::set(&root.id, &outer.to_hex()).is_err() {
                return Self::in_memory(
                    "none",
                    hint![
                        "This machine has no key store that answers. ",
                        run("setup keyfile"),
                        " once, and logins will last."
                    ],
                );
            }
            Database::create(&path, &root)
                .inspect_err(|_| drop(given.is_none().then(|| keystore::remove(&root.id))))?;
        }
        let (database, root) = Database::open(&path)?;
        let outer = match (root.keeper == KEYFILE, given) {
            (true, Some(key)) => Some(key),
            (true, None) => {
                return Self::in_memory(
                    LOCKED,
                    hint![
                        "What is saved needs its keyfile. Set JAWB_VAULT_KEYFILE to it, and ",
                        run("daemon restart"),
                        "."
                    ],
                );
            }
            (false, Some(_)) => {
                let message = format!("the key of {} is in the system's key store, not in a keyfile", path.display());
                return Err(wrong_key(message, hint!["Unset JAWB_VAULT_KEYFILE, and ", run("daemon restart"), "."]));
            }
            (false, None) => match keystore::get(&root.id) {
                Ok(found) => found.as_deref().and_then(Key::from_hex),
                Err(why) => {
                    let fix = hint!["Unlock it, and ", run("daemon restart"), " in your desktop session."];
                    return Self::in_memory(
                        LOCKED,
                        hint![text("The system's key store does not answer ({}). ", line(&why)), hint(fix)],
                    );
                }
            },
        };
        let Some(key) = outer.and_then(|outer| root.open(&outer)) else {
            let (holder, hint) = match keyfile {
                Some(keyfile) => (
                    format!("the keyfile {}", keyfile.display()),
                    hint!["Set JAWB_VAULT_KEYFILE to the right one, and ", run("daemon restart"), "."],
                ),
                None => ("the system's key store".into(), hint!["Restore its entry for jawb from a backup."]),
            };
            return Err(wrong_key(format!("{holder} does not have the key of {}", path.display()), hint));
        };
        database.begin_writing()?;
        Self::load(Profile { database: Arc::new(database), id: String::new(), key }, root.keeper, None)
    }

    fn in_memory(keeper: &str, why: Hint) -> Result<Self> {
        let key = Key::random();
        let database = Arc::new(Database::in_memory(&new_root(keeper, &key))?);
        Self::load(Profile { database, id: String::new(), key }, keeper.into(), Some(why))
    }
}

impl Root {
    fn open(&self, outer: &Key) -> Option<Key> {
        Key::from_hex(std::str::from_utf8(&outer.open(&place(&self.id), &self.key)?).ok()?)
    }
}

/// Takes the key of the store in `dir` out of the system's key store, if it is kept there.
pub fn forget_key(dir: &DataDir) -> Result<()> {
    let (_, root) = Database::open(&dir.database_path())?;
    let hint = "Delete its entry for jawb by hand.";
    let stays = |why| Error::new(Code::Config, line(&format!("the key stays in the system's key store: {why}")), hint);
    if root.keeper == KEYFILE { Ok(()) } else { keystore::remove(&root.id).map_err(stays) }
}
