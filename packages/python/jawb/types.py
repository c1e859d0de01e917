# Generated from the OpenAPI document by scripts/sdk-types. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class AccessibilityFault(TypedDict):
    """
    One of axe-core's rules that the page breaks.
    """

    count: int
    """
    How many elements break it.
    """
    elements: list[str]
    """
    A CSS selector for each of the first few.
    """
    help: str
    """
    What the rule asks for.
    """
    impact: str
    """
    `critical`, `serious`, `moderate` or `minor`.
    """
    rule: str
    """
    Such as `label`.
    """


class AddedHeader(TypedDict):
    """
    A header that a tab sends to one origin.
    """

    name: str
    """
    In lower case.
    """
    origin: str
    """
    Where it goes.
    """


class ApiReply(TypedDict):
    """
    What an API answered, with a status of success.
    """

    body: Any
    """
    Its JSON, or else its text, without the secrets.
    """
    status: int
    """
    The HTTP status.
    """
    tool: str
    """
    The tool's full name.
    """
    truncated: bool
    """
    Whether it went on past 1 MB. It is text then.
    """


class Approval(TypedDict):
    """
    The body of `POST /v1/confirmations/{pending}/approve`.
    """

    device: NotRequired[str | None]
    """
    From the desktop app: the paired device on which the person answered.
    """
    digest: str
    """
    The digest of the record that the person was shown.
    """
    steps: NotRequired[bool]
    """
    For a `step`: let this tab's further steps on this site pass for 10 minutes too.
    """


Backing: TypeAlias = Literal["builtin", "listed", "signed", "unlisted", "dev"]
"""
Who stands for an extension.
"""


class Bridge(TypedDict):
    """
    The browser behind the daemon.
    """

    path: NotRequired[str | None]
    """
    Chromium's executable.
    """
    pid: NotRequired[int | None]
    """
    Chromium's process, while it runs.
    """
    state: str
    """
    `running`, `stopped` (it starts with the next tab) or `missing`.
    """
    version: NotRequired[str | None]
    """
    Chromium's version, while it runs.
    """


class Canceled(TypedDict):
    """
    The daemon has been told.
    """


Change = TypedDict(
    "Change",
    {
        "from": str,
        "key": str,
        "to": str,
    },
)


Class: TypeAlias = Literal[
    "read",
    "navigate",
    "interact",
    "submit",
    "download",
    "upload",
    "credential",
    "script",
    "local-network",
    "purchase-like",
    "escalated",
    "access",
    "extension",
    "config",
]
"""
What kind of thing a command does. Later classes are stricter, and the strictest that fits wins.
"""


class Clearance(TypedDict):
    """
    How to download from an address that the rules allow.
    """

    certificates: list[str]
    """
    Those of `tls.trust` that count for it, as DER in base64.
    """
    loopback: bool
    """
    Whether it is on this machine.
    """


class Cleared(TypedDict):
    """
    How much was forgotten.
    """

    cleared: int
    """
    The number of steps.
    """


Code: TypeAlias = Literal[
    "E_NOT_FOUND",
    "E_AMBIGUOUS",
    "E_STALE",
    "E_NOT_ACTIONABLE",
    "E_NO_EFFECT",
    "E_NAVIGATION",
    "E_TAB_CRASHED",
    "E_RUN_FAILED",
    "E_USAGE",
    "E_CONFIG",
    "E_LIMIT",
    "E_DAEMON_UNAVAILABLE",
    "E_BROWSER_UNAVAILABLE",
    "E_HARNESS_DRIFT",
    "E_VERSION_MISMATCH",
    "E_UNAUTHORIZED",
    "E_TIMEOUT",
    "E_CONFIRMATION_REQUIRED",
    "E_POLICY_DENIED",
    "E_RATE_LIMITED",
]
"""
What kind of failure this is.
"""


class Component(TypedDict):
    """
    An extension's WebAssembly component, and its quotas for one call. It is in `extensions/DIGEST` of the data directory.
    """

    entry: str
    """
    Its file.
    """
    max_cpu_seconds: int
    """
    The time that it may compute for. Waiting for a page does not count.
    """
    max_output_mb: int
    """
    Its result, its files and its log together.
    """
    memory_mb: int
    """
    All of its memory.
    """


ConfirmToken: TypeAlias = str
"""
Confirms one exact request, once: `ct_…`.
"""


ConfirmedVia: TypeAlias = Literal[
    "yes",
    "token",
    "tty-asserted",
    "tty-verified",
    "prompt-verified",
    "desktop-asserted",
    "desktop-verified",
    "autonomous",
    "unattended",
]
"""
How an action was confirmed.
"""


class Cookie(TypedDict):
    """
    A cookie, with the field names of Playwright's storage state.
    """

    field_crHasCrossSiteAncestor: NotRequired[bool | None]
    """
    For a partitioned cookie, whether it was set in another site's frame.
    """
    domain: str
    """
    Its host. With a dot before it, that host's subdomains too.
    """
    expires: NotRequired[float]
    """
    Seconds since 1970, or -1 for a session cookie.
    """
    httpOnly: NotRequired[bool]
    """
    Whether scripts cannot read it.
    """
    name: str
    """
    Its name.
    """
    partitionKey: NotRequired[str | None]
    """
    For a partitioned cookie, the top-level site.
    """
    path: NotRequired[str]
    """
    Its path.
    """
    sameSite: NotRequired[str | None]
    """
    `Strict`, `Lax` or `None`, if the site said.
    """
    secure: NotRequired[bool]
    """
    Whether it needs HTTPS.
    """
    value: str
    """
    Its value.
    """


class Cookies(TypedDict):
    """
    A profile's cookies.
    """

    cookies: list[Cookie]
    """
    By host and name.
    """
    profile: str
    """
    The profile.
    """


Decision: TypeAlias = Literal["allow", "confirm", "deny"]
"""
The policy's answer.
"""


class Dialog(TypedDict):
    """
    An `alert`, `confirm`, `prompt` or `beforeunload` dialog.
    """

    accepted: bool
    """
    Whether it was accepted or dismissed.
    """
    message: str
    """
    Its text.
    """
    type: str
    """
    Which of the four it was.
    """
    untrusted: bool
    """
    Always true: the page wrote the message.
    """


DialogAnswer: TypeAlias = Literal["dismiss", "accept"]
"""
What to do with a JavaScript dialog.
"""


Direction: TypeAlias = Literal["up", "down", "top", "bottom", "left", "right"]
"""
Which way to scroll.
"""


DownloadId: TypeAlias = str
"""
Names a download: `d_…`.
"""


DownloadState: TypeAlias = Literal["in_progress", "complete", "unconfirmed", "failed"]
"""
How far a download has come.
"""


Effect: TypeAlias = Literal["read", "act", "submit", "credential", "purchase"]
"""
How much a step does. Each includes those before it.
"""


class Element(TypedDict):
    """
    One control, or one run of text.
    """

    frame: NotRequired[str | None]
    """
    The origin of the frame that it came from, unless that is the main frame.
    """
    hidden: NotRequired[str | None]
    """
    With `show_hidden`: why a person could not see it.
    """
    id: NotRequired[int | None]
    """
    What to act on. It belongs to one thing and is never reused in its tab.
    """
    label: str
    """
    The name, or for role `text` the text.
    """
    placeholder: NotRequired[str | None]
    """
    What an empty field shows, unless that is its label.
    """
    role: str
    """
    An ARIA role, `clickable` for any other element that reacts to the pointer, or `text`.
    """
    states: NotRequired[list[str]]
    """
    Such as `checked`, `disabled`, `expanded` or `12 options`.
    """
    url: NotRequired[str | None]
    """
    Where a link leads. It is given for a link without a name, and with `urls` for every link.
    """
    value: NotRequired[str | None]
    """
    What a field holds. Passwords and card numbers are masked.
    """
    within: NotRequired[str | None]
    """
    The name of the group or dialog that a control belongs to. Among an error's candidates: the words of its row
    or card, which tell it from the others.
    """


ThrottleItem: TypeAlias = int


