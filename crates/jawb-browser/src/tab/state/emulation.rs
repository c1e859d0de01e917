//! The device that a tab pretends to be.

use jawb_protocol::commands::Device;

/// The device that every tab starts as.
pub fn desktop() -> Device {
    Device { width: 1280, height: 800, ..Device::default() }
}

pub struct Emulation {
    device: Device,
    scriptless: bool,
}

impl Default for Emulation {
    fn default() -> Self {
        Self { device: desktop(), scriptless: false }
    }
}

impl Emulation {
    pub fn device(&self) -> Device {
        self.device.clone()
    }

    pub fn set_device(&mut self, device: Device) {
        self.device = device;
    }

    /// Whether the tab runs no scripts, and loads no pictures, fonts or media.
    pub fn is_scriptless(&self) -> bool {
        self.scriptless
    }

    pub fn set_scriptless(&mut self, scriptless: bool) {
        self.scriptless = scriptless;
    }
}
