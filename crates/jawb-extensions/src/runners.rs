//! The runners of jawb's built-in tools, which any workflow may name. They then work under that workflow's grants.

/// A runner that is part of jawb.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SharedRunner {
    ValidateScenario,
    RunScenario,
    CaptureScreens,
}

impl SharedRunner {
    const ALL: [Self; 3] = [Self::ValidateScenario, Self::RunScenario, Self::CaptureScreens];

    /// The runner of a tool, by the tool's full name and its `runner`.
    pub fn of(tool: &str, runner: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name() == runner || own.built_in_tool() == tool)
    }

    /// What a manifest calls it.
    fn name(self) -> &'static str {
        match self {
            Self::ValidateScenario => "scenario.validate",
            Self::RunScenario => "scenario.run",
            Self::CaptureScreens => "screens.capture",
        }
    }

    /// The built-in tool that has it too.
    pub(crate) fn built_in_tool(self) -> &'static str {
        match self {
            Self::ValidateScenario => "app.jawb.uat.validate",
            Self::RunScenario => "app.jawb.uat.run",
            Self::CaptureScreens => "app.jawb.screens.capture",
        }
    }

    /// Whether it opens pages, and writes reports of them.
    pub(crate) fn opens_pages(self) -> bool {
        self != Self::ValidateScenario
    }

    /// What a person is told that it does.
    pub(crate) fn in_words(self, may_upload: bool) -> &'static str {
        match self {
            Self::ValidateScenario => "reads a scenario under the working directory, and checks it",
            Self::RunScenario if may_upload => {
                "takes the steps of a scenario under the working directory, which may upload files from the scenario's folder"
            }
            Self::RunScenario => "takes the steps of a scenario under the working directory",
            Self::CaptureScreens => "photographs pages",
        }
    }
}