Ending: TypeAlias = Literal["done", "not_sent", "failed", "uncertain"]
"""
What came of a hold.
"""


class Exported(TypedDict):
    """
    A profile's state.
    """

    content: NotRequired[str]
    """
    The text of a file in Playwright's storage-state JSON. The CLI writes it to `path` instead.
    """
    cookies: int
    """
    How many cookies.
    """
    done: str
    """
    `exported`, `imported` or `cleared`.
    """
    origins: int
    """
    How many origins' storage.
    """
    path: NotRequired[str | None]
    """
    Where the CLI has written it.
    """
    profile: str
    """
    The profile.
    """


class ExtensionTool(TypedDict):
    """
    One tool of an extension.
    """

    description: str
    """
    What it says that it does.
    """
    effect: Effect
    input_schema: Any
    """
    The JSON Schema of its input.
    """
    max_effect: Effect
    name: str
    """
    The extension's id, a dot, and its own name.
    """
    runner: str
    """
    `steps`, `exec`, `wasm`, `script`, `fields`, `http`, or one of jawb's own.
    """


class File(TypedDict):
    """
    A file to upload.
    """

    data: str
    """
    Its bytes, in base64.
    """
    folder: NotRequired[str | None]
    """
    If a whole folder is uploaded: the path from that folder to the file's own, such as `photos/2026`.
    """
    name: str
    """
    Its name, without a folder.
    """
    type: NotRequired[str]
    """
    Its media type.
    """


class Finding(TypedDict):
    """
    One thing that `doctor` found to work.
    """

    detail: str
    """
    What was found.
    """
    fix: NotRequired[str | None]
    """
    What would make it better.
    """
    name: str
    """
    What was tried.
    """


class FormField(TypedDict):
    """
    One field in a [`Summary`].
    """

    name: str
    """
    Its label, or else its name.
    """
    value: str
    """
    Its value.
    """


Format: TypeAlias = Literal["md", "text", "json", "csv"]
"""
The form of a reading's content.
"""


class Glimpse(TypedDict):
    """
    A picture of a viewport.
    """

    data: str
    """
    The JPEG, in base64.
    """
    outline: NotRequired[list[float] | None]
    """
    Left, top, width and height in its pixels, if the page could tell.
    """


class GrantCreate(TypedDict):
    """
    Lets one key use one secret through one tool. That is held for a person.
    """

    account: str
    """
    The secret's name.
    """
    expires_in_s: int
    """
    For how long it counts.
    """
    key: str
    """
    The key's name.
    """
    tool: str
    """
    The tool's full name, or an ending of it that is unique.
    """
    uses: int
    """
    How many calls it covers.
    """
    window: NotRequired[str | None]
    """
    The time of day in which it counts, in UTC, such as `09:00-17:00`. Without it, all day.
    """


class Grants(TypedDict):
    """
    All that a run of an extension may use.
    """

    files: list[str]
    """
    `write:FOLDER`, under the working directory.
    """
    max_effect: Effect
    max_run_seconds: int
    """
    The length of one run.
    """
    max_steps: int
    """
    Commands in one run.
    """
    origins: list[str]
    """
    Where its tabs may go, such as `https://*.example.com` or `http://localhost:*`.
    """
    secrets: list[str]
    """
    The names of the secrets that it may fill.
    """
    sessions: list[str]
    """
    `incognito`, or `profile:NAME`.
    """


class Health(TypedDict):
    """
    The answer of `GET /v1/health`.
    """

    api_level: int
    """
    The daemon's API level.
    """
    proof: NotRequired[str | None]
    """
    With `?challenge=C`: the hex HMAC-SHA256 of `C`, keyed by `daemon.token`; or with `&key=ID`, by that key's hash.
    """
    version: str
    """
    The daemon's version.
    """


class HeldPage(TypedDict):
    """
    A page as it was when something on it was held.
    """

    picture: NotRequired[Glimpse | None]
    """
    Its picture, with card numbers and secrets covered, if one could be taken.
    """
    prices: list[str]
    """
    Its rows that have a price, such as the items and the total.
    """


class HintPart1(TypedDict):
    """
    Words that are the same for every client.
    """

    text: str


class HintPart2(TypedDict):
    """
    The advice to run this command. The client supplies the verb.
    """

    run: str


class HintPart3(TypedDict):
    """
    A mention of this command.
    """

    command: str


class HintPart4(TypedDict):
    """
    A flag without its dashes, and then any value: `find TEXT`.
    """

    flag: str


HoldKind: TypeAlias = Literal["step", "order"]
"""
How near a held purchase is to spending money.
"""


HoldState: TypeAlias = Literal["pending", "approved", "completed", "denied", "expired"]
"""
Where a hold stands.
"""


class InputEvent1(TypedDict):
    """
    The pointer moves to this place.
    """

    at: list[float]
    """
    Across and down.
    """
    type: Literal["move"]


class InputEvent3(TypedDict):
    """
    The main button goes up, or the finger is lifted.
    """

    at: list[float]
    """
    Across and down.
    """
    type: Literal["release"]


class InputEvent4(TypedDict):
    """
    A finger begins to swipe. `move` and `release` then stand for that finger.
    """

    at: list[float]
    """
    Across and down.
    """
    type: Literal["touch"]


class InputEvent5(TypedDict):
    """
    The wheel turns.
    """

    at: list[float]
    """
    Across and down.
    """
    by: list[float]
    """
    Pixels to the right and down.
    """
    type: Literal["wheel"]


class InputEvent6(TypedDict):
    """
    A key or a chord, as `press` names it.
    """

    key: str
    """
    Such as `a`, `Enter` or `Control+z`.
    """
    type: Literal["key"]


class InputEvent7(TypedDict):
    """
    Text that is pasted, or that comes from a phone's keyboard or an input method.
    """

    text: str
    """
    All of it.
    """
    type: Literal["text"]


class InputEvent8(TypedDict):
    """
    Accepts the open dialog, or gives the open picker its value.
    """

    text: NotRequired[str]
    """
    For a `prompt` or a picker.
    """
    type: Literal["answer"]


class InputEvent9(TypedDict):
    """
    Answers the demand for a user name and a password.
    """

    password: str
    """
    The password.
    """
    type: Literal["credentials"]
    user: str
    """
    The user name.
    """


class InputEvent10(TypedDict):
    """
    Picks from the open list.
    """

    index: int
    """
    Which option, from 0.
    """
    type: Literal["options"]


class InputEvent11(TypedDict):
    """
    Answers the open file chooser.
    """

    files: list[File]
    """
    The files.
    """
    type: Literal["files"]


class InputEvent12(TypedDict):
    """
    Cancels whatever prompt is open.
    """

    type: Literal["dismiss"]


SizeItem: TypeAlias = int


class InputEvent13(TypedDict):
    """
    Gives the viewport this size until the tab is handed back.
    """

    size: list[SizeItem]
    """
    Width and height.
    """
    type: Literal["resize"]


class InputTaken(TypedDict):
    """
    The tab has been given every event.
    """


class KeyCreate(TypedDict):
    """
    Makes a key. That is held for a person, and `await_confirm` then gives the key, once.
    """

    confirm_all: NotRequired[bool]
    """
    Each write is held for a person.
    """
    expires_in_s: NotRequired[int | None]
    """
    For how long it works. Without it, it works until it is revoked.
    """
    full_trace: NotRequired[bool]
    """
    Its steps in the trace are whole.
    """
    name: NotRequired[str]
    """
    Up to 64 letters, digits, `-` and `_`.
    """
    origins: NotRequired[list[str]]
    """
    Where its tabs may go. Without any, they may go anywhere.
    """
    scopes: NotRequired[list[str]]
    """
    `read`, `act`, `submit`, each with those before it, and `tool:PATTERN`.
    """
    unattended: NotRequired[bool]
    """
    Within its scopes, nothing needs a confirm.
    """
    use_profile: NotRequired[str | None]
    """
    The profile of its tabs. Without one, they are incognito.
    """
    writes_per_minute: NotRequired[int | None]
    """
    To each host or tool. The default is 10.
    """


