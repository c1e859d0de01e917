//! Encryption: XChaCha20-Poly1305 for values, HMAC-SHA256 for the names that they are found by, and AES-GCM for downloads.

mod pieces;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use hmac::{Hmac, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

pub use self::pieces::{PieceOpener, PieceSealer, TAG_BYTES};

const NONCE_BYTES: usize = 24;

/// A 256-bit key. It is wiped when it is dropped.
#[derive(Clone)]
pub struct Key(Zeroizing<[u8; 32]>);

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    bytes
}

impl Key {
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(bytes.into())
    }

    pub fn random() -> Self {
        Self::new(random())
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let byte = |pair: &[u8]| u8::try_from(digit(pair[0])? << 4 | digit(*pair.get(1)?)?).ok();
        hex.as_bytes().chunks(2).map(byte).collect::<Option<Vec<_>>>()?.try_into().ok().map(Self::new)
    }

    pub fn to_hex(&self) -> String {
        jawb_protocol::hex(&*self.0)
    }

    /// Stands for `name` without telling it.
    pub fn tag(&self, name: &str) -> [u8; 32] {
        let mac = <Hmac<Sha256> as Mac>::new_from_slice(&*self.0).expect("HMAC takes a key of any length");
        mac.chain_update(name).finalize().into_bytes().into()
    }

    /// The cipher has a key of its own, which no name's tag can be, since no name starts with a line break.
    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.tag("\ncipher").into())
    }

    /// A random nonce, then `plain` encrypted. It opens only at the same `place`.
    pub fn seal(&self, place: &str, plain: &[u8]) -> Vec<u8> {
        let nonce: [u8; NONCE_BYTES] = random();
        let sealed = self.cipher().encrypt(&nonce.into(), Payload { msg: plain, aad: place.as_bytes() });
        [&nonce[..], &sealed.expect("nothing in memory is as long as the cipher's limit")].concat()
    }

    /// What was sealed, or `None` for another key, another place or a changed byte.
    pub fn open(&self, place: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher().decrypt(&(*nonce).into(), Payload { msg, aad: place.as_bytes() }).ok()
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
        fn a_value_opens_only_whole_with_its_key_and_at_its_place(bytes: [u8; 32], plain: Vec<u8>, at: usize) {
            let key = Key::new(bytes);
            let mut sealed = key.seal("here", &plain);
            prop_assert_ne!(&sealed, &key.seal("here", &plain));
            prop_assert_eq!(Key::from_hex(&key.to_hex().to_uppercase()).unwrap().open("here", &sealed), Some(plain));
            prop_assert_eq!(key.open("there", &sealed), None);
            prop_assert_eq!(Key::new(bytes.map(|byte| !byte)).open("here", &sealed), None);
            let at = at % sealed.len();
            prop_assert_eq!(key.open("here", &sealed[..at]), None);
            sealed[at] ^= 1;
            prop_assert_eq!(key.open("here", &sealed), None);
        }
    }
}
