//! The lines of JSON that go to and from the process that started this one.

use std::io::{self, Write};

use jawb_protocol::component::{Message, Reply};

pub fn send(message: &Message) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())?;
    stdout.flush()
}

pub fn receive() -> io::Result<String> {
    io::stdin().lines().next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
}

pub fn ask(message: &Message) -> io::Result<Reply> {
    send(message)?;
    Ok(serde_json::from_str(&receive()?)?)
}
