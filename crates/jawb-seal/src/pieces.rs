//! Encryption of one large file in pieces, with AES-256-GCM. Processors do that several times as fast as XChaCha20.

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use zeroize::Zeroizing;

use crate::random;

/// How much longer a sealed piece is than the piece.
pub const TAG_BYTES: u64 = 16;

/// Seals the pieces of one file in their order, under a random key of its own.
///
/// A piece's index is its nonce. The sealer counts the pieces itself, so that no nonce is used twice.
pub struct PieceSealer {
    key: LessSafeKey,
    pieces_sealed: u64,
}

/// Opens the pieces that one [`PieceSealer`] has sealed. ring does not wipe its copy of the key when this is dropped.
pub struct PieceOpener(LessSafeKey);

fn nonce_of(index: u64) -> Nonce {
    let mut nonce = [0; NONCE_LEN];
    nonce[..8].copy_from_slice(&index.to_le_bytes());
    Nonce::assume_unique_for_key(nonce)
}

impl PieceSealer {
    pub fn random() -> Self {
        let bytes = Zeroizing::new(random::<32>());
        let key = UnboundKey::new(&AES_256_GCM, &*bytes).expect("AES-256 takes a key of 32 bytes");
        Self { key: LessSafeKey::new(key), pieces_sealed: 0 }
    }

    /// Encrypts the next piece in place, and appends its tag.
    pub fn seal(&mut self, piece: &mut Vec<u8>) {
        let sealing = self.key.seal_in_place_append_tag(nonce_of(self.pieces_sealed), Aad::empty(), piece);
        sealing.expect("nothing in memory is as long as the cipher's limit");
        self.pieces_sealed += 1;
    }

    pub fn finish(self) -> PieceOpener {
        PieceOpener(self.key)
    }
}

impl PieceOpener {
    /// What was sealed, or `None` for a piece of another file, another index or a changed byte.
    pub fn open(&self, index: u64, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let length = self.0.open_in_place(nonce_of(index), Aad::empty(), &mut sealed).ok()?.len();
        sealed.truncate(length);
        Some(sealed)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_piece_opens_only_whole_in_its_file_and_at_its_index(plain: Vec<u8>, at: usize) {
            let mut sealer = PieceSealer::random();
            let mut first = plain.clone();
            let mut second = plain.clone();
            sealer.seal(&mut first);
            sealer.seal(&mut second);
            let opener = sealer.finish();
            prop_assert_ne!(&first, &second);
            prop_assert_eq!(second.len() as u64, plain.len() as u64 + TAG_BYTES);
            prop_assert_eq!(opener.open(1, second.clone()), Some(plain));
            prop_assert_eq!(opener.open(1, first), None);
            prop_assert_eq!(PieceSealer::random().finish().open(1, second.clone()), None);
            let at = at % second.len();
            prop_assert_eq!(opener.open(1, second[..at].to_vec()), None);
            second[at] ^= 1;
            prop_assert_eq!(opener.open(1, second), None);
        }
    }
}
