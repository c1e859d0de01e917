//! One element, as a developer looks at it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::text::{line, quote};
use crate::{Element, TabId, Target, is_default};

wire! {
    /// Gives an element's box, styles and attributes, and says why it is hidden or covered. The target may be hidden.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Inspect {
        /// The element.
        pub target: Target,
        /// These CSS properties, in place of those that usually matter.
        #[serde(default, skip_serializing_if = "is_default")]
        pub styles: Vec<String>,
    }

    /// What an element is, and how it is laid out.
    pub struct Inspection {
        /// The tab.
        pub tab: TabId,
        /// The element, as an observation gives it.
        pub element: Element,
        /// Its tag, id and classes, such as `button#save.primary`.
        pub selector: String,
        /// Its left, top, width and height, in the viewport of its frame.
        #[serde(rename = "box")]
        pub bounds: [f64; 4],
        /// The width and the height of that viewport.
        pub viewport: [f64; 2],
        /// Computed styles.
        pub styles: BTreeMap<String, String>,
        /// Its attributes. They may hold text that no person sees.
        pub attributes: BTreeMap<String, String>,
        /// Why a person cannot see it, such as `not_displayed`.
        pub hidden: Option<String>,
        /// The element and the style that hide it, where one can be named.
        pub hidden_by: Option<String>,
        /// What a click on its middle would land on instead.
        pub covered_by: Option<String>,
        /// How it does not fit the page, or its content does not fit it.
        pub overflow: Vec<String>,
    }
}

impl Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([left, top, width, height], [across, down]) = (self.bounds, self.viewport);
        writeln!(f, "{}\nelement: {}", self.element, quote(&self.selector))?;
        writeln!(f, "box: {width}x{height} at {left},{top}, in a viewport of {across}x{down}")?;
        if let Some(reason) = &self.hidden {
            let cause = self.hidden_by.as_ref().map(|cause| format!(", by {}", quote(cause)));
            writeln!(f, "hidden: {}{}", line(reason), cause.unwrap_or_default())?;
        }
        self.covered_by.iter().try_for_each(|cover| writeln!(f, "covered by: {}", quote(cover)))?;
        self.overflow.iter().try_for_each(|overflow| writeln!(f, "overflow: {}", line(overflow)))?;
        for (heading, entries) in [("styles", &self.styles), ("attributes", &self.attributes)] {
            writeln!(f, "{heading}:{}", if entries.is_empty() { " none" } else { "" })?;
            entries.iter().try_for_each(|(name, value)| writeln!(f, "  {}: {}", line(name), quote(value)))?;
        }
        Ok(())
    }
}
