//! What is never listed. These are guesses from what an extension says of itself, for a hub's keeper to judge.

use jawb_sdk::protocol::commands::Extension;
use regex::Regex;

/// Each kind, and the patterns that must all be found.
const NEVER: [(&str, &[&str]); 6] = [
    ("a LinkedIn scraper", &["linked ?in", r"linkedin\.com|scrap|harvest|extract|crawl|export|collect"]),
    (
        "a coupon applier",
        &["coupon|voucher|(promo|discount) ?code", r"\b(appl(y|ies|ier|ying)|tr(y|ies)|auto|finds?|enters?)"],
    ),
    ("a CAPTCHA solver", &["captcha|turnstile", "solv|bypass|break|pass|answer|defeat|skip"]),
    (
        "a tool for evasion",
        &[
            "stealth|anti ?detect|undetect|spoof.{0,20}fingerprint|fingerprint.{0,20}spoof|(evad|evasion|bypass|avoid).{0,30}(bot|detect|cloudflare|paywall|rate limit)",
        ],
    ),
    (
        "an unattended second factor",
        &[
            r"\b(2fa|mfa|t?otp)\b|(two|second|multi) factor|one time (code|pass)",
            "auto|unattended|generat|enter|fill|read|fetch|bypass|approv",
        ],
    ),
    ("an AI sidebar", &[r"\b(ai|llm|gpt|chatgpt|chatbot|copilot|assistant)\b", "side ?(bar|panel)"]),
];

/// The kinds that `extension` seems to be of.
pub fn of(Extension { about, tools, .. }: &Extension) -> Vec<&'static str> {
    let tools = tools.iter().flat_map(|tool| [&tool.name, &tool.description]);
    let texts: Vec<_> =
        [&about.id, &about.purpose].into_iter().chain(&about.grants.origins).chain(tools).cloned().collect();
    let text = texts.join(" ").to_lowercase().replace(['-', '_'], " ");
    let is_found = |pattern: &&str| Regex::new(pattern).expect("the pattern is fixed").is_match(&text);
    NEVER.into_iter().filter(|(_, patterns)| patterns.iter().all(is_found)).map(|(kind, _)| kind).collect()
}
