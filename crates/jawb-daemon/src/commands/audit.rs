//! `inspect` and `audit`.

use jawb_protocol::commands::{Audit, AuditReport, Inspect, Inspection};
use jawb_protocol::{Result, Warning};

use crate::call::Call;
use crate::handler::Handler;

impl Handler for Inspect {
    async fn run(self, call: &Call) -> Result<Inspection> {
        call.tab().await?.inspect(&self, &call.job).await
    }
}

impl Handler for Audit {
    async fn run(self, call: &Call) -> Result<AuditReport> {
        // It is read for each audit, so that it takes no memory in between.
        let axe = std::fs::read_to_string(call.daemon.dir.path().join(Audit::AXE_FILE)).ok();
        let axe = axe.filter(|script| jawb_extensions::sha256(script.as_bytes()) == Audit::AXE_SHA256);
        let report = call.tab().await?.audit(axe.as_deref(), &call.job).await?;
        if report.accessibility.is_none() {
            call.job.warn(Warning::unverified(format!(
                "accessibility was not checked, because axe-core is missing. `jawb audit` fetches it from npm, or takes it \
                 from the working directory after `npm install axe-core@{}`.",
                Audit::AXE_VERSION
            )));
        }
        Ok(report)
    }
}