class KeyInfo(TypedDict):
    """
    A key, without its value.
    """

    created_ms: int
    """
    When it was made, in milliseconds since 1970.
    """
    id: str
    """
    The start of its hash, as the trace has it.
    """
    installations: list[str]
    """
    The installations from which a person has let it be used.
    """
    terms: KeyCreate


class Keys(TypedDict):
    """
    The keys.
    """

    keys: list[KeyInfo]
    """
    Oldest first.
    """
    revoked: NotRequired[str | None]
    """
    The one that has just been revoked.
    """


Level: TypeAlias = Literal["error", "warning", "info", "debug"]
"""
How grave a console message is. Graver ones come first.
"""


class Medium(TypedDict):
    """
    A picture, a sound or a film.
    """

    height: int
    """
    Its own, in pixels, or 0 where that is not known.
    """
    id: int
    """
    Its id, as in an observation.
    """
    label: str
    """
    Its name.
    """
    type: str
    """
    `image`, `audio` or `video`.
    """
    url: str
    """
    The start of its address.
    """
    width: int
    """
    Its own, in pixels, or 0 where that is not known.
    """


class Message(TypedDict):
    """
    One console message.
    """

    count: int
    """
    How many times in a row it was logged.
    """
    level: Level
    source: NotRequired[str | None]
    """
    The script and line that it came from.
    """
    text: str
    """
    Its text.
    """


class Mock(TypedDict):
    """
    One mock.
    """

    abort: bool
    """
    Whether it fails the request.
    """
    body_bytes: int
    """
    The size of its body.
    """
    delay_ms: int
    """
    How long it waits.
    """
    glob: str
    """
    The addresses that it answers.
    """
    hits: int
    """
    How many requests it has matched.
    """
    status: NotRequired[int | None]
    """
    The status that it answers with, unless it aborts or only delays.
    """


Modifier: TypeAlias = Literal["Shift", "Control", "Alt", "Meta"]
"""
A key that is held down during a click.
"""


class Offer(TypedDict):
    """
    One version of a listed extension.
    """

    homepage: NotRequired[str | None]
    """
    Where to read of it.
    """
    id: str
    """
    Its id.
    """
    owners: list[str]
    """
    The GitHub accounts that own its listing.
    """
    purpose: str
    """
    What it says that it is for.
    """
    sha256: str
    """
    The SHA-256 of its package.
    """
    shape: str
    """
    Its shape.
    """
    source: str
    """
    Where its package is. In an index, that is relative to the index.
    """
    version: str
    """
    Its version.
    """


class Offers(TypedDict):
    """
    What the indexes have.
    """

    offers: list[Offer]
    """
    By id, with the newest version first. None is revoked.
    """


class Overflow(TypedDict):
    """
    A page that is wider than its viewport.
    """

    elements: list[str]
    """
    The outermost elements that stick out, widest first.
    """
    page_width: int
    """
    In pixels.
    """
    viewport_width: int
    """
    In pixels.
    """


class PackRule(TypedDict):
    """
    One rule of a policy pack that is in force.
    """

    list: str
    """
    The list that it is in: `always_confirm`, `deny_hosts`, `purchase_phrases` or `order_calls`.
    """
    rule: str
    """
    The rule.
    """


class PackageFile(TypedDict):
    """
    A `.tar.gz` of an extension.
    """

    data: str
    """
    Its bytes, in base64.
    """
    sha256: NotRequired[str | None]
    """
    The SHA-256 that it must have.
    """
    signature: NotRequired[str | None]
    """
    The text of its `.minisig`.
    """
    source: str
    """
    The file or the address that it came from. The daemon never opens it.
    """


class Payload(TypedDict):
    """
    One direction of an exchange.
    """

    body: NotRequired[str | None]
    """
    The start of the body, unless it is binary or the browser no longer has it.
    """
    headers: dict[str, str]
    """
    Their names are in lower case. Cookies are never among them.
    """


PendingId: TypeAlias = str
"""
Names a hold: `pc_…`.
"""


class Permission(TypedDict):
    """
    A permission of one origin. It holds in every tab of the session.
    """

    granted: bool
    """
    Whether it is granted. Otherwise it is denied.
    """
    name: str
    """
    Such as `notifications`.
    """
    origin: str
    """
    Whose it is.
    """


class Printed(TypedDict):
    """
    A printed page.
    """

    data: NotRequired[str]
    """
    The PDF, in base64. The CLI gives `path` instead.
    """
    path: NotRequired[str | None]
    """
    The file that the CLI wrote.
    """
    size: int
    """
    In bytes.
    """


class ProfileInfo(TypedDict):
    """
    One profile.
    """

    current: bool
    """
    Whether the caller's new tabs use it.
    """
    name: str
    """
    Its name.
    """
    tabs: int
    """
    How many of its tabs are open.
    """


class Profiles(TypedDict):
    """
    The profiles, as they are now.
    """

    deleted: NotRequired[str | None]
    """
    The one that has just been deleted.
    """
    profiles: list[ProfileInfo]
    """
    By name.
    """


class Prompt1(TypedDict):
    """
    A page's dialog. An `answer` ends it.
    """

    kind: Literal["dialog"]
    message: str
    """
    The page's words.
    """
    text: str
    """
    What a `prompt` is filled with at first.
    """
    type: str
    """
    `alert`, `confirm`, `prompt` or `beforeunload`.
    """


class Prompt2(TypedDict):
    """
    A server's demand for a user name and a password. `credentials` ends it.
    """

    kind: Literal["credentials"]
    site: str
    """
    Who asks.
    """


class Prompt3(TypedDict):
    """
    A file chooser. `files` ends it.
    """

    is_multiple: bool
    """
    Whether it takes several.
    """
    kind: Literal["files"]


class Prompt5(TypedDict):
    """
    The picker of a date, a time or a colour. An `answer` ends it.
    """

    data: list[str]
    """
    Its value, and its least and greatest.
    """
    kind: Literal["picker"]
    label: str
    """
    The field's name.
    """
    type: str
    """
    The `type` of the input.
    """


class PromptOption(TypedDict):
    """
    One option in a [`Prompt`].
    """

    is_disabled: bool
    """
    Whether it cannot be chosen.
    """
    is_selected: bool
    """
    Whether it is chosen now.
    """
    label: str
    """
    Its words.
    """


class Purchase(TypedDict):
    """
    One order that was held, and what came of it.
    """

    action: str
    """
    What was held, such as `click on button "Place order"`.
    """
    agent: NotRequired[str | None]
    """
    The agent or key that asked. An agent's name is its own claim.
    """
    amount: NotRequired[str | None]
    """
    The total as the page showed it, or null when the page did not make it clear.
    """
    answer: str
    """
    `waiting`, `approved`, `denied`, `expired` or `withdrawn`.
    """
    answered_by: NotRequired[str | None]
    """
    `terminal`, `prompt`, or the name of a paired device.
    """
    ending: NotRequired[Ending | None]
    """
    What came of it, once it has ended. A record from before API level 43 has none.
    """
    outcome: str
    """
    What came of it, in words.
    """
    pending: PendingId
    picture: NotRequired[str | None]
    """
    With `pending`: a JPEG of the page when it was held, in base64, with card numbers covered.
    """
    profile: NotRequired[str | None]
    """
    The profile that it was in.
    """
    site: NotRequired[str | None]
    """
    The host of its page.
    """
    time_ms: int
    """
    When it was held, in milliseconds since 1970.
    """


class PurchaseList(TypedDict):
    """
    Orders that were held.
    """

    older: int
    """
    How many older ones are left out.
    """
    purchases: list[Purchase]
    """
    Newest first.
    """


class Reading(TypedDict):
    """
    A page's content.
    """

    article: NotRequired[bool]
    """
    Whether this is only the page's article. `full` has what stands around it, such as its date and comments.
    """
    content: str
    """
    The content.
    """
    data: NotRequired[Any]
    """
    A reader's output, unless a `page` or CSV was asked for.
    """
    hidden: dict[str, int]
    """
    Text that a person could not read.
    """
    page: int
    """
    Which page of the output this is.
    """
    pages: int
    """
    How many pages the output has.
    """
    reader: NotRequired[str | None]
    """
    The reader that made `content`, which is then JSON or CSV.
    """
    route: str
    """
    `js` when the page's scripts ran, or else `static`.
    """
    status: NotRequired[int | None]
    """
    The HTTP status.
    """
    title: str
    """
    The page's title.
    """
    url: str
    """
    The page's address.
    """


