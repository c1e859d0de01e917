//! Finds the records in one direction of a TLS connection. Only their headers are read, which are not encrypted.

const HEADER_BYTES: usize = 5;

const CHANGE_CIPHER_SPEC: u8 = 20;
const ALERT: u8 = 21;
const HANDSHAKE: u8 = 22;
/// TLS 1.3 gives this type to every encrypted record, including alerts and the end of the handshake.
const APPLICATION_DATA: u8 = 23;

/// An alert in TLS 1.3, without padding: two bytes, the real type, and a tag of 16 bytes.
const ENCRYPTED_ALERT_BYTES: usize = 19;
/// A Finished message in TLS 1.2 is no longer than this, and a ClientHello is longer.
const LONGEST_FINISHED: usize = 128;

/// The header of one record.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    kind: u8,
    /// The length of the body.
    pub length: usize,
    /// Where the body starts, in the bytes that completed the header.
    pub body_offset: usize,
}

impl Record {
    pub fn is_change_cipher_spec(&self) -> bool {
        self.kind == CHANGE_CIPHER_SPEC
    }

    pub fn is_data(&self) -> bool {
        self.kind == APPLICATION_DATA
    }

    /// Whether this record, if it follows the client's ChangeCipherSpec, ends the client's handshake.
    pub fn may_be_finished(&self) -> bool {
        self.is_data() || (self.kind == HANDSHAKE && self.length <= LONGEST_FINISHED)
    }

    /// In TLS 1.3, an alert cannot be told from two bytes of data.
    pub fn may_be_alert(&self) -> bool {
        self.kind == ALERT || (self.is_data() && self.length == ENCRYPTED_ALERT_BYTES)
    }
}

/// A position in a stream of records.
#[derive(Default)]
pub struct Records {
    partial_header: Vec<u8>,
    body_bytes_left: usize,
}

impl Records {
    /// Takes the next bytes of the stream, and returns the records whose headers end in those bytes.
    pub fn read(&mut self, bytes: &[u8]) -> Vec<Record> {
        let mut records = Vec::new();
        let mut offset = 0;
        loop {
            let skipped = self.body_bytes_left.min(bytes.len() - offset);
            self.body_bytes_left -= skipped;
            offset += skipped;

            let Some(byte) = bytes.get(offset) else { return records };
            self.partial_header.push(*byte);
            offset += 1;
            if let Ok([kind, _, _, high, low]) = <[u8; HEADER_BYTES]>::try_from(self.partial_header.as_slice()) {
                let length = u16::from_be_bytes([high, low]).into();
                records.push(Record { kind, length, body_offset: offset });
                self.partial_header.clear();
                self.body_bytes_left = length;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_same_records_however_the_stream_is_cut() {
        let stream = b"\x16\x03\x01\0\x03abc\x17\x03\x03\0\0\x15\x03\x03\0\x02\x01\0";
        for size in 1..=stream.len() {
            let mut records = Records::default();
            let found = stream.chunks(size).flat_map(|chunk| records.read(chunk));
            let found: Vec<_> = found.map(|record| (record.kind, record.length)).collect();
            assert_eq!(found, [(HANDSHAKE, 3), (APPLICATION_DATA, 0), (ALERT, 2)], "in pieces of {size}");
        }
    }
}
