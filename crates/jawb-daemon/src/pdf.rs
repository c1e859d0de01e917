//! Reads a PDF in a process of its own, so that a hostile file can cost only that process.

use std::process::Stdio;

use jawb_protocol::facts::FileText;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use tokio::io::AsyncWriteExt;

/// Dropping the future kills the process.
pub async fn read(bytes: &[u8], show_hidden: bool) -> Result<FileText> {
    let run = async {
        let mut command = tokio::process::Command::new(jawb_os::this_program()?);
        command.args(["--read-pdf", if show_hidden { "all" } else { "visible" }]).kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(bytes).await?;
        }
        Ok::<_, std::io::Error>(serde_json::from_slice(&child.wait_with_output().await?.stdout)?)
    };
    run.await.unwrap_or_else(|_| {
        Err(Error::new(
            Code::Limit,
            "that PDF is too intricate to read",
            hint!["Save it with ", command("download URL"), "."],
        )
        .with_reason(Reason::UnreadableFile))
    })
}