RunId: TypeAlias = str
"""
Names a run of an extension's tool: `r_…`.
"""


class Runtime(TypedDict):
    """
    How an extension's code starts. Its files are in `extensions/DIGEST` of the data directory.
    """

    entry: str
    """
    The module that exports `activate`.
    """
    memory_mb: int
    """
    The cap on its heap.
    """
    node: str
    """
    The versions of Node.js that it runs on.
    """


class SavedFile(TypedDict):
    """
    A download and its bytes.
    """

    data: NotRequired[str]
    """
    Its bytes, in base64. The CLI gives `path` instead.
    """
    id: DownloadId
    name: str
    """
    The name that the page suggests.
    """
    path: NotRequired[str | None]
    """
    The file that the CLI wrote.
    """
    size: int
    """
    In bytes, so far.
    """
    state: DownloadState
    ticket: NotRequired[str | None]
    """
    With the header `x-jawb-tickets`: `GET /v1/files/TICKET` gives the bytes to the same caller, once, within a minute.
    """
    type: str
    """
    Its media type, by its name.
    """
    url: str
    """
    Where it comes from.
    """


class SecretInfo(TypedDict):
    """
    One secret, without its value.
    """

    name: str
    """
    Its name.
    """
    origins: list[str]
    """
    Where it may be filled.
    """


class Secrets(TypedDict):
    """
    The secrets that were listed or set.
    """

    removed: NotRequired[str | None]
    """
    The one that has just been removed.
    """
    secrets: list[SecretInfo]
    """
    By name.
    """


class Setting(TypedDict):
    """
    One setting.
    """

    configured: Any
    """
    What the file says. It differs while no person has agreed to it.
    """
    is_default: NotRequired[bool]
    """
    Whether what is in force is what jawb has without any file.
    """
    key: str
    """
    Its name.
    """
    value: Any
    """
    What is in force.
    """


Shape: TypeAlias = Literal[
    "workflow", "code", "api-tools", "policy-pack", "site-tools", "reader"
]
"""
What an extension is made of.
"""


class StatusReport(TypedDict):
    """
    The daemon's state.
    """

    api_level: int
    """
    The API level.
    """
    app_is_open: NotRequired[bool]
    """
    Whether a person has the desktop app open.
    """
    approval_assurance: str
    """
    What an approval proves: `asserted` or `verified`.
    """
    bridge: Bridge
    held: int
    """
    How many holds wait for a person.
    """
    pid: int
    """
    The daemon's process.
    """
    profile: str
    """
    The profile that new tabs use.
    """
    tabs: int
    """
    How many tabs are open.
    """
    url: str
    """
    Where it listens.
    """
    vault_store: str
    """
    Where the keys of saved state live: `keyfile`, `secret-service`, `keychain` or `credential-manager`.
    With `none` nothing is saved, and `locked` is a store that cannot be opened.
    """
    version: str
    """
    The daemon's version.
    """


StepKind: TypeAlias = Literal["holds", "failures", "settings"]
"""
A kind of step that `trace` can be narrowed to.
"""


class Stopping(TypedDict):
    """
    The daemon that is stopping.
    """

    pid: NotRequired[int | None]
    """
    Its process, or null when none ran.
    """


class SummaryTarget(TypedDict):
    """
    The control in a [`Summary`].
    """

    id: NotRequired[int | None]
    """
    Its id in the tab.
    """
    label: str
    """
    Its label.
    """
    role: str
    """
    Its role.
    """


TabId: TypeAlias = str
"""
Names a tab: `t_…`.
"""


class TabInfo(TypedDict):
    """
    An open tab.
    """

    crashed: NotRequired[bool]
    """
    Whether its process has died.
    """
    current: NotRequired[bool]
    """
    Whether this is the calling agent's current tab.
    """
    incognito: NotRequired[bool]
    """
    Whether it is in an in-memory session, named or not.
    """
    opener: NotRequired[TabId | None]
    """
    The tab whose page opened this one.
    """
    profile: NotRequired[str | None]
    """
    Its profile, unless it is incognito.
    """
    session: NotRequired[str | None]
    """
    The name of its in-memory session.
    """
    tab: TabId
    title: str
    """
    The page's title.
    """
    url: str
    """
    The page's address.
    """


class TabList(TypedDict):
    """
    The open tabs.
    """

    tabs: list[TabInfo]
    """
    Oldest first.
    """


class Tally(TypedDict):
    """
    How much of a profile was exported, imported or cleared.
    """

    cookies: int
    """
    How many cookies.
    """
    done: str
    """
    `exported`, `imported` or `cleared`.
    """
    origins: int
    """
    How many origins' storage.
    """
    profile: str
    """
    The profile.
    """


AtItem: TypeAlias = int


class Target(TypedDict):
    """
    An element: an `id`, or exactly one of `text`, `role`, `css` and `at`.
    """

    at: NotRequired[list[AtItem] | None]
    """
    Whatever lies at this place in the viewport, as pixels from its left and its top.
    """
    css: NotRequired[str | None]
    """
    A CSS selector, tried in every frame and shadow root.
    """
    id: NotRequired[int | None]
    """
    An id from an observation or a diff.
    """
    id_revision: NotRequired[int | None]
    """
    With `id`: fail unless the tab is still at this revision.
    """
    nth: NotRequired[int | None]
    """
    Which of several matches, from 1.
    """
    role: NotRequired[str | None]
    """
    `ROLE` or `ROLE:NAME`.
    """
    text: NotRequired[str | None]
    """
    A label or visible text. An exact match beats a partial one.
    """


class Timings(TypedDict):
    """
    How the page loaded in this tab. A time is in milliseconds from the start of its navigation, or null if it has not come.
    """

    cls: float
    """
    Cumulative Layout Shift.
    """
    dom_content_loaded_ms: NotRequired[int | None]
    """
    The end of `DOMContentLoaded`.
    """
    fcp_ms: NotRequired[int | None]
    """
    First Contentful Paint.
    """
    inp_ms: NotRequired[int | None]
    """
    The slowest interaction so far. Apart from the first, Chromium keeps only those of 104 ms or more.
    """
    lcp_ms: NotRequired[int | None]
    """
    Largest Contentful Paint.
    """
    load_ms: NotRequired[int | None]
    """
    The end of `load`.
    """
    ttfb_ms: NotRequired[int | None]
    """
    The first byte of the document.
    """


class Tool(TypedDict):
    """
    One tool. All but `source` and `origin` is its maker's claim.
    """

    consequential: NotRequired[bool]
    """
    Whether it says that its effects are hard to undo. A call of it is held for a person.
    """
    description: str
    """
    What it says that it does.
    """
    hidden_characters: NotRequired[bool]
    """
    Whether invisible characters were stripped from its texts.
    """
    input_schema: Any
    """
    The JSON Schema of its input, or null where that is left out.
    """
    name: str
    """
    What to call.
    """
    origin: NotRequired[str | None]
    """
    The origin of the frame that offers it.
    """
    read_only: bool
    """
    Whether it claims to change nothing.
    """
    source: str
    """
    `page`, or the id of its extension.
    """


TraceId: TypeAlias = str
"""
Names a step of the trace: `tr_…`.
"""


Trust: TypeAlias = Literal["untrusted_page_content"]
"""
How far an envelope's text can be believed.
"""


class TrustedKey(TypedDict):
    """
    One trusted key.
    """

    age_s: NotRequired[int | None]
    """
    How long ago it was taken in.
    """
    built_in: bool
    """
    Whether it was compiled in.
    """
    current: bool
    """
    Whether that has not yet expired.
    """
    index: NotRequired[str | None]
    """
    Where its index is.
    """
    key: str
    """
    The key.
    """
    serial: NotRequired[int | None]
    """
    That of the latest index that was taken in.
    """


