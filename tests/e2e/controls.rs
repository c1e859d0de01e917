//! Widgets that are made of a hidden input and drawn parts, each mechanism on a small page.
