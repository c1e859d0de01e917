//! Keys and signatures, in minisign's formats.

use std::io::Cursor;

use jawb_protocol::{Code, Error, Result};
use minisign::{KeyPair, PublicKey, SecretKey, SecretKeyBox, SignatureBox};

/// What a signature's file has after the name of what it signs.
pub const ENDING: &str = ".minisig";

fn lines(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').trim().replace("\r\n", "\n") + "\n"
}

/// The key in `text`, which is a key or the whole of its file.
pub fn public_key(text: &str) -> Result<String> {
    let key = PublicKey::from_base64(lines(text).lines().last().unwrap_or_default().trim());
    // What was given is not repeated, since it may be the secret one.
    key.map(|key| key.to_base64()).map_err(|_| {
        Error::new(Code::Usage, "that is no public key", "Give a minisign key, which begins with RW, or its .pub file.")
    })
}

/// A new secret key and its public one, each as the text of its file.
pub fn generate() -> Result<[String; 2]> {
    let files = KeyPair::generate_unencrypted_keypair().and_then(|KeyPair { pk, sk }| {
        Ok([sk.to_box(Some("a secret key of jawb's"))?.into_string(), pk.to_box()?.into_string()])
    });
    files.map_err(|error| Error::new(Code::Config, format!("cannot make a key: {error}"), "Try again."))
}

pub fn is_secret_key(file: &[u8]) -> bool {
    let text = str::from_utf8(file).ok().filter(|text| text.len() < 4096);
    text.is_some_and(|text| SecretKeyBox::from_string(&lines(text)).and_then(SecretKey::from_unencrypted_box).is_ok())
}

/// The signature of `bytes`, by the key whose file has the text `secret`.
pub fn sign(secret: &str, bytes: &[u8]) -> Result<String> {
    let key = SecretKeyBox::from_string(&lines(secret)).and_then(SecretKey::from_unencrypted_box);
    key.and_then(|key| minisign::sign(None, &key, bytes, None, None)).map(SignatureBox::into_string).map_err(|_| {
        Error::new(Code::Usage, "that is no secret key without a password", "Make one with `jawb hub keygen`.")
    })
}

/// Whether `signature` is right for `bytes`; or `None` if it does not claim to be by `key`.
pub fn check(key: &str, signature: &str, bytes: &[u8]) -> Option<bool> {
    let (key, signature) = (PublicKey::from_base64(key).ok()?, SignatureBox::from_string(&lines(signature)).ok()?);
    let is_right = || minisign::verify(&key, &signature, Cursor::new(bytes), true, false, false).is_ok();
    (key.keynum() == signature.keynum()).then(is_right)
}
