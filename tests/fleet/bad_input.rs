//! Mistakes get one line that names the cause, and the right exit status.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::ALONE;
use crate::support::{BINARY, Finished, Sandbox};

#[track_caller]
fn assert_one_line(finished: Finished, code: i32, text: &str) {
    let finished = finished.expect_error(code, text);
    assert!(finished.stderr.lines().count() == 1 && finished.stdout.is_empty(), "{finished:?}");
}

#[test]
fn a_mistake_in_a_hunt_leaves_no_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.json", r#"{"format":1,"puzzle":"morpion:5T","moves":[{"x":7,"#);
    sandbox.write("illegal.json", r#"{"format":1,"puzzle":"morpion:5T","moves":[{"x":40,"y":0,"dir":"H","pos":0}]}"#);
    assert_one_line(sandbox.run("hunt morpoin:5T"), 2, "did you mean morpion:5T");
    assert_one_line(sandbox.run("hunt morpion:5T --threads 0"), 2, "--threads");
    assert_one_line(sandbox.run("hunt morpion:5T --threads 1000000"), 2, "4,096");
    assert_one_line(sandbox.run("hunt lights:7x9 --target record"), 2, "--record");
    for (options, code, text) in [
        ("--time 0s", 2, "--time"),
        ("--time 60", 2, "unit"),
        ("--time -5s", 2, "--time"),
        ("--playouts 0", 2, "--playouts"),
        ("--playouts -1", 2, "--playouts"),
        ("--playouts 1e30", 2, "--playouts"),
        ("--seed 18446744073709551616", 2, "--seed"),
        ("--weight 0", 2, "weight"),
        ("--target soon", 2, "beat-record"),
        ("--algo nrap", 2, "nrpa"),
        ("--algo nrpa --level 1000", 2, "level"),
        ("--algo nrpa --level 2 --set level=3", 2, "both"),
        ("--set colour=red", 2, "colour"),
        ("--set colour", 2, "KEY=VALUE"),
        ("--algo mc --count", 2, "exhaustive"),
        ("--name ../up", 2, "name"),
        ("--from absent.json", 2, "absent.json"),
        ("--from cut.json", 2, "cut.json"),
        ("--from illegal.json", 1, "move 1"),
        ("--avoid absent.json", 2, "absent.json"),
        ("--avoid illegal.json", 1, "move 1"),
        ("--prefix illegal.json", 2, "move 1"),
        ("-o best.doc", 2, "best.doc"),
        ("-o absent/best.json", 2, "absent"),
        ("--kernel fast", 2, "portable"),
    ] {
        assert_one_line(sandbox.hunt(&format!("morpion:5T {options}")), code, text);
    }
    assert!(!sandbox.path("hunts").exists());
    assert_one_line(sandbox.run("hunt morpion:5T --listen 127.0.0.1:99999"), 2, "--listen");
    assert_eq!(std::fs::read_dir(sandbox.path("hunts")).into_iter().flatten().count(), 0);
}

#[test]
fn commands_say_what_is_missing() {
    let sandbox = Sandbox::new();
    for command in ["status", "resume", "top", "work", "stop", "shutdown", "add morpion:5T", "import x"] {
        assert_one_line(sandbox.run(command), 2, "./hunts/");
    }
    assert_one_line(sandbox.run("status --dir absent"), 2, "absent");
    assert_one_line(sandbox.run("resume ."), 2, "hunt.db");
    assert_one_line(sandbox.run("work --join absent.join"), 2, "absent.join");
    assert_one_line(sandbox.run("add morpion:5T --on-record true"), 2, "over the wire");
    sandbox.run("serve --time 1h").expect_error(2, "PUZZLE");

    sandbox.hunt("morpion:5T --dir f --playouts 1").expect(0);
    sandbox.write("cut.join", &sandbox.read("f/worker.join")[..40]);
    assert_one_line(sandbox.run("work --join cut.join"), 2, "cut.join");
    assert_one_line(sandbox.run("top --dir f --hunt morpion-5"), 2, "morpion-5T");
    assert_one_line(sandbox.run("add morpion:4D --dir f"), 3, "no coordinator");
}

#[test]
fn a_folder_in_use_is_refused_and_its_coordinator_is_undisturbed() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "");
    assert_one_line(sandbox.hunt("morpion:5T --dir f"), 3, "in use");
    assert_one_line(sandbox.run("resume f"), 3, "in use");
    let taken = sandbox.status("f")["coordinator"]["address"].as_str().unwrap().to_owned();
    assert_one_line(sandbox.run(&format!("serve --dir g --listen {taken}")), 3, &taken);
}

#[test]
fn a_read_only_folder_is_named() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("locked")).unwrap();
    for dir in [".", "locked"] {
        std::fs::set_permissions(sandbox.path(dir), PermissionsExt::from_mode(if dir == "." { 0o755 } else { 0o555 }))
            .unwrap();
    }
    // Root may write anywhere, so the test gives that up, with a binary that any user can reach.
    std::fs::hard_link(BINARY, sandbox.path("recordhunt"))
        .or_else(|_| std::fs::copy(BINARY, sandbox.path("recordhunt")).map(drop))
        .unwrap();
    let mut hunt = sandbox.program(sandbox.path("recordhunt").to_str().unwrap());
    if rustix::process::geteuid().is_root() {
        hunt.uid(65534);
    }
    hunt.args(format!("hunt morpion:5T --dir locked {ALONE}").split(' '));
    assert_one_line(sandbox.spawn(&mut hunt).wait(), 3, "locked");
}

#[test]
fn a_damaged_database_is_named_and_left_alone_and_the_best_can_still_be_read() {
    let sandbox = Sandbox::new();
    sandbox.hunt("morpion:5T --dir f --playouts 100").expect(0);
    let mut bytes = std::fs::read(sandbox.path("f/hunt.db")).unwrap();
    bytes.truncate(bytes.len() / 2);
    sandbox.write("f/hunt.db", &bytes);
    assert_one_line(sandbox.run("resume f"), 3, "hunt.db");
    assert_one_line(sandbox.run("status --dir f"), 3, "hunt.db");
    assert!(std::fs::read(sandbox.path("f/hunt.db")).unwrap() == bytes);
    sandbox.run("replay f").expect(0);
}