class Video(TypedDict):
    """
    A video of a tab.
    """

    data: NotRequired[str]
    """
    The WebM file, in base64. The CLI gives `path` instead.
    """
    duration_ms: int
    """
    Its length. A pause in which the page stood still is shortened.
    """
    height: int
    """
    In pixels.
    """
    path: NotRequired[str | None]
    """
    The file that the CLI wrote.
    """
    tab: TabId
    width: int
    """
    In pixels.
    """


class OpenFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    auth: NotRequired[str | None]
    """
    `vault:NAME` of a secret that holds `USER:PASSWORD`, for HTTP Basic and Digest at that secret's origins.
    """
    color_scheme: NotRequired[str | None]
    """
    Set this colour scheme before the page loads.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    incognito: NotRequired[bool]
    """
    Use a fresh in-memory session, which ends with its last tab.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    session: NotRequired[str | None]
    """
    Use the in-memory session of this name, which tabs share.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    viewport: NotRequired[str | None]
    """
    Set this viewport before the page loads.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class OpenFilesFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    allow_other_origins: NotRequired[bool]
    """
    Let the page reach other origins. That needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ObserveFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    element: NotRequired[int | None]
    """
    Only what is inside the element with this id.
    """
    find: NotRequired[str | None]
    """
    Only elements that contain this text, and their neighbours, from the whole page.
    """
    full: NotRequired[bool]
    """
    Everything, without a budget.
    """
    interactive_only: NotRequired[bool]
    """
    Only elements that have an id.
    """
    js: NotRequired[bool]
    """
    Changes nothing: an observed page always runs its scripts.
    """
    page: NotRequired[int | None]
    """
    This 8 KB page of the whole list, from 1.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    show_hidden: NotRequired[bool]
    """
    Keep what a person could not see, marked with the reason.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    url: NotRequired[str | None]
    """
    Open this page first.
    """
    urls: NotRequired[bool]
    """
    Give the address of every link.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ReadFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    element: NotRequired[int | None]
    """
    Only what is inside the element with this id.
    """
    format: NotRequired[Format]
    full: NotRequired[bool]
    """
    The whole page, with the site's navigation, header and footer.
    """
    js: NotRequired[bool]
    """
    With `url`: run the page's scripts, even if it has content without them.
    """
    page: NotRequired[int | None]
    """
    Which page of the output, from 1.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    reader: NotRequired[str | None]
    """
    Give data instead, from this reader: `tables`, `links` or an extension's. It is whole unless `page` is given.
    """
    show_hidden: NotRequired[bool]
    """
    Keep what a person could not see, marked with the reason.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    url: NotRequired[str | None]
    """
    Read this page, and leave no tab.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ScreenshotFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    annotate: NotRequired[bool]
    """
    Draw each control's id on it.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    full: NotRequired[bool]
    """
    The whole page.
    """
    max_side: NotRequired[int | None]
    """
    The most pixels on a side. A larger picture is shrunk, to half size at most, and then cut off.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    Only this element.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class PdfFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class WaitFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    For a bare `element` or `gone`: what to look for, by text, role or selector.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ClickFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    modifiers: NotRequired[list[Modifier]]
    """
    The keys to hold down meanwhile.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class DblclickFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    modifiers: NotRequired[list[Modifier]]
    """
    The keys to hold down meanwhile.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class RightclickFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    modifiers: NotRequired[list[Modifier]]
    """
    The keys to hold down meanwhile.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class HoverFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class DragFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    by: NotRequired[list[int] | None]
    """
    In place of `to`: how many pixels to move right and down. Negative numbers move left and up.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    to: NotRequired[Target]
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class TypeFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    The field. Without one, whatever has the focus.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class PasteFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    The field. Without one, whatever has the focus.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class PressFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    Focus this first.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    times: NotRequired[int | None]
    """
    How often to press it, from 1 to 100. Each press gets its own decision.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class SelectFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class CheckFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class UncheckFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class SubmitFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ScrollFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    target: NotRequired[Target | None]
    """
    The scroller, or anything in it.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class UploadFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class DownloadFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    url: NotRequired[str | None]
    """
    Or else, what to fetch with the tab's cookies.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class EvalFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class BackFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ForwardFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ReloadFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ViewportFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class EmulateFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    color_scheme: NotRequired[str | None]
    """
    `light` or `dark`.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    geolocation: NotRequired[str | None]
    """
    `LATITUDE,LONGITUDE`.
    """
    headers: NotRequired[list[str]]
    """
    `NAME: VALUE` for each header to send to the page's present origin. It needs a confirm. A value may end in
    `vault:NAME`, and an empty value removes the header.
    """
    locale: NotRequired[str | None]
    """
    Such as `de-DE`.
    """
    offline: NotRequired[bool | None]
    """
    Whether the network is cut.
    """
    permissions: NotRequired[list[str]]
    """
    `NAME` to grant each to the page's present origin, or `NAME=denied`, or `NAME=default`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    reduced_motion: NotRequired[str | None]
    """
    `reduce` or `no-preference`.
    """
    reset: NotRequired[bool]
    """
    Undo all of these first.
    """
    throttle: NotRequired[str | None]
    """
    `slow-3g`, `slow-4g`, `4g`, or `KILOBITS_A_SECOND,LATENCY_MS`.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    timezone: NotRequired[str | None]
    """
    Such as `Europe/Berlin`.
    """
    user_agent: NotRequired[str | None]
    """
    What the tab calls its browser.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class ConsoleFields(TypedDict):
    all: NotRequired[bool]
    """
    Those of the tab's earlier pages too.
    """
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    clear: NotRequired[bool]
    """
    Forget them afterwards.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    filter: NotRequired[str | None]
    """
    Only those that hold this text.
    """
    last: NotRequired[int | None]
    """
    Only the latest this many.
    """
    level: NotRequired[Level | None]
    """
    Only messages at least this grave.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class NetworkFields(TypedDict):
    all: NotRequired[bool]
    """
    Those of the tab's earlier pages too.
    """
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    clear: NotRequired[bool]
    """
    Forget them afterwards.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    failed: NotRequired[bool]
    """
    Only those that failed, or have a status of 400 or more.
    """
    filter: NotRequired[str | None]
    """
    Only those whose method, address or status holds this text.
    """
    id: NotRequired[int | None]
    """
    Give this request, with its headers and bodies.
    """
    last: NotRequired[int | None]
    """
    Only the latest this many.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    type: NotRequired[str | None]
    """
    Only this type, such as `fetch`, `document`, `script` or `image`.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class InspectFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    styles: NotRequired[list[str]]
    """
    These CSS properties, in place of those that usually matter.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class AuditFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class MockAddFields(TypedDict):
    abort: NotRequired[bool]
    """
    Fail the request, as a lost connection does.
    """
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    body: NotRequired[str | None]
    """
    The response's text.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    content_type: NotRequired[str | None]
    """
    The response's media type. By default it is told from the address and the body.
    """
    delay_ms: NotRequired[int | None]
    """
    Wait this long first. By itself, it delays the real request.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    status: NotRequired[int | None]
    """
    The HTTP status. With a body, it is 200 by default.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class MockListFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class MockClearFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class RecordStartFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class RecordStopFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class HandoffFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class CloseFields(TypedDict):
    all: NotRequired[bool]
    """
    Close every tab. A named agent closes only its own.
    """
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class About(TypedDict):
    """
    An extension as it presents itself. All but `source`, `trust` and `sha256` is its maker's claim.
    """

    component: NotRequired[Component | None]
    """
    Its WebAssembly component, if it has one.
    """
    does: NotRequired[list[str]]
    """
    The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
    """
    grants: Grants
    id: str
    """
    Such as `com.example.notes`.
    """
    publisher: str
    """
    Who made it.
    """
    purpose: str
    """
    What it is for.
    """
    sha256: NotRequired[str | None]
    """
    The SHA-256 of its package, if it came in one.
    """
    shape: Shape
    source: str
    """
    `built-in`, or the folder, file or address that it came from.
    """
    trust: Backing
    version: str
    """
    Such as `1.0.0`.
    """
    why: NotRequired[dict[str, str]]
    """
    Its maker's reasons for `browser_sessions`, `secrets` and `files`.
    """


class Checkup(TypedDict):
    """
    What `doctor` found.
    """

    checks: list[Finding]
    """
    In the order tried.
    """


class Closed(TypedDict):
    """
    The tabs that were closed.
    """

    closed: list[TabId]
    """
    Their ids.
    """
    current: NotRequired[TabId | None]
    """
    The agent's current tab now.
    """


class Configuration(TypedDict):
    """
    Every setting.
    """

    pack_rules: NotRequired[list[PackRule]]
    """
    The rules that policy packs add to the settings.
    """
    path: str
    """
    Where `config.toml` is.
    """
    settings: list[Setting]
    """
    The settings.
    """


class Consent(TypedDict):
    """
    What a person is asked to install.
    """

    component: NotRequired[Component | None]
    """
    Its WebAssembly component, if it has one.
    """
    does: NotRequired[list[str]]
    """
    The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
    """
    grants: Grants
    id: str
    """
    Such as `com.example.notes`.
    """
    publisher: str
    """
    Who made it.
    """
    purpose: str
    """
    What it is for.
    """
    rows: list[list[str]]
    """
    All of it as a person is shown it: headings, and their texts.
    """
    sha256: NotRequired[str | None]
    """
    The SHA-256 of its package, if it came in one.
    """
    shape: Shape
    source: str
    """
    `built-in`, or the folder, file or address that it came from.
    """
    trust: Backing
    version: str
    """
    Such as `1.0.0`.
    """
    why: NotRequired[dict[str, str]]
    """
    Its maker's reasons for `browser_sessions`, `secrets` and `files`.
    """
    wider: list[str]
    """
    What it asks for beyond the version that is installed, if one is.
    """


class CreatedKey(TypedDict):
    """
    A key that has just been made.
    """

    info: KeyInfo
    key: str
    """
    The key. It is not stored, and is never shown again.
    """


class Download(TypedDict):
    """
    A file that a page offered.
    """

    id: DownloadId
    name: str
    """
    The name that the page suggests.
    """
    size: int
    """
    In bytes, so far.
    """
    state: DownloadState
    type: str
    """
    Its media type, by its name.
    """
    url: str
    """
    Where it comes from.
    """


class DownloadList(TypedDict):
    """
    The downloads that are kept.
    """

    downloads: list[Download]
    """
    Oldest first.
    """


class Exchange(TypedDict):
    """
    One request, and what became of it.
    """

    duration_ms: NotRequired[int | None]
    """
    How long it took, once it has ended.
    """
    error: NotRequired[str | None]
    """
    Why it failed.
    """
    id: NotRequired[int]
    """
    Its number in the tab.
    """
    method: NotRequired[str]
    """
    Its method.
    """
    request: NotRequired[Payload | None]
    """
    With `id`: what was sent.
    """
    response: NotRequired[Payload | None]
    """
    With `id`: what came back.
    """
    status: NotRequired[int | None]
    """
    The HTTP status, once there is one.
    """
    type: NotRequired[str]
    """
    Such as `document`, `fetch`, `script` or `image`.
    """
    url: NotRequired[str]
    """
    Its address.
    """


class Extension(TypedDict):
    """
    One extension.
    """

    component: NotRequired[Component | None]
    """
    Its WebAssembly component, if it has one.
    """
    consent: NotRequired[str | None]
    """
    `verified`, `asserted` or `machine`; or null if it is not installed.
    """
    digest: str
    """
    The SHA-256 of its files.
    """
    does: NotRequired[list[str]]
    """
    The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
    """
    enabled: bool
    """
    Whether its tools can be called.
    """
    grants: Grants
    id: str
    """
    Such as `com.example.notes`.
    """
    publisher: str
    """
    Who made it.
    """
    purpose: str
    """
    What it is for.
    """
    revoked: NotRequired[str | None]
    """
    Why an index has revoked it, if one has. It cannot be enabled then.
    """
    runtime: NotRequired[Runtime | None]
    """
    How its code starts, if it has any.
    """
    sha256: NotRequired[str | None]
    """
    The SHA-256 of its package, if it came in one.
    """
    shape: Shape
    source: str
    """
    `built-in`, or the folder, file or address that it came from.
    """
    tools: list[ExtensionTool]
    """
    Its tools.
    """
    trust: Backing
    version: str
    """
    Such as `1.0.0`.
    """
    why: NotRequired[dict[str, str]]
    """
    Its maker's reasons for `browser_sessions`, `secrets` and `files`.
    """


class Extensions(TypedDict):
    """
    The extensions.
    """

    available: list[About]
    """
    The built-in ones that are not.
    """
    extensions: list[Extension]
    """
    Those that are installed, by id.
    """
    removed: NotRequired[str | None]
    """
    The one that has just been removed.
    """


class FieldValue(TypedDict):
    """
    One of the fields of a `fill`.
    """

    target: Target
    value: str
    """
    Its text, its option's label, or `true` or `false` for a box.
    """


class Grant(TypedDict):
    """
    One grant.
    """

    created_ms: int
    """
    When it was made, in milliseconds since 1970.
    """
    digest: str
    """
    The digest of the tool's extension. It does not count for any other version.
    """
    id: str
    """
    Its id.
    """
    terms: GrantCreate
    used: int
    """
    How many of its uses are spent.
    """


class GrantsGiven(TypedDict):
    """
    The grants.
    """

    grants: list[Grant]
    """
    By key, oldest first.
    """
    revoked: NotRequired[str | None]
    """
    The one that has just been revoked.
    """


HintPart5 = TypedDict(
    "HintPart5",
    {
        "await": PendingId,
    },
)


HintPart: TypeAlias = HintPart1 | HintPart2 | HintPart3 | HintPart4 | HintPart5
"""
One piece of a hint. A command is written as on the command line, without the word `jawb`.
"""


class Image(TypedDict):
    """
    A picture of a page.
    """

    data: NotRequired[str]
    """
    The PNG, in base64. The CLI gives `path` instead.
    """
    height: int
    """
    In pixels.
    """
    path: NotRequired[str | None]
    """
    The file that the CLI wrote.
    """
    tab: TabId
    width: int
    """
    In pixels.
    """


class InputEvent2(TypedDict):
    """
    The main button goes down.
    """

    at: list[float]
    """
    Across and down.
    """
    count: int
    """
    2 for the second press of a double click.
    """
    modifiers: NotRequired[list[Modifier]]
    """
    The keys that are down.
    """
    type: Literal["press"]


InputEvent: TypeAlias = (
    InputEvent1
    | InputEvent2
    | InputEvent3
    | InputEvent4
    | InputEvent5
    | InputEvent6
    | InputEvent7
    | InputEvent8
    | InputEvent9
    | InputEvent10
    | InputEvent11
    | InputEvent12
    | InputEvent13
)
"""
One thing that a person does.
"""


class Inspection(TypedDict):
    """
    What an element is, and how it is laid out.
    """

    attributes: dict[str, str]
    """
    Its attributes. They may hold text that no person sees.
    """
    box: list[float]
    """
    Its left, top, width and height, in the viewport of its frame.
    """
    covered_by: NotRequired[str | None]
    """
    What a click on its middle would land on instead.
    """
    element: Element
    hidden: NotRequired[str | None]
    """
    Why a person cannot see it, such as `not_displayed`.
    """
    hidden_by: NotRequired[str | None]
    """
    The element and the style that hide it, where one can be named.
    """
    overflow: list[str]
    """
    How it does not fit the page, or its content does not fit it.
    """
    selector: str
    """
    Its tag, id and classes, such as `button#save.primary`.
    """
    styles: dict[str, str]
    """
    Computed styles.
    """
    tab: TabId
    viewport: list[float]
    """
    The width and the height of that viewport.
    """


class Mocks(TypedDict):
    """
    A tab's mocks.
    """

    mocks: list[Mock]
    """
    Oldest first. Of several that match a request, the newest answers.
    """
    tab: TabId


class Omitted(TypedDict):
    """
    What a result leaves out to stay in its budget.
    """

    elements: NotRequired[int]
    """
    Elements that were looked at and left out or cut short. More may lie further from the viewport.
    """
    hint: NotRequired[str]
    """
    How much is left, and how to get it.
    """
    hint_parts: NotRequired[list[HintPart]]
    """
    The `hint` with its commands and flags as data, if it names any.
    """
    pages: NotRequired[int | None]
    """
    How many pages the list has, when it is paged.
    """
    screens_above: NotRequired[int]
    """
    How far the page goes on above the viewport.
    """
    screens_below: NotRequired[int]
    """
    How far the page goes on below the viewport.
    """


class Prompt4(TypedDict):
    """
    The list of a native select. `options` ends it.
    """

    kind: Literal["options"]
    label: str
    """
    The select's name.
    """
    options: list[PromptOption]
    """
    Its options.
    """


Prompt: TypeAlias = Prompt1 | Prompt2 | Prompt3 | Prompt4 | Prompt5
"""
What a browser would show outside the page, where no picture of the viewport has it.
"""


class Recording(TypedDict):
    """
    A video that has begun.
    """

    tab: TabId


class Replay(TypedDict):
    """
    A command's input, in a form that outlasts its page.
    """

    accepts: NotRequired[bool]
    """
    Whether it accepted dialogs.
    """
    by: NotRequired[list[int] | None]
    """
    How far a drag moved.
    """
    modifiers: NotRequired[list[Modifier]]
    """
    The keys that a click held down.
    """
    target: NotRequired[Target | None]
    """
    Its target, by name in place of an id.
    """
    to: NotRequired[Target | None]
    """
    Where a drag ended, by name in place of an id.
    """
    values: NotRequired[list[str]]
    """
    Its text, key, options, direction, size or condition.
    """
    withheld: NotRequired[bool]
    """
    Whether those are left out, as secret or too long.
    """


class Requests(TypedDict):
    """
    A page's requests.
    """

    omitted: NotRequired[Omitted | None]
    """
    What is left out.
    """
    requests: list[Exchange]
    """
    Failed ones, then documents and fetches, then the rest; each oldest first.
    """
    tab: TabId


class Run(TypedDict):
    """
    A run that has begun.
    """

    extension: Extension
    id: RunId
    input: dict[str, Any]
    """
    Its input, with the schema's defaults.
    """
    steps: list[Any]
    """
    A workflow's steps, as its manifest has them.
    """
    tool: ExtensionTool


Step = TypedDict(
    "Step",
    {
        "about": NotRequired[str | None],
        "agent": NotRequired[str | None],
        "amount": NotRequired[str | None],
        "answered_by": NotRequired[str | None],
        "attribution": NotRequired[str | None],
        "class": Class,
        "client": NotRequired[str | None],
        "command": str,
        "confirmed_via": NotRequired[ConfirmedVia | None],
        "decision": Decision,
        "duration_ms": int,
        "ending": NotRequired[Ending | None],
        "extension": NotRequired[str | None],
        "id": TraceId,
        "key": NotRequired[str | None],
        "outcome": str,
        "pending": NotRequired[PendingId | None],
        "profile": NotRequired[str | None],
        "reason": NotRequired[str | None],
        "replay": NotRequired[list[Replay]],
        "run": NotRequired[RunId | None],
        "tab": NotRequired[TabId | None],
        "target": NotRequired[SummaryTarget | None],
        "time_ms": int,
        "url": NotRequired[str | None],
    },
)


class Steps(TypedDict):
    """
    Part of the trace.
    """

    steps: list[Step]
    """
    Oldest first.
    """


class Summary(TypedDict):
    """
    What would happen, for the one who is asked. Its text comes from the page.
    """

    access: NotRequired[str | None]
    """
    For class `access`: what would be handed over.
    """
    action: str
    """
    The command.
    """
    amount: NotRequired[str | None]
    """
    The order's total as the page shows it. Null when the page does not make it clear.
    """
    asked_by: NotRequired[str | None]
    """
    Where no page is involved: the program that asks, by its own claim, or `config.toml`.
    """
    changes: NotRequired[list[Change]]
    """
    For class `config`: what would be weakened.
    """
    checkout: NotRequired[str | None]
    """
    For a purchase: which page put the tab in a checkout, and how that ends.
    """
    destination: NotRequired[str | None]
    """
    The origin that the form would be sent to, unless that is the page's own.
    """
    dialog: NotRequired[str | None]
    """
    When accepting a dialog is held: its text.
    """
    extension: NotRequired[Consent | None]
    """
    For class `extension`: what would be installed.
    """
    form: list[FormField]
    """
    The visible fields of the form that it sends, with secrets masked.
    """
    frame: NotRequired[str | None]
    """
    The origin of the frame that the control is in, unless that is the page itself.
    """
    input: NotRequired[str | None]
    """
    The text, the options, the key or the script that the command would give the page. A secret is masked.
    """
    mocked: NotRequired[bool]
    """
    Whether the tab has mocks, so that what is shown may not be the site's.
    """
    repeats: NotRequired[str | None]
    """
    For an order: says so if the same site and amount were approved in the last 10 minutes.
    """
    request: NotRequired[str | None]
    """
    When a request is held, and not the act before it: its method and address. Of the query, only what
    says where the request goes is kept.
    """
    rule: NotRequired[str | None]
    """
    The always-confirm rule that holds it.
    """
    target: NotRequired[SummaryTarget | None]
    """
    The control that it sets off.
    """
    url: NotRequired[str | None]
    """
    The page's address.
    """


class ToolList(TypedDict):
    """
    The tools that can be called.
    """

    omitted: NotRequired[Omitted | None]
    """
    What is left out.
    """
    tools: list[Tool]
    """
    In the order in which they were offered.
    """


class Trusted(TypedDict):
    """
    The trusted keys.
    """

    keys: list[TrustedKey]
    """
    Oldest first.
    """


class Warning(TypedDict):
    """
    Something that the caller should know, although the command went on.
    """

    code: str
    """
    `W_…`. The set grows, so it is a string.
    """
    message: str
    """
    The cause, and the next step where there is one.
    """
    message_parts: NotRequired[list[HintPart]]
    """
    The `message` with its commands and flags as data, if it names any.
    """


class FillFields(TypedDict):
    allow_local_network: NotRequired[bool]
    """
    Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    """
    confirm_token: NotRequired[ConfirmToken | None]
    """
    The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    """
    dialog: NotRequired[DialogAnswer]
    dialog_text: NotRequired[str | None]
    """
    What to type into a prompt that is accepted.
    """
    fields: NotRequired[list[FieldValue]]
    """
    Fields, selects and boxes to set in order, in place of `target`.
    """
    profile: NotRequired[str | None]
    """
    The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    """
    secret_ref: NotRequired[str | None]
    """
    `vault:NAME`, in place of `value`. The daemon fills that secret, if the field is on one of its origins.
    """
    timeout_ms: NotRequired[int | None]
    """
    The deadline. The default is 30,000.
    """
    yes: NotRequired[bool]
    """
    Confirms in advance. It never satisfies a hold.
    """


class AuditReport(TypedDict):
    """
    What an audit has found.
    """

    accessibility: NotRequired[list[AccessibilityFault] | None]
    """
    What axe-core has found in the main frame, worst first. It is null if axe-core has not run.
    """
    console_errors: list[Message]
    """
    Errors in the console.
    """
    failed_requests: list[Exchange]
    """
    Requests that failed, or have a status of 400 or more.
    """
    omitted: int
    """
    How many requests, errors and faults are left out for lack of room.
    """
    overflow: NotRequired[Overflow | None]
    """
    Present if the page is wider than its viewport.
    """
    tab: TabId
    timings: Timings
    url: str
    """
    The page's address.
    """


Confirmation = TypedDict(
    "Confirmation",
    {
        "action": NotRequired[str | None],
        "agent": NotRequired[str | None],
        "answered_by": NotRequired[str | None],
        "class": Class,
        "confirmed_via": NotRequired[ConfirmedVia | None],
        "created_ms": int,
        "digest": str,
        "expires_in_ms": int,
        "kind": NotRequired[HoldKind | None],
        "pending": PendingId,
        "profile": NotRequired[str | None],
        "reason": NotRequired[str | None],
        "site": NotRequired[str | None],
        "state": HoldState,
        "summary": Summary,
        "tab": NotRequired[TabId | None],
    },
)


class Confirmations(TypedDict):
    """
    The answer of `GET /v1/confirmations`.
    """

    confirmations: list[Confirmation]
    """
    The pending holds, oldest first.
    """


Details = TypedDict(
    "Details",
    {
        "candidates": NotRequired[list[Element]],
        "class": NotRequired[Class | None],
        "confirm_token": NotRequired[ConfirmToken | None],
        "cover": NotRequired[str | None],
        "hint_parts": NotRequired[list[HintPart]],
        "kind": NotRequired[HoldKind | None],
        "options": NotRequired[list[str]],
        "pending": NotRequired[PendingId | None],
        "reason": NotRequired[str | None],
        "retry_after_s": NotRequired[int | None],
        "status": NotRequired[int | None],
        "step": NotRequired[int | None],
        "steps": NotRequired[list[Any]],
        "summary": NotRequired[Summary | None],
    },
)


class Error(TypedDict):
    """
    A failure, with its cause and the next step.
    """

    code: Code
    details: NotRequired[Details]
    hint: str
    """
    What to run next.
    """
    message: str
    """
    The cause. Page text in it is quoted.
    """


class LiveView(TypedDict):
    """
    A tab as it is now.
    """

    data: NotRequired[str | None]
    """
    A JPEG of the viewport in base64, if there is a newer one than `after`.
    """
    is_frozen: bool
    """
    Whether the page's script keeps it from drawing and from taking input.
    """
    prompt: NotRequired[Prompt | None]
    """
    What the page or the browser asks the person.
    """
    prompt_version: int
    """
    The `version` at which that prompt opened, which tells it from an earlier one with the same words.
    """
    size: list[float]
    """
    The viewport's width and height. A place in an event is in these pixels.
    """
    version: int
    """
    Rises with each picture and each prompt.
    """


class MediaList(TypedDict):
    """
    A page's media.
    """

    media: list[Medium]
    """
    In reading order.
    """
    omitted: NotRequired[Omitted | None]
    """
    What is left out.
    """


class Messages(TypedDict):
    """
    A page's console.
    """

    messages: list[Message]
    """
    By level, and then oldest first.
    """
    omitted: NotRequired[Omitted | None]
    """
    What is left out.
    """
    tab: TabId


class Observation(TypedDict):
    """
    A page as the agent sees it.
    """

    elements: list[Element]
    """
    In reading order, but an open dialog comes first.
    """
    hidden: dict[str, int]
    """
    Text that a person could not read.
    """
    omitted: NotRequired[Omitted | None]
    """
    What did not fit, or null when this is everything.
    """
    revision: int
    """
    Rises each time that the tab is seen to have changed.
    """
    tab: TabId
    title: str
    """
    The page's title.
    """
    url: str
    """
    The page's address.
    """


class Opened(TypedDict):
    """
    A tab and the page that it has arrived at.
    """

    dialog: NotRequired[Dialog | None]
    """
    A dialog that opened on the way.
    """
    observation: Observation
    status: NotRequired[int | None]
    """
    The HTTP status, or null when the page did not come from a server.
    """
    tab: TabId
    title: str
    """
    The page's title.
    """
    url: str
    """
    The address, after redirects.
    """


class Navigation(TypedDict):
    """
    A page that a tab has arrived at.
    """

    observation: Observation
    status: NotRequired[int | None]
    """
    The HTTP status, or null when the page did not come from a server.
    """
    title: str
    """
    The page's title.
    """
    url: str
    """
    The address, after redirects.
    """


class Diff(TypedDict):
    """
    What changed since the tab's last result.
    """

    added: NotRequired[list[Element]]
    """
    Elements that appeared or came into view.
    """
    changed: NotRequired[list[Element]]
    """
    Elements whose label, value or states changed, as they are now.
    """
    console_errors: NotRequired[list[str]]
    """
    Uncaught exceptions, `console.error` messages, and requests of the page that failed.
    """
    dialog: NotRequired[Dialog | None]
    """
    The last JavaScript dialog that the page opened.
    """
    download: NotRequired[Download | None]
    """
    A download that the page started.
    """
    navigation: NotRequired[Navigation | None]
    """
    The new page, when the tab went to one.
    """
    omitted: NotRequired[Omitted | None]
    """
    Changes that did not fit.
    """
    opened_tabs: NotRequired[list[TabInfo]]
    """
    Tabs that the page opened.
    """
    removed: NotRequired[list[Element]]
    """
    Elements that are gone.
    """
    reordered: NotRequired[list[Element]]
    """
    Elements that have changed places, in their new order.
    """
    url: NotRequired[str | None]
    """
    The new address, when it changed within the same document.
    """


class Emulated(TypedDict):
    """
    A tab's device, after a change.
    """

    color_scheme: NotRequired[str | None]
    """
    `light` or `dark`.
    """
    diff: NotRequired[Diff]
    geolocation: NotRequired[list[float] | None]
    """
    Its latitude and longitude.
    """
    headers: NotRequired[list[AddedHeader]]
    """
    The headers that it adds. Their values are never given.
    """
    height: NotRequired[int]
    """
    The viewport's, in pixels.
    """
    locale: NotRequired[str | None]
    """
    Its language.
    """
    mobile: NotRequired[bool]
    """
    Whether it is a phone, with touch.
    """
    offline: NotRequired[bool]
    """
    Whether its network is cut.
    """
    permissions: NotRequired[list[Permission]]
    """
    The permissions that it has set.
    """
    reduced_motion: NotRequired[str | None]
    """
    `reduce` or `no-preference`.
    """
    tab: TabId
    throttle: NotRequired[list[ThrottleItem] | None]
    """
    The kilobits a second and the milliseconds of latency of its network.
    """
    timezone: NotRequired[str | None]
    """
    Its time zone.
    """
    user_agent: NotRequired[str | None]
    """
    What it calls its browser.
    """
    width: NotRequired[int]
    """
    The viewport's, in pixels.
    """


class Waited(TypedDict):
    """
    The end of a wait.
    """

    diff: Diff
    tab: TabId
    url: str
    """
    The page's address.
    """
    waited_ms: int
    """
    How long it took.
    """


class Acted(TypedDict):
    """
    An act that happened.
    """

    confirmed_via: NotRequired[ConfirmedVia | None]
    """
    How the act was confirmed, if it had to be.
    """
    diff: Diff
    fields: NotRequired[list[Element]]
    """
    After `fill` with `fields`: each, as it was at the end.
    """
    returned: NotRequired[Any]
    """
    After `eval` or a tool call: what it gave, unless that was null or undefined.
    """
    revision: int
    """
    The tab's revision afterwards.
    """
    tab: TabId
    target: NotRequired[Element | None]
    """
    The element that was acted on, read back afterwards if it is still there.
    """
    url: str
    """
    The page's address afterwards.
    """
    value: NotRequired[str | None]
    """
    After `fill`, `type` and `select`: what the field now holds.
    """


HoldOutcome = TypedDict(
    "HoldOutcome",
    {
        "acted": NotRequired[Acted | None],
        "action": NotRequired[str | None],
        "agent": NotRequired[str | None],
        "answered_by": NotRequired[str | None],
        "class": Class,
        "confirmed_via": NotRequired[ConfirmedVia | None],
        "created_ms": int,
        "digest": str,
        "expires_in_ms": int,
        "kind": NotRequired[HoldKind | None],
        "opened": NotRequired[Opened | None],
        "pending": PendingId,
        "profile": NotRequired[str | None],
        "reason": NotRequired[str | None],
        "replied": NotRequired[ApiReply | None],
        "site": NotRequired[str | None],
        "state": HoldState,
        "summary": Summary,
        "tab": NotRequired[TabId | None],
    },
)
