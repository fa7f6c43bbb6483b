//! Running another program with a time limit, and leaving none of its process group behind.

use super::interrupts::DeferredInterrupts;
use anyhow::{Context, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// How much of each output stream is kept. The rest is read and dropped.
const LARGEST_OUTPUT: usize = 64 << 20;
const POLL: Duration = Duration::from_millis(5);
/// How long to wait for a pipe that a child of the ended program still holds open.
const PIPE_GRACE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Finished {
    /// `None` if the time limit ended it.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Fails if the program cannot be started, or on Ctrl-C. Several threads may call it at once.
pub fn run(mut command: Command, stdin: &[u8], time_limit: Duration) -> Result<Finished> {
    let interrupts = DeferredInterrupts::new();
    interrupts.check()?;
    let program = command.get_program().to_owned();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(command).with_context(|| format!("cannot start {}", program.display()))?;
    if let Some(mut pipe) = group.0.stdin().take() {
        let stdin = stdin.to_owned();
        // A program need not read its input.
        thread::spawn(move || pipe.write_all(&stdin).ok());
    }
    let mut streams = [Capture::start(group.0.stdout().take()), Capture::start(group.0.stderr().take())];
    let started = Instant::now();
    let mut ended: Option<(ExitStatus, Instant)> = None;
    loop {
        interrupts.check()?;
        let all_closed = streams.each_mut().map(Capture::collect) == [true; 2];
        if ended.is_none() {
            ended = group.0.try_wait()?.map(|status| (status, Instant::now()));
        }
        match ended {
            Some((_, at)) if all_closed || at.elapsed() > PIPE_GRACE => break,
            None if started.elapsed() > time_limit => break,
            _ => thread::sleep(POLL),
        }
    }
    let [stdout, stderr] = streams.map(|stream| stream.bytes);
    Ok(Finished { status: ended.map(|(status, _)| status), stdout, stderr })
}

/// A process group, or on Windows a job, that is killed when this is dropped.
struct Group(Box<dyn ChildWrapper>);

impl Group {
    fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // This fails when nothing is left to kill.
        let _ = self.0.kill();
    }
}

/// A pipe that a thread empties.
struct Capture {
    chunks: mpsc::Receiver<Vec<u8>>,
    bytes: Vec<u8>,
}

impl Capture {
    fn start(pipe: Option<impl Read + Send + 'static>) -> Self {
        let (sender, chunks) = mpsc::channel();
        thread::spawn(move || {
            let mut kept = pipe?.take(LARGEST_OUTPUT as u64);
            let mut buffer = vec![0; 1 << 16];
            while let Ok(size @ 1..) = kept.read(&mut buffer) {
                sender.send(buffer[..size].to_vec()).ok()?;
            }
            io::copy(&mut kept.into_inner(), &mut io::sink()).ok()
        });
        Self { chunks, bytes: Vec::new() }
    }

    /// Takes what has been read so far, and says whether the pipe has closed.
    fn collect(&mut self) -> bool {
        loop {
            match self.chunks.try_recv() {
                Ok(chunk) => self.bytes.extend(chunk),
                Err(reason) => return reason == mpsc::TryRecvError::Disconnected,
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, stdin: &[u8], seconds: u64) -> Finished {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]);
        run(command, stdin, Duration::from_secs(seconds)).unwrap()
    }

    #[test]
    fn passes_more_than_a_pipe_holds_both_ways() {
        let input = vec![b'a'; 1 << 20];
        let finished = shell("cat; printf oops >&2; exit 3", &input, 300);
        assert_eq!(finished.status.unwrap().code(), Some(3));
        assert!(finished.stdout == input);
        assert_eq!(finished.stderr, b"oops");
    }

    #[test]
    fn a_child_that_holds_the_pipe_is_not_a_time_out() {
        let finished = shell("sleep 1000 & printf done", b"", 300);
        assert!(finished.status.unwrap().success());
        assert_eq!(finished.stdout, b"done");
    }

    #[test]
    fn a_time_out_has_no_status() {
        assert_eq!(shell("sleep 1000", b"", 0).status, None);
    }
}
