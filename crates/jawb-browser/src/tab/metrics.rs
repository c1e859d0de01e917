//! What Chromium counts of a page's process.

use jawb_protocol::Result;
use serde::Deserialize;
use serde_json::json;

use super::Tab;

#[derive(Deserialize)]
pub struct Metrics {
    metrics: Vec<Metric>,
}

#[derive(Deserialize)]
struct Metric {
    name: String,
    value: f64,
}

impl Metrics {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value)
    }
}

impl Tab {
    pub(crate) async fn metrics(&self, devtools: &str) -> Result<Metrics> {
        self.call_in(devtools, "Performance.getMetrics", json!({})).await
    }
}
