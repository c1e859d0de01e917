//! The table of commands. Routes, the OpenAPI document, the daemon's checks and the clients' lists all come from it.

/// Calls the macro `$then` with the table of commands. [`crate::access`] says what the last four columns mean.
#[macro_export]
macro_rules! command_table {
    ($($then:ident)::+ $(, $($before:tt)*)?) => {
        $($then)::+! {
            $($($before)*)?
            // Command        Route                Result         Class       Senders                 Loads     Page text
            Open,             "open",              Opened,        Navigate,   [Token, Key, Run],      Url,      Shows;
            OpenFiles,        "open-files",        Opened,        Navigate,   [Token, Key],           Found,    Shows;
            Back,             "back",              Opened,        Navigate,   [Token, App, Key, Run], Previous, Shows;
            Forward,          "forward",           Opened,        Navigate,   [Token, Key, Run],      Next,     Shows;
            Reload,           "reload",            Opened,        Navigate,   [Token, App, Key, Run], Current,  Shows;
            Tabs,             "tabs",              TabList,       Read,       [Token, AnyKey],        Nothing,  Quotes;
            Close,            "close",             Closed,        Navigate,   [Token, Key, Run],      Nothing,  Never;
            Wait,             "wait",              Waited,        Read,       [Token, Key, Run],      Nothing,  Shows;
            Observe,          "observe",           Observation,   Read,       [Token, Key, Run],      Url,      Shows;
            Read,             "read",              Reading,       Read,       [Token, Key, Run],      Url,      Shows;
            Screenshot,       "screenshot",        Image,         Read,       [Token, Key, Run],      Nothing,  Shows;
            Pdf,              "pdf",               Printed,       Read,       [Token, Key, Run],      Nothing,  Shows;
            Viewport,         "viewport",          Emulated,      Interact,   [Token, Key, Run],      Nothing,  Shows;
            Emulate,          "emulate",           Emulated,      Interact,   [Token, Key, Run],      Nothing,  Shows;
            Console,          "console",           Messages,      Read,       [Token, Key, Run],      Nothing,  Shows;
            Network,          "network",           Requests,      Read,       [Token, Key, Run],      Nothing,  Shows;
            Inspect,          "inspect",           Inspection,    Read,       [Token, Key, Run],      Nothing,  Shows;
            Audit,            "audit",             AuditReport,   Read,       [Token, Key, Run],      Nothing,  Shows;
            MockAdd,          "mock-add",          Mocks,         Script,     [Token, Key, Run],      Nothing,  Shows;
            MockList,         "mock-list",         Mocks,         Read,       [Token, Key, Run],      Nothing,  Quotes;
            MockClear,        "mock-clear",        Mocks,         Interact,   [Token, Key, Run],      Nothing,  Quotes;
            RecordStart,      "record-start",      Recording,     Read,       [Token, Key, Run],      Nothing,  Shows;
            RecordStop,       "record-stop",       Video,         Read,       [Token, Key, Run],      Nothing,  Shows;
            Media,            "media",             MediaList,     Read,       [Token, Key, Run],      Nothing,  Shows;
            MediaSave,        "media-save",        SavedFile,     Download,   [Token, Key, Run],      Found,    Shows;
            Tools,            "tools",             ToolList,      Read,       [Token, AnyKey, Run],   Nothing,  Shows;
            ToolCall,         "tool-call",         Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Click,            "click",             Acted,         Interact,   [Token, App, Key, Run], Nothing,  Shows;
            Dblclick,         "dblclick",          Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Rightclick,       "rightclick",        Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Drag,             "drag",              Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Eval,             "eval",              Acted,         Script,     [Token, Key, Run],      Nothing,  Shows;
            Hover,            "hover",             Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Submit,           "submit",            Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Check,            "check",             Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Uncheck,          "uncheck",           Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Fill,             "fill",              Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Type,             "type",              Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Paste,            "paste",             Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Press,            "press",             Acted,         Interact,   [Token, App, Key, Run], Nothing,  Shows;
            Select,           "select",            Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Scroll,           "scroll",            Acted,         Interact,   [Token, App, Key, Run], Nothing,  Shows;
            Upload,           "upload",            Acted,         Interact,   [Token, Key, Run],      Nothing,  Shows;
            Download,         "download",          SavedFile,     Download,   [Token, Key, Run],      Url,      Shows;
            Downloads,        "downloads-list",    DownloadList,  Read,       [Token],                Nothing,  Quotes;
            DownloadsSave,    "downloads-save",    SavedFile,     Download,   [Token],                Nothing,  Shows;
            ProfileList,      "profile-list",      Profiles,      Read,       [Token],                Nothing,  Never;
            ProfileCreate,    "profile-create",    Profiles,      Interact,   [Token],                Nothing,  Never;
            ProfileUse,       "profile-use",       Profiles,      Interact,   [Token],                Nothing,  Never;
            ProfileDelete,    "profile-delete",    Profiles,      Interact,   [Token],                Nothing,  Never;
            CookiesList,      "cookies-list",      Cookies,       Read,       [Token],                Nothing,  Quotes;
            CookiesClear,     "cookies-clear",     Tally,         Interact,   [Token],                Nothing,  Never;
            StorageExport,    "storage-export",    Exported,      Access,     [Token],                Nothing,  Quotes;
            StorageImport,    "storage-import",    Tally,         Interact,   [Token],                Nothing,  Never;
            StorageClear,     "storage-clear",     Tally,         Interact,   [Token],                Nothing,  Never;
            SecretSet,        "secret-set",        Secrets,       Credential, [Token],                Nothing,  Never;
            SecretList,       "secret-list",       Secrets,       Read,       [Token],                Nothing,  Never;
            SecretRm,         "secret-rm",         Secrets,       Interact,   [Token],                Nothing,  Never;
            ConfigList,       "config-list",       Configuration, Read,       [Token, App],           Nothing,  Never;
            ConfigGet,        "config-get",        Setting,       Read,       [Token],                Nothing,  Never;
            ConfigSet,        "config-set",        Setting,       Config,     [Token, App],           Nothing,  Never;
            ConfigUnset,      "config-unset",      Setting,       Config,     [Token],                Nothing,  Never;
            ConfigReload,     "config-reload",     Configuration, Config,     [Token],                Nothing,  Never;
            ExtensionInstall, "extension-install", Extension,     Extension,  [Token],                Nothing,  Never;
            ExtensionLoad,    "extension-load",    Extension,     Extension,  [Token],                Nothing,  Never;
            ExtensionList,    "extension-list",    Extensions,    Read,       [Token, App, AnyKey],   Nothing,  Never;
            ExtensionShow,    "extension-show",    Extension,     Read,       [Token],                Nothing,  Never;
            ExtensionEnable,  "extension-enable",  Extension,     Interact,   [Token, App],           Nothing,  Never;
            ExtensionDisable, "extension-disable", Extension,     Interact,   [Token, App],           Nothing,  Never;
            ExtensionRemove,  "extension-remove",  Extensions,    Interact,   [Token, App],           Nothing,  Never;
            ExtensionSearch,  "extension-search",  Offers,        Read,       [Token],                Nothing,  Never;
            TrustAdd,         "trust-add",         Trusted,       Extension,  [Token],                Nothing,  Never;
            TrustList,        "trust-list",        Trusted,       Read,       [Token],                Nothing,  Never;
            TrustRemove,      "trust-remove",      Trusted,       Interact,   [Token],                Nothing,  Never;
            IndexUpdate,      "index-update",      Trusted,       Read,       [Token],                Nothing,  Never;
            EgressCheck,      "egress-check",      Clearance,     Read,       [Token],                Nothing,  Never;
            ApiCall,          "tools/call",        ApiReply,      Read,       [Token, AnyKey],        Nothing,  Quotes;
            RunStart,         "run-start",         Run,           Read,       [Token, AnyKey],        Nothing,  Never;
            RunEnd,           "run-end",           Closed,        Navigate,   [Token, AnyKey],        Nothing,  Never;
            KeyCreate,        "key-create",        CreatedKey,    Access,     [Token, App],           Nothing,  Never;
            KeyList,          "key-list",          Keys,          Read,       [Token, App],           Nothing,  Never;
            KeyRevoke,        "key-revoke",        Keys,          Interact,   [Token, App],           Nothing,  Never;
            GrantCreate,      "grant-create",      Grant,         Access,     [Token],                Nothing,  Never;
            GrantList,        "grant-list",        GrantsGiven,   Read,       [Token, App],           Nothing,  Never;
            GrantRevoke,      "grant-revoke",      GrantsGiven,   Interact,   [Token, App],           Nothing,  Never;
            Handoff,          "handoff",           Opened,        Navigate,   [Token, Key],           Nothing,  Shows;
            Pause,            "pause",             TabList,       Read,       [Person, App],          Nothing,  Quotes;
            Resume,           "resume",            TabList,       Read,       [Person, App],          Nothing,  Quotes;
            Glance,           "glance",            Glimpse,       Read,       [Person, App],          Nothing,  Quotes;
            Watch,            "watch",             LiveView,      Read,       [Person, App],          Nothing,  Quotes;
            Input,            "input",             InputTaken,    Interact,   [Person, App],          Nothing,  Quotes;
            HoldPage,         "hold-page",         HeldPage,      Read,       [Person, App],          Nothing,  Quotes;
            Login,            "login",             Tally,         Navigate,   [Person],               Url,      Never;
            Outcome,          "outcome",           HoldOutcome,   Read,       [Token, NewKey],        Nothing,  Quotes;
            Cancel,           "cancel",            Canceled,      Read,       [Token, NewKey],        Nothing,  Never;
            Status,           "status",            StatusReport,  Read,       [Token, App, AnyKey],   Nothing,  Never;
            Doctor,           "doctor",            Checkup,       Read,       [Token],                Nothing,  Never;
            Shutdown,         "shutdown",          Stopping,      Navigate,   [Token],                Nothing,  Never;
            Purchases,        "purchases",         PurchaseList,  Read,       [Token, App],           Nothing,  Quotes;
            Trace,            "trace",             Steps,         Read,       [Token, App, AnyKey],   Nothing,  Quotes;
            TraceClear,       "trace-clear",       Cleared,       Read,       [Token],                Nothing,  Never;
        }
    };
}

/// Calls the macro `$then` with each command's type, route and result, and whether its answer can have page text.
#[macro_export]
macro_rules! with_commands {
    ($then:ident) => {
        $crate::command_table! { $crate::four_columns, $then [] }
    };
}

/// Cuts the rows of the table down to those of [`with_commands!`].
#[doc(hidden)]
#[macro_export]
macro_rules! four_columns {
    ($then:ident [$($done:tt)*]) => {
        $then! { $($done)* }
    };
    ($then:ident [$($done:tt)*] $command:ident, $name:literal, $output:ident, $_c:tt, $_s:tt, $_l:tt, Never; $($rest:tt)*) => {
        $crate::four_columns! { $then [$($done)* $command, $name, $output, false;] $($rest)* }
    };
    ($then:ident [$($done:tt)*] $command:ident, $name:literal, $output:ident, $_c:tt, $_s:tt, $_l:tt, $_t:tt; $($rest:tt)*) => {
        $crate::four_columns! { $then [$($done)* $command, $name, $output, true;] $($rest)* }
    };
}
