//! The files of a hunt's folder, and the lock that gives them to one process at a time.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use recordhunt_proto::Join;
use recordhunt_results::SolutionFile;
use recordhunt_search::{Better, Score};
use serde::Deserialize;

use crate::Error;

pub const DATABASE: &str = "hunt.db";
pub const WORKER_JOIN: &str = "worker.join";
pub const ADMIN_JOIN: &str = "admin.join";
/// In the subfolder of each hunt.
pub const BEST_FILE: &str = "best.json";
pub(crate) const SECRETS: &str = "secrets.json";
const LOCK: &str = "coordinator.lock";

/// A command that only looks holds the lock for an instant, and must not make a coordinator fail to start.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
pub(crate) const LOCK_RETRY: Duration = Duration::from_millis(20);

/// Whether a hunt's subfolder of this name would collide with one of the folder's own files.
pub(crate) fn is_reserved(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(DATABASE) || [WORKER_JOIN, ADMIN_JOIN, SECRETS, LOCK].contains(&name.as_str())
}

/// Who may read a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readers {
    Owner,
    Anyone,
}

pub(crate) struct Folder {
    dir: PathBuf,
    /// The hunts whose best.json this process has written or found right, and so need not read again.
    trusted: HashSet<String>,
    /// The system lets go of it when the process ends, however it ends.
    _lock: Option<File>,
}

impl Folder {
    /// Takes a folder for writing, and makes it if there is none.
    pub(crate) fn take(dir: &Path) -> Result<Folder, Error> {
        fs::create_dir_all(dir).map_err(|cause| Error::cannot("make the folder", dir, cause))?;
        let lock = OpenOptions::new().create(true).append(true).open(dir.join(LOCK));
        let lock = lock.map_err(|cause| Error::cannot("write in", dir, cause))?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Folder { dir: dir.to_owned(), trusted: HashSet::new(), _lock: Some(lock) }),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => std::thread::sleep(LOCK_RETRY),
                Err(TryLockError::WouldBlock) => {
                    let remedy = "use `recordhunt add` to give it a hunt, or `recordhunt shutdown` to end it";
                    return Err(Error::failed(format!("{} is in use by a coordinator; {remedy}", dir.display())));
                }
                Err(TryLockError::Error(cause)) => {
                    let remedy = "a database is not safe on a file system without locks, so give --dir on a local disk";
                    return Err(Error::cannot("lock", dir, format!("{cause}; {remedy}")));
                }
            }
        }
    }

    /// A folder that is only read, and so need not be writable.
    pub(crate) fn visit(dir: &Path) -> Folder {
        Folder { dir: dir.to_owned(), trusted: HashSet::new(), _lock: None }
    }

    pub(crate) fn is_taken(dir: &Path) -> bool {
        File::open(dir.join(LOCK)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.dir.join(file)
    }

    pub(crate) fn best_path(&self, hunt: &str) -> PathBuf {
        self.dir.join(hunt).join(BEST_FILE)
    }

    /// Leaves alone an earlier process's file that is already right, so that its date stays that of the solution.
    pub(crate) fn write_best(&mut self, hunt: &str, best: &SolutionFile) -> Result<(), Error> {
        let dir = self.dir.join(hunt);
        fs::create_dir_all(&dir).map_err(|cause| Error::cannot("make the folder", &dir, cause))?;
        let (path, text) = (self.best_path(hunt), best.to_json() + "\n");
        if !self.trusted.contains(hunt) {
            let earlier = fs::read(&path).unwrap_or_default();
            if earlier == text.as_bytes() {
                return Ok(());
            }
            set_aside_if_better(&path, &earlier, best.solution().score)?;
            self.trusted.insert(hunt.to_owned());
        }
        replace(&path, &text, Readers::Anyone)
    }

    pub(crate) fn write_join(&self, file: &str, join: &Join) -> Result<(), Error> {
        replace(&self.path(file), &join.to_text(), Readers::Owner)
    }

    /// Changes a join file. One that is missing or damaged waits for the next start, which writes it anew.
    pub(crate) fn amend_join(&self, file: &str, amend: impl FnOnce(&mut Join)) -> Result<(), Error> {
        let Ok(mut join) = Join::read(&self.path(file)) else { return Ok(()) };
        amend(&mut join);
        self.write_join(file, &join)
    }
}

/// A file that beats the store's best is left from a database that was lost or restored, and may be the only copy.
fn set_aside_if_better(path: &Path, earlier: &[u8], best: Score) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Claimed {
        score: Score,
        better: Better,
    }

    let claimed = serde_json::from_slice::<Claimed>(earlier).ok();
    let Some(Claimed { score, .. }) = claimed.filter(|claimed| claimed.better.beats(claimed.score, best)) else {
        return Ok(());
    };
    let mut names = (1..).map(|number| path.with_file_name(format!("earlier-best-{number}.json")));
    let aside = names.find(|name| !name.exists()).expect("the numbers never run out");
    fs::rename(path, &aside).map_err(|cause| Error::cannot("set aside", path, cause))?;
    tracing::warn!(
        "{DATABASE} lacks a solution of {score}, which is now {aside:?}; `recordhunt import` brings it back"
    );
    Ok(())
}

/// Replaces a file, so that a reader sees the old text or the new and never a part.
///
/// Only the secrets wait for the disk. Every other file is written again from them and the database at each start.
pub(crate) fn replace(path: &Path, text: &str, readers: Readers) -> Result<(), Error> {
    let name = path.file_name().unwrap_or_default();
    let draft = path.with_file_name(format!(".{}.new", name.display()));
    let write = || -> io::Result<()> {
        // A draft left by a crash may have other permissions.
        let _ = fs::remove_file(&draft);
        let mode = if readers == Readers::Owner { 0o600 } else { 0o666 };
        let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&draft)?;
        file.write_all(text.as_bytes())?;
        if name == SECRETS {
            file.sync_all()?;
        }
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        let _ = fs::remove_file(&draft);
        Error::cannot("write", path, cause)
    })
}
