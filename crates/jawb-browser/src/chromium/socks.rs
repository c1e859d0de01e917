//! The server's side of SOCKS5, limited to the parts that Chromium uses.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

const VERSION: u8 = 5;
const CONNECT: u8 = 1;

/// The answer to a request to connect.
pub fn reply(connected: bool) -> [u8; 10] {
    [VERSION, u8::from(!connected), 0, 1, 0, 0, 0, 0, 0, 0]
}

/// Greets a client, and reads where it wants to go.
pub async fn destination(client: &mut (impl AsyncRead + AsyncWrite + Unpin)) -> io::Result<(String, u16)> {
    async fn read_length_prefixed(client: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; client.read_u8().await?.into()];
        client.read_exact(&mut bytes).await.map(|_| bytes)
    }
    let invalid = || io::Error::from(io::ErrorKind::InvalidData);
    if client.read_u8().await? != VERSION || !read_length_prefixed(client).await?.contains(&0) {
        return Err(invalid());
    }
    client.write_all(&[VERSION, 0]).await?;
    let host = match client.read_u32().await?.to_be_bytes() {
        [VERSION, CONNECT, _, 1] => Ipv4Addr::from(client.read_u32().await?).to_string(),
        [VERSION, CONNECT, _, 3] => String::from_utf8(read_length_prefixed(client).await?).map_err(|_| invalid())?,
        [VERSION, CONNECT, _, 4] => Ipv6Addr::from(client.read_u128().await?).to_string(),
        _ => return Err(invalid()),
    };
    Ok((host, client.read_u16().await?))
}

#[cfg(test)]
mod tests {
    async fn destination(bytes: &[u8]) -> Option<(String, u16)> {
        super::destination(&mut tokio::io::join(bytes, Vec::new())).await.ok()
    }

    #[tokio::test]
    async fn reads_names_and_addresses() {
        assert_eq!(destination(b"\x05\x01\0\x05\x01\0\x03\x03a.b\0\x50").await, Some(("a.b".into(), 80)));
        assert_eq!(destination(b"\x05\x01\0\x05\x01\0\x01\x7f\0\0\x01\x01\xbb").await, Some(("127.0.0.1".into(), 443)));
    }

    #[tokio::test]
    async fn refuses_all_but_a_whole_connect() {
        let whole = b"\x05\x01\0\x05\x01\0\x03\x03a.b\0\x50";
        for end in 0..whole.len() {
            assert_eq!(destination(&whole[..end]).await, None);
        }
        assert_eq!(destination(b"\x05\x01\0\x05\x03\0\x03\x03a.b\0\x50").await, None, "UDP");
        assert_eq!(destination(b"GET / HTTP/1.1\r\n\r\n").await, None);
    }
}
