//! A reader's output as CSV, in which a spreadsheet finds no formula.

use jawb_protocol::{Code, Error, Result, hint};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::tables::Table;

/// A spreadsheet computes a cell that begins with one of these, also in the wide forms of East Asian keyboards.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The tables of `tables`, with an empty line between two; or the one list of objects that another reader has made.
pub fn to_csv(data: &Value) -> Result<String> {
    if let Ok(tables) = Vec::<Table>::deserialize(&data["tables"]) {
        let each = tables.iter().map(|table| write(&table.columns, &table.rows));
        return Ok(each.collect::<Result<Vec<_>>>()?.join("\n"));
    }
    let values = data.as_object().into_iter().flat_map(Map::values);
    let lists: Vec<_> = values.filter_map(|value| Vec::<Map<String, Value>>::deserialize(value).ok()).collect();
    let [records] = lists.as_slice() else {
        let message = "CSV needs an output that has exactly one list of objects";
        return Err(Error::new(Code::Usage, message, hint!["Give ", flag("format json"), "."]));
    };
    let columns: std::collections::BTreeSet<&String> = records.iter().flat_map(Map::keys).collect();
    let row_of = |record: &Map<String, Value>| columns.iter().map(|column| text_of(record.get(*column))).collect();
    write(&columns.iter().copied().cloned().collect::<Vec<_>>(), &records.iter().map(row_of).collect::<Vec<_>>())
}

fn text_of(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    }
}

fn as_text(cell: &str) -> String {
    if cell.trim_start().starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell.into() }
}

fn write(columns: &[String], rows: &[Vec<String>]) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Error::new(Code::Usage, format!("that cannot be CSV: {error}"), hint!["Give ", flag("format json"), "."])
    };
    // Some spreadsheets also split at a semicolon or a tab, so every cell is quoted.
    let mut writer = ::csv::WriterBuilder::new().quote_style(::csv::QuoteStyle::Always).from_writer(Vec::new());
    let header = Some(columns).filter(|columns| !columns.is_empty());
    for row in header.into_iter().chain(rows.iter().map(Vec::as_slice)) {
        writer.write_record(row.iter().map(|cell| as_text(cell))).map_err(|error| failed(&error))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_cell_reads_back_and_none_is_a_formula(rows in prop::collection::vec(["[a=+@ \t\n\",;－-]{0,5}"; 3], 1..5)) {
            let text = to_csv(&json!({ "tables": [{ "heading": null, "columns": [], "rows": rows }] })).unwrap();
            let mut reader = ::csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
            let cells: Vec<String> = reader.deserialize::<Vec<String>>().flat_map(|row| row.unwrap()).collect();
            prop_assert!(cells.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@', '－'])));
            let unmarked: Vec<_> = cells.iter().map(|cell| cell.trim_start_matches('\'')).collect();
            prop_assert_eq!(unmarked, rows.concat());
        }
    }
}
