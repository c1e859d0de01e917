//! `state.db`. It holds only what has been sealed, and one that is damaged or too new is never written to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction};

/// The schema, and the form of all that is sealed in it. `PRAGMA user_version` holds it.
pub const FORMAT: u32 = 1;
const PAGE_BYTES: u64 = 4096;
const SCHEMA: &str = "
    CREATE TABLE root (id TEXT NOT NULL, keeper TEXT NOT NULL, key BLOB NOT NULL);
    CREATE TABLE parts (
        owner TEXT NOT NULL, group_tag BLOB NOT NULL, part_tag BLOB NOT NULL, sealed BLOB NOT NULL,
        UNIQUE (owner, group_tag, part_tag)
    );
    CREATE TABLE trace (time_us INTEGER PRIMARY KEY, owner TEXT NOT NULL, sealed BLOB NOT NULL);";

/// The key of the whole store, sealed with the one that `keeper` has.
pub struct Root {
    pub id: String,
    pub keeper: String,
    pub key: Vec<u8>,
}

pub struct Database {
    path: PathBuf,
    connection: Mutex<Connection>,
}

fn lay_out(connection: &Connection, root: &Root) -> rusqlite::Result<()> {
    connection.execute_batch(&format!("PRAGMA page_size = {PAGE_BYTES}; PRAGMA user_version = {FORMAT}; {SCHEMA}"))?;
    connection.execute("INSERT INTO root VALUES (?, ?, ?)", (&root.id, &root.keeper, &root.key)).map(drop)
}

impl Database {
    pub fn in_memory(root: &Root) -> Result<Self> {
        let path = PathBuf::from("memory");
        let connection = Connection::open_in_memory().and_then(|own| lay_out(&own, root).map(|()| own));
        Ok(Self { connection: connection.map_err(|error| failed(&path, &error))?.into(), path })
    }

    /// Makes one at `path`, whole or not at all, so that an empty file there is never taken for a new store.
    pub fn create(path: &Path, root: &Root) -> Result<()> {
        let unusable = |error| crate::data_dir::unusable(path, &error);
        // SQLite would take the log of a database that has been moved away for the new one's.
        let log = path.with_extension("db-wal");
        if log.metadata().is_ok_and(|log| log.len() > 0) {
            let message = format!("{} is there without its database", log.display());
            return Err(Error::new(Code::Config, message, "Put state.db back, or move this away too.")
                .with_reason(Reason::DamagedStore));
        }
        let file = crate::data_dir::draft_of(path).map_err(unusable)?;
        let filled = Connection::open(file.path()).and_then(|connection| {
            connection.execute_batch("PRAGMA journal_mode = OFF")?;
            lay_out(&connection, root)
        });
        filled.map_err(|error| failed(path, &error))?;
        file.as_file().sync_all().and_then(|()| file.persist(path).map(drop).map_err(Into::into)).map_err(unusable)
    }

    /// Opens and checks it. Until [`Self::begin_writing`], closing it changes no byte.
    pub fn open(path: &Path) -> Result<(Self, Root)> {
        let bytes = path.metadata().map_err(|error| crate::data_dir::unusable(path, &error))?.len();
        // Given an empty file, SQLite deletes the log beside it.
        if bytes < PAGE_BYTES {
            return Err(damaged(path, "it is cut short"));
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags).map_err(|error| failed(path, &error))?;
        let database = Self { path: path.into(), connection: connection.into() };
        let format: u32 = database.with(|connection| {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            // The last daemon may still be on its way out.
            connection.busy_timeout(Duration::from_secs(5))?;
            connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            connection.query_one("PRAGMA user_version", [], |row| row.get(0))
        })?;
        if format > FORMAT {
            let message = format!("{} is in format {format}, and this jawb knows only {FORMAT}", path.display());
            return Err(Error::new(Code::Config, message, "Upgrade jawb.").with_reason(Reason::NewerFormat));
        }
        let found: String = database.with(|own| own.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        if found != "ok" || format != FORMAT {
            return Err(damaged(path, "its pages do not add up"));
        }
        let root = database.with(|connection| {
            connection.query_one("SELECT id, keeper, key FROM root", [], |row| {
                Ok(Root { id: row.get(0)?, keeper: row.get(1)?, key: row.get(2)? })
            })
        })?;
        Ok((database, root))
    }

    /// A commit then outlasts a kill without waiting for the disk. [`Self::flush`] waits for it.
    pub fn begin_writing(&self) -> Result<()> {
        self.with(|connection| {
            connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
                 PRAGMA journal_size_limit = 0; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512",
            )
        })
    }

    pub fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection.lock()).map_err(|error| failed(&self.path, &error))
    }

    /// Makes all of `change`, or none of it.
    pub fn transact<T>(&self, change: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|connection| {
            let transaction = connection.unchecked_transaction()?;
            let outcome = change(&transaction)?;
            transaction.commit().map(|()| outcome)
        })
    }

    /// Moves what has been committed from the log into the file, and waits for the disk.
    pub fn flush(&self) {
        // What cannot be moved stays in the log, and is none the less committed.
        let _ = self.with(|connection| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"));
    }

    /// Closes the file, whose log goes once it has been moved there. Later calls find no table.
    pub fn close(&self) {
        let mut connection = self.connection.lock();
        let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        Connection::open_in_memory().into_iter().for_each(|nothing| *connection = nothing);
    }

    pub fn damaged(&self, cause: &str) -> Error {
        damaged(&self.path, cause)
    }
}

fn damaged(path: &Path, cause: &str) -> Error {
    let hint = hint![
        "Put a backup in its place, or move it and state.db-wal away to start afresh. ",
        flag("incognito"),
        " works meanwhile."
    ];
    let message = format!("{} is damaged, and is left as it is: {cause}", path.display());
    Error::new(Code::Config, line(&message), hint).with_reason(Reason::DamagedStore)
}

fn failed(path: &Path, error: &rusqlite::Error) -> Error {
    let (hint, reason) = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
            return damaged(path, &error.to_string());
        }
        Some(ErrorCode::DiskFull) => ("Free some space. What was saved before is whole.", Reason::DiskFull),
        Some(ErrorCode::DatabaseBusy) => ("Close the other program that has it open.", Reason::StoreBusy),
        Some(_) => (
            "Check its owner, its permissions and the free space. What was saved before is whole.",
            Reason::CannotWrite,
        ),
    };
    Error::new(Code::Config, line(&format!("cannot use {}: {error}", path.display())), hint).with_reason(reason)
}
