//! Ctrl-C and SIGTERM, put off until there is nothing left to clean up.

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// What a shell reports for a program that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// While one of these lives, a signal does not end the process. It makes [`check`](Self::check) fail instead, so that
/// destructors get to clean up. Check once before making anything: the signal may have come just before.
pub struct DeferredInterrupts(());

impl DeferredInterrupts {
    pub fn new() -> Self {
        static HANDLER: Once = Once::new();
        DEFERRALS.fetch_add(1, SeqCst);
        HANDLER.call_once(|| {
            // This fails where a program that embeds this one has its own handler, which then stays.
            let _ = ctrlc::set_handler(|| {
                INTERRUPTED.store(true, SeqCst);
                if DEFERRALS.load(SeqCst) == 0 {
                    std::process::exit(EXIT_CODE.into());
                }
            });
        });
        Self(())
    }

    pub fn check(&self) -> io::Result<()> {
        if was_interrupted() { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }
}

impl Drop for DeferredInterrupts {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}
