//! Lets a probe clean up before a signal ends the process.

use std::sync::{LazyLock, Once};

use tokio::sync::{Mutex, MutexGuard, watch};

static STOP: LazyLock<watch::Sender<bool>> = LazyLock::new(watch::Sender::default);
static PROBING: Mutex<()> = Mutex::const_new(());

/// While it lives, a signal asks the probe to stop, and does not end the process.
pub struct Shield(MutexGuard<'static, ()>);

impl Shield {
    pub async fn raise() -> Self {
        // A handler cannot be removed again, so it stays to end the process as the default action would.
        static LISTEN: Once = Once::new();
        LISTEN.call_once(|| {
            let mut signals = Signals::new();
            tokio::spawn(async move {
                let mut code = signals.next().await;
                STOP.send_replace(true);
                tokio::select! {
                    _cleaned_up = PROBING.lock() => {}
                    impatient = signals.next() => code = impatient,
                }
                crate::progress::hide();
                std::process::exit(code);
            });
        });
        Self(PROBING.lock().await)
    }

    /// After a signal this never returns, since no report may come of half a probe.
    pub async fn lower(self) {
        drop(self.0);
        if is_requested() {
            std::future::pending::<()>().await;
        }
    }
}

pub fn is_requested() -> bool {
    *STOP.borrow()
}

/// Gives up on the work at a signal. Not for a create: it could land after the clean-up.
pub async fn unless_requested<T>(work: impl Future<Output = T>) -> Option<T> {
    let mut stop = STOP.subscribe();
    tokio::select! {
        result = work => Some(result),
        _ = stop.wait_for(|stop| *stop) => None,
    }
}

#[cfg(unix)]
struct Signals(Vec<(tokio::signal::unix::Signal, i32)>);

#[cfg(unix)]
impl Signals {
    fn new() -> Self {
        use tokio::signal::unix::{SignalKind, signal};
        let listen = |kind: SignalKind| (signal(kind).expect("the signal can be caught"), 128 + kind.as_raw_value());
        Self([SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(listen).into())
    }

    /// The exit code that a shell reports for the signal.
    async fn next(&mut self) -> i32 {
        use futures::FutureExt;
        let waits = self.0.iter_mut().map(|(signal, code)| Box::pin(signal.recv().map(|_| *code)));
        futures::future::select_all(waits).await.0
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> Self {
        Self(tokio::signal::windows::ctrl_c().expect("Ctrl-C can be caught"))
    }

    async fn next(&mut self) -> i32 {
        self.0.recv().await;
        130
    }
}
