//! Which form of a tool's result a host is given.

/// The hosts that are best served by text alone, by the start of the name that they give. The first three show the model
/// `structuredContent` in place of the text. Gemini CLI shows it both for an error. opencode uses only the text, and
/// needs the time limit that comes with it.
const HOSTS_FOR_TEXT: [&str; 5] =
    ["claude-code", "codex-mcp-client", "Visual Studio Code", "gemini-cli-mcp-client", "opencode"];

/// The value of `jawb mcp --results`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    /// `Text` for the hosts that are known to need it, and `Structured` for the rest.
    Auto,
    /// Only text and pictures. A wrong argument is a result too, so that the model can correct it.
    Text,
    /// The envelope, beside the text.
    Structured,
}

impl Results {
    /// Whether the host that calls itself `host` gets only text and pictures.
    pub(crate) fn are_text_for(self, host: &str) -> bool {
        match self {
            Self::Auto => HOSTS_FOR_TEXT.iter().any(|known| host.starts_with(known)),
            Self::Text => true,
            Self::Structured => false,
        }
    }
}
