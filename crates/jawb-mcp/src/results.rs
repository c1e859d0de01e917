//! Which form of a tool's result a host is given.

/// The hosts that show the model `structuredContent` in place of the text, by the start of the name that they give.
const HOSTS_THAT_DROP_TEXT: [&str; 3] = ["claude-code", "codex-mcp-client", "Visual Studio Code"];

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
            Self::Auto => HOSTS_THAT_DROP_TEXT.iter().any(|known| host.starts_with(known)),
            Self::Text => true,
            Self::Structured => false,
        }
    }
}
