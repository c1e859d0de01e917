//! What is wrong with a page.

use std::fmt::{self, Display};

use super::{Exchange, Message};
use crate::TabId;
use crate::text::{line, quote};

wire! {
    /// Reports the page's timings, failed requests, console errors, overflow and accessibility faults, within 8 KB.
    #[serde(deny_unknown_fields)]
    pub struct Audit {}

    /// What an audit has found.
    pub struct AuditReport {
        /// The tab.
        pub tab: TabId,
        /// The page's address.
        pub url: String,
        /// The page's timings.
        pub timings: Timings,
        /// Requests that failed, or have a status of 400 or more.
        pub failed_requests: Vec<Exchange>,
        /// Errors in the console.
        pub console_errors: Vec<Message>,
        /// Present if the page is wider than its viewport.
        pub overflow: Option<Overflow>,
        /// What axe-core has found in the main frame, worst first. It is null if axe-core has not run.
        pub accessibility: Option<Vec<AccessibilityFault>>,
        /// How many requests, errors and faults are left out for lack of room.
        pub omitted: usize,
    }

    /// How the page loaded in this tab. A time is in milliseconds from the start of its navigation, or null if it has not come.
    pub struct Timings {
        /// The first byte of the document.
        pub ttfb_ms: Option<u64>,
        /// The end of `DOMContentLoaded`.
        pub dom_content_loaded_ms: Option<u64>,
        /// The end of `load`.
        pub load_ms: Option<u64>,
        /// First Contentful Paint.
        pub fcp_ms: Option<u64>,
        /// Largest Contentful Paint.
        pub lcp_ms: Option<u64>,
        /// Cumulative Layout Shift.
        pub cls: f64,
        /// The slowest interaction so far. Apart from the first, Chromium keeps only those of 104 ms or more.
        pub inp_ms: Option<u64>,
    }

    /// A page that is wider than its viewport.
    pub struct Overflow {
        /// In pixels.
        pub page_width: u32,
        /// In pixels.
        pub viewport_width: u32,
        /// The outermost elements that stick out, widest first.
        pub elements: Vec<String>,
    }

    /// One of axe-core's rules that the page breaks.
    pub struct AccessibilityFault {
        /// Such as `label`.
        pub rule: String,
        /// `critical`, `serious`, `moderate` or `minor`.
        pub impact: String,
        /// What the rule asks for.
        pub help: String,
        /// How many elements break it.
        pub count: usize,
        /// A CSS selector for each of the first few.
        pub elements: Vec<String>,
    }
}

impl Audit {
    /// The version of axe-core that is used.
    pub const AXE_VERSION: &str = "4.14.1";
    /// The SHA-256 of its `axe.min.js`. The daemon runs no other script.
    pub const AXE_SHA256: &str = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c";
    /// The file in the data directory in which a client puts that script.
    pub const AXE_FILE: &str = "axe-core.js";
}

fn quoted(texts: &[String]) -> String {
    texts.iter().map(|text| quote(text)).collect::<Vec<_>>().join(", ")
}

/// How a Core Web Vital is rated, by the limits of good and of poor that Google publishes.
fn rating(value: f64, good: f64, poor: f64) -> &'static str {
    if value <= good {
        "good"
    } else if value <= poor {
        "needs work"
    } else {
        "poor"
    }
}

impl Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |ms: Option<u64>| ms.map_or("none".into(), |ms| format!("{ms} ms"));
        let vital = |ms: Option<u64>, good, poor| match ms {
            Some(ms) => format!("{ms} ms ({})", rating(ms as f64, good, poor)),
            None => "none".into(),
        };
        let [ttfb, fcp, parsed, load] = [self.ttfb_ms, self.fcp_ms, self.dom_content_loaded_ms, self.load_ms].map(time);
        writeln!(f, "timings: first byte {ttfb}, first paint {fcp}, DOMContentLoaded {parsed}, load {load}")?;
        let (lcp, inp) = (vital(self.lcp_ms, 2500.0, 4000.0), vital(self.inp_ms, 200.0, 500.0));
        writeln!(f, "vitals: LCP {lcp}, CLS {} ({}), INP {inp}", self.cls, rating(self.cls, 0.1, 0.25))
    }
}

impl Display for AccessibilityFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, impact, help, count, elements } = self;
        let more =
            if *count > elements.len() { format!(" and {} more", count - elements.len()) } else { String::new() };
        writeln!(f, "{} {}: {}: {}{more}", line(impact), line(rule), line(help), quoted(elements))
    }
}

fn write_section(f: &mut fmt::Formatter<'_>, heading: &str, entries: &[impl Display]) -> fmt::Result {
    writeln!(f, "{heading}:{}", if entries.is_empty() { " none" } else { "" })?;
    entries.iter().try_for_each(|entry| write!(f, "  {entry}"))
}

impl Display for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}\n{}", self.tab, line(&self.url), self.timings)?;
        write_section(f, "failed requests", &self.failed_requests)?;
        write_section(f, "console errors", &self.console_errors)?;
        match &self.overflow {
            Some(Overflow { page_width, viewport_width, elements }) => writeln!(
                f,
                "overflow: the page is {page_width} px wide, in a viewport of {viewport_width}: {}",
                quoted(elements)
            )?,
            None => writeln!(f, "overflow: none")?,
        }
        match &self.accessibility {
            Some(faults) => write_section(f, "accessibility faults", faults)?,
            None => writeln!(f, "accessibility faults: NOT CHECKED")?,
        }
        if self.omitted > 0 {
            writeln!(f, "omitted: {} more", self.omitted)?;
        }
        Ok(())
    }
}
