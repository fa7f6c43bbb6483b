//! The hooks' texts that a check judges, each as a row like the scan's.
//!
//! `survey` decides what each hook is judged by. `recorded` takes a hook's latest text from the transcripts. `forecast`
//! makes a row for an output that no session has had yet: one that the user gives, or that `live` gets by running the
//! hook. For that, `subject` finds what the hook's matcher accepts, and `sample_input` and `sample_call` make up the rest.
//! `rescue` sets apart the previews that will be made whole.

pub mod forecast;
mod live;
mod recorded;
pub mod rescue;
mod sample_call;
mod sample_input;
mod subject;
pub mod survey;
