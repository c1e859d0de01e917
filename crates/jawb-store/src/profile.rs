//! The sealed parts of one owner: a profile, or the store itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use jawb_protocol::state::{Edit, Parts};
use jawb_protocol::{Result, hex};

use crate::database::{Database, FORMAT};
use jawb_seal::Key;

/// One profile's saved state.
#[derive(Clone)]
pub struct Profile {
    pub(crate) database: Arc<Database>,
    /// Random, so that the database does not tell its name.
    pub(crate) id: String,
    pub(crate) key: Key,
}

impl Profile {
    /// What a sealed value is bound to, so that it cannot be moved to another row, owner or format.
    pub(crate) fn place(&self, row: impl std::fmt::Display) -> String {
        format!("jawb {FORMAT} {} {row}", self.id)
    }

    /// The parts of one group.
    pub fn read(&self, group: &str) -> Result<Parts> {
        let sql = "SELECT group_tag, part_tag, sealed FROM parts WHERE owner = ? AND group_tag = ?";
        Ok(self.select(sql, (&self.id, self.key.tag(group)))?.remove(group).unwrap_or_default())
    }

    /// Every group.
    pub fn read_all(&self) -> Result<BTreeMap<String, Parts>> {
        self.select("SELECT group_tag, part_tag, sealed FROM parts WHERE owner = ?", [&self.id])
    }

    fn select(&self, sql: &str, params: impl rusqlite::Params) -> Result<BTreeMap<String, Parts>> {
        let rows: Vec<(Vec<u8>, Vec<u8>, Vec<u8>)> = self
            .database
            .with(|connection| connection.prepare_cached(sql)?.query_map(params, |row| row.try_into())?.collect())?;
        let mut groups = BTreeMap::<String, Parts>::new();
        for (group_tag, part_tag, sealed) in rows {
            let plain = self.key.open(&self.place(hex(&[group_tag, part_tag].concat())), &sealed);
            let text = plain.and_then(|plain| String::from_utf8(plain).ok()).unwrap_or_default();
            let [group, part, json] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
                return Err(self.database.damaged("a saved value has been changed"));
            };
            groups.entry(group.into()).or_default().insert(part.into(), json.into());
        }
        Ok(groups)
    }

    /// Makes all of `edits`, or none.
    pub fn write(&self, edits: &[Edit]) -> Result<()> {
        self.write_and(edits, |_| Ok(()))
    }

    pub(crate) fn write_and(
        &self,
        edits: &[Edit],
        also: impl FnOnce(&rusqlite::Transaction) -> rusqlite::Result<()>,
    ) -> Result<()> {
        let seal = |Edit { group, part, json }: &Edit| {
            let tags = [self.key.tag(group), self.key.tag(&format!("{group}\n{part}"))];
            let place = self.place(hex(tags.as_flattened()));
            (tags, json.as_ref().map(|json| self.key.seal(&place, format!("{group}\n{part}\n{json}").as_bytes())))
        };
        let rows: Vec<_> = edits.iter().map(seal).collect();
        self.database.transact(|transaction| {
            for ([group, part], sealed) in &rows {
                match sealed {
                    Some(sealed) => transaction
                        .prepare_cached("INSERT INTO parts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET sealed = ?4")?
                        .execute((&self.id, group, part, sealed))?,
                    None => transaction
                        .prepare_cached("DELETE FROM parts WHERE owner = ? AND group_tag = ? AND part_tag = ?")?
                        .execute((&self.id, group, part))?,
                };
            }
            also(transaction)
        })
    }
}
