//! Modifiers, drags to places, repeated keys, pasting, pickers of files and the browser's own prompts.
