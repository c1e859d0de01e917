//! The values of `details.reason`.

use std::fmt::{self, Display};

use serde::Deserialize;

macro_rules! reasons {
    ($($variant:ident = $name:literal,)*) => {
        /// A finer cause than an error's code.
        ///
        /// It travels as a string, because the set grows and a client must be able to read a reason that it does not know.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
        #[non_exhaustive]
        pub enum Reason {
            $(
                #[doc = concat!("`", $name, "`")]
                #[serde(rename = $name)]
                $variant,
            )*
        }

        impl Reason {
            /// Every reason of this build.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in `details.reason`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

reasons! {
    // Finding a target, and acting on it.
    BadSelector = "bad_selector",
    Covered = "covered",
    Disabled = "disabled",
    DisabledOption = "disabled_option",
    DocumentGone = "document_gone",
    FormInvalid = "form_invalid",
    Format = "format",
    Hidden = "hidden",
    ManyOptions = "many_options",
    Moving = "moving",
    NeedsDecision = "needs_decision",
    NoFiles = "no_files",
    NoFocus = "no_focus",
    NoForm = "no_form",
    NoMedium = "no_medium",
    NoOption = "no_option",
    NoOptions = "no_options",
    OneFile = "one_file",
    OneOption = "one_option",
    Outside = "outside",
    PageError = "page_error",
    PageLeft = "page_left",
    CredentialsRefused = "credentials_refused",
    Readonly = "readonly",
    Relabelled = "relabelled",
    RevisionChanged = "revision_changed",
    Stale = "stale",
    StateUnchanged = "state_unchanged",
    Suggestions = "suggestions",
    TooLarge = "too_large",
    TooLong = "too_long",
    UnknownId = "unknown_id",
    Unreachable = "unreachable",
    ValueUnchanged = "value_unchanged",
    WrongKind = "wrong_kind",

    // Scripts, a page's tools and waiting.
    BadSchema = "bad_schema",
    Canceled = "canceled",
    NotLooked = "not_looked",
    NotMet = "not_met",
    ScriptThrew = "script_threw",
    ToolFailed = "tool_failed",
    UnknownTool = "unknown_tool",

    // Tabs, navigation and downloads.
    BrowserExited = "browser_exited",
    Download = "download",
    DownloadFailed = "download_failed",
    HttpError = "http_error",
    LaunchFailed = "launch_failed",
    NoDownload = "no_download",
    NoHistory = "no_history",
    NoTab = "no_tab",
    NotFound = "not_found",
    OtherProfile = "other_profile",
    PageCrashed = "page_crashed",
    TabClosed = "tab_closed",
    TooManyRedirects = "too_many_redirects",
    UnknownTab = "unknown_tab",
    UnreadableFile = "unreadable_file",

    // The network, and the rules on egress.
    BadCertificate = "bad_certificate",
    ConnectionFailed = "connection_failed",
    ConnectionRefused = "connection_refused",
    ControlPort = "control_port",
    HostDenied = "host_denied",
    HostNotAllowed = "host_not_allowed",
    LocalNetwork = "local_network",
    MetadataAddress = "metadata_address",
    NameNotResolved = "name_not_resolved",
    ProxyFailed = "proxy_failed",
    SchemeNotAllowed = "scheme_not_allowed",

    // Why an act needs a confirm.
    AddedHeader = "added_header",
    ApiWrite = "api_write",
    LocalFiles = "local_files",
    PasswordForm = "password_form",
    Permission = "permission",
    Script = "script",
    SecretField = "secret_field",
    UnknownType = "unknown_type",
    Upload = "upload",

    // Why an act or a request is held, or is refused as a purchase.
    AlwaysConfirm = "always_confirm",
    CardNumber = "card_number",
    CheckoutPath = "checkout_path",
    ConsequentialTool = "consequential_tool",
    DeclaredPurchase = "declared_purchase",
    Dialog = "dialog",
    FinalLabel = "final_label",
    FinalPage = "final_page",
    FinalPath = "final_path",
    MarkedForm = "marked_form",
    MockInCheckout = "mock_in_checkout",
    NotExamined = "not_examined",
    NothingToFill = "nothing_to_fill",
    OrderCall = "order_call",
    OrderWord = "order_word",
    PaymentChoice = "payment_choice",
    PaymentContext = "payment_context",
    PaymentFields = "payment_fields",
    PolicyPack = "policy_pack",
    PurchaseButton = "purchase_button",
    PurchaseDenied = "purchase_denied",
    PurchaseLabel = "purchase_label",
    SavedPaymentMethod = "saved_payment_method",
    SecondOrder = "second_order",
    Unreadable = "unreadable",

    // The state of a hold, or why an answer to it was not taken.
    AlreadyApproved = "already_approved",
    AlreadyCollected = "already_collected",
    ChannelDisabled = "channel_disabled",
    Collected = "collected",
    Denied = "denied",
    DigestMismatch = "digest_mismatch",
    Expired = "expired",
    PageChanged = "page_changed",
    Pending = "pending",
    Superseded = "superseded",
    UnknownHold = "unknown_hold",
    VerificationCanceled = "verification_canceled",
    VerificationFailed = "verification_failed",
    VerificationInProgress = "verification_in_progress",
    VerificationUnavailable = "verification_unavailable",

    // Who may send a command.
    ConfirmerRequired = "confirmer_required",
    ExceedsMaxEffect = "exceeds_max_effect",
    HostNotLoopback = "host_not_loopback",
    NoRun = "no_run",
    OriginNotAllowed = "origin_not_allowed",
    OutsideKeyScope = "outside_key_scope",
    OutsideMatches = "outside_matches",
    OutsideRunScope = "outside_run_scope",
    Paused = "paused",
    Resend = "resend",
    RunLimit = "run_limit",
    SecretNotGranted = "secret_not_granted",
    SessionNotGranted = "session_not_granted",

    // The daemon, profiles, secrets and the store.
    AlreadyRunning = "already_running",
    BadKeyfile = "bad_keyfile",
    CannotWrite = "cannot_write",
    DamagedStore = "damaged_store",
    DiskFull = "disk_full",
    NewerFormat = "newer_format",
    NoKey = "no_key",
    ProfileExists = "profile_exists",
    ProfileInUse = "profile_in_use",
    RestoreFailed = "restore_failed",
    ScriptInPage = "script_in_page",
    SecretInTab = "secret_in_tab",
    SecretOriginMismatch = "secret_origin_mismatch",
    StoreBusy = "store_busy",
    StoreLocked = "store_locked",
    UnknownProfile = "unknown_profile",
    UnknownSecret = "unknown_secret",
    WrongKey = "wrong_key",

    // Installing extensions, packages and indexes.
    AmbiguousName = "ambiguous_name",
    BadIndex = "bad_index",
    BadListing = "bad_listing",
    BadPackage = "bad_package",
    BadSignature = "bad_signature",
    CodeInstallNeedsVerification = "code_install_needs_verification",
    FetchFailed = "fetch_failed",
    IdIsListed = "id_is_listed",
    IndexRollback = "index_rollback",
    InvalidExtension = "invalid_extension",
    NotHttps = "not_https",
    NotInIndex = "not_in_index",
    NotInstalled = "not_installed",
    OtherExtension = "other_extension",
    PackageModified = "package_modified",
    Revoked = "revoked",
    UnknownExtension = "unknown_extension",

    // Running an extension's tool.
    ApiTool = "api_tool",
    BadInput = "bad_input",
    ExpectationFailed = "expectation_failed",
    ExtensionError = "extension_error",
    FailOn = "fail_on",
    HttpStatus = "http_status",
    InvalidOutput = "invalid_output",
    InvalidScenario = "invalid_scenario",
    MemoryLimit = "memory_limit",
    OutputLimit = "output_limit",
    OutsideFolder = "outside_folder",
    RuntimeMissing = "runtime_missing",
    UnknownReader = "unknown_reader",
    UnsupportedStep = "unsupported_step",
}

impl Reason {
    /// The reason with this name, if this build has one.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|reason| reason.as_str() == name)
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
