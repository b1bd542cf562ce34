//! Finds the folder, and the hunt in it, that a command means.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use recordhunt_coordinator::{Admin, BEST_FILE, DATABASE, Page};

use crate::exit::Failure;
use crate::options::pick;
use crate::runtime;

/// Where new folders go.
const HUNTS: &str = "hunts";

/// The folder that the user named, or else the latest under `./hunts/`.
pub(crate) fn existing(named: Option<&Path>) -> Result<PathBuf, Failure> {
    match named {
        Some(dir) if dir.join(DATABASE).exists() => Ok(dir.to_owned()),
        Some(dir) if dir.is_dir() => Err(lacks_database(dir)),
        Some(dir) => Err(Failure::bad_input("there is no such folder").about(dir.display())),
        None => latest().ok_or_else(|| {
            Failure::bad_input("there is no folder under ./hunts/; name one, or start one with `recordhunt hunt`")
        }),
    }
}

pub(crate) fn lacks_database(dir: &Path) -> Failure {
    Failure::bad_input(format!("it has no {DATABASE}")).about(dir.display())
}

/// The folder that was last written to.
fn latest() -> Option<PathBuf> {
    let modified = |file: PathBuf| fs::metadata(file).ok()?.modified().ok();
    // While a coordinator runs, its commits go to SQLite's log. A reader may leave an empty one.
    let is_filled = |file: &Path| fs::metadata(file).is_ok_and(|file| file.len() > 0);
    let logged = |dir: &Path| Some(dir.join(format!("{DATABASE}-wal"))).filter(|log| is_filled(log)).and_then(modified);
    let written = |dir: &Path| modified(dir.join(DATABASE)).max(logged(dir));
    subfolders(Path::new(HUNTS)).filter_map(|dir| Some((written(&dir)?, dir))).max().map(|(_, dir)| dir)
}

fn subfolders(parent: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Makes a folder such as `hunts/2026-12-25-1430-morpion-5T`, with the time in UTC.
pub(crate) fn create(title: &str) -> Result<PathBuf, Failure> {
    const MOST_TITLE_CHARACTERS: usize = 40;
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let title = title.chars().take(MOST_TITLE_CHARACTERS).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    let name = format!("{}-{}{}-{}", &now[..10], &now[11..13], &now[14..16], title.collect::<String>());
    let failure =
        |cause| Failure::failed(format!("cannot make a folder under ./{HUNTS}/: {cause}; give another --dir"));

    fs::create_dir_all(HUNTS).map_err(failure)?;
    let (mut dir, mut number) = (Path::new(HUNTS).join(&name), 1);
    // Creating is the test, so that two hunts that start together get a folder each.
    while let Err(cause) = fs::create_dir(&dir) {
        if cause.kind() != ErrorKind::AlreadyExists {
            return Err(failure(cause));
        }
        number += 1;
        dir.set_file_name(format!("{name}-{number}"));
    }
    Ok(dir)
}

/// The `best.json` of a folder's latest hunt.
pub(crate) fn best_file(dir: &Path) -> Result<PathBuf, Failure> {
    let hunt = of_hunt(&existing(Some(dir))?, None)?;
    let file = hunt.join(BEST_FILE);
    if file.exists() { Ok(file) } else { Err(Failure::bad_input("it has no solution yet").about(hunt.display())) }
}

/// The subfolder of the named hunt, or else of the latest. It is made only with the hunt's first solution.
pub(crate) fn of_hunt(dir: &Path, hunt: Option<&str>) -> Result<PathBuf, Failure> {
    let status = runtime::block_on(async { Ok(Admin::open(dir).await?.status(Page::NONE).await?) });
    match (status, hunt) {
        (Ok(status), _) => Ok(dir.join(&pick(&status, hunt)?.name)),
        // The solution files stay readable when the database is not.
        (Err(_), Some(name)) => Ok(dir.join(name)),
        (Err(failure), None) => {
            let solved: Vec<_> = subfolders(dir).filter(|hunt| hunt.join(BEST_FILE).exists()).collect();
            <[PathBuf; 1]>::try_from(solved).map(|[only]| only).map_err(|_| failure)
        }
    }
}
