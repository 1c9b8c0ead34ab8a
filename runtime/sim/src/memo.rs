//! Remembers slow results between checks, so that an edit costs only the proofs that it touches.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use playbench_core::Project;
use playbench_formulas::{Evaluation, Evaluator};
use serde::Serialize;

/// Past this many results all are forgotten, which bounds the memory of a long day's editing.
const MAX_RESULTS: usize = 20_000;

/// Results of pure functions by their input. Clones share them. It never changes what a check finds.
#[derive(Clone, Default)]
pub struct Memo {
    results: Arc<Mutex<Results>>,
    formulas: Evaluator,
}

type Results = HashMap<Vec<u8>, Box<dyn Any + Send>>;

impl Memo {
    /// The values of a project's formulas. Only the records that have been affected since the last call are evaluated.
    pub fn evaluation(&self, project: &Project) -> Arc<Evaluation> {
        self.formulas.evaluate(project)
    }

    /// The result for `input`, computed only if it is not known. `input` names the function too.
    pub fn get<T: Clone + Send + 'static>(
        &self,
        input: &impl Serialize,
        compute: impl FnOnce() -> T,
    ) -> T {
        let results = || self.results.lock().unwrap_or_else(PoisonError::into_inner);
        let key = serde_json::to_vec(input).expect("an input has only string keys");
        if let Some(known) = results()
            .get(&key)
            .and_then(|known| known.downcast_ref::<T>())
        {
            return known.clone();
        }
        let result = compute();
        let mut results = results();
        if results.len() >= MAX_RESULTS {
            results.clear();
        }
        results.insert(key, Box::new(result.clone()));
        result
    }
}
