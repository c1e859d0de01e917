//! The limits on a guest's memory, processor time and output.

use std::time::Duration;

use jawb_protocol::commands::Component;
use jawb_protocol::component::Fault;
use wasmtime::{Engine, ResourceLimiter, Result, Store, UpdateDeadline};

use crate::Failure;

/// How often a running guest is interrupted, to count its time.
const TICK: Duration = Duration::from_millis(10);
const BYTES_OF_A_TABLE_ENTRY: usize = 16;
/// The most instances, tables and memories, each of which costs the host something even when it is empty.
const MOST_PARTS: usize = 200;

/// What a guest has left.
pub struct Quotas {
    memory_bytes: usize,
    output_bytes: usize,
    processor_time: Duration,
}

fn used_up(fault: Fault) -> wasmtime::Error {
    wasmtime::Error::new(Failure(fault, String::new()))
}

impl Quotas {
    /// A store in which `limits` hold.
    pub fn store(engine: &Engine, limits: &Component) -> Store<Self> {
        let quotas = Self {
            memory_bytes: (limits.memory_mb as usize) << 20,
            output_bytes: (limits.max_output_mb as usize) << 20,
            processor_time: Duration::from_secs(limits.max_cpu_seconds.into()),
        };
        let mut store = Store::new(engine, quotas);
        store.limiter(|quotas| quotas);
        store.set_epoch_deadline(1);
        // This runs only while the guest does, so the time that it waits for a page is not counted.
        store.epoch_deadline_callback(|mut store| {
            let left = &mut store.data_mut().processor_time;
            *left = left.checked_sub(TICK).ok_or_else(|| used_up(Fault::ProcessorTime))?;
            Ok(UpdateDeadline::Continue(1))
        });
        let engine = engine.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(TICK);
                engine.increment_epoch();
            }
        });
        store
    }

    pub fn spend_output(&mut self, bytes: usize) -> Result<()> {
        self.output_bytes = self.output_bytes.checked_sub(bytes).ok_or_else(|| used_up(Fault::Output))?;
        Ok(())
    }

    /// All of a guest's memories and tables share one quota.
    fn spend_memory(&mut self, bytes: usize) -> Result<bool> {
        self.memory_bytes = self.memory_bytes.checked_sub(bytes).ok_or_else(|| used_up(Fault::Memory))?;
        Ok(true)
    }
}

impl ResourceLimiter for Quotas {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.spend_memory(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.spend_memory(desired.saturating_sub(current).saturating_mul(BYTES_OF_A_TABLE_ENTRY))
    }

    fn instances(&self) -> usize {
        MOST_PARTS
    }

    fn tables(&self) -> usize {
        MOST_PARTS
    }

    fn memories(&self) -> usize {
        MOST_PARTS
    }
}
