//! Many hunts from one command.

use serde_json::Value;

use crate::ALONE;
use crate::support::{Finished, Sandbox};

fn lines(finished: &Finished) -> Vec<Value> {
    finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(status: &Value, field: &str) -> Vec<Value> {
    status["hunts"].as_array().unwrap().iter().map(|hunt| hunt[field].clone()).collect()
}

#[test]
fn a_table_is_hunted_beside_the_users_records_and_can_be_given_more_time() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "# Ours\r\nleaper:1,3:30..31:uncrossed\r\n\r\ncamel:30x30:uncrossed\r\n");
    sandbox.write("club.csv", "puzzle,score,holder,source\n\"leaper:1,3:31x31:uncrossed\",400,Ada,Notes 7\n");
    let table = "knight:3..4:closed --puzzles boards.txt --time 300ms --records club.csv --dir f --json";
    let mut results = lines(&sandbox.hunt(table).expect(0));
    results.sort_by_key(|result| result["puzzle"].to_string());
    let puzzles = ["camel:30x30:uncrossed", "camel:31x31:uncrossed", "knight:3x3:closed", "knight:4x4:closed"];
    assert!(results.iter().map(|result| &result["puzzle"]).eq(puzzles), "{results:?}");
    assert_eq!((&results[1]["known_record"], &results[1]["ended_by"]), (&400.into(), &"time".into()));
    let camel = sandbox.status("f")["hunts"][3].take();
    assert_eq!([&camel["record_holder"], &camel["record_source"]], ["Ada", "Notes 7"]);

    let idle = sandbox.run("resume f --json").expect_error(0, "`recordhunt set --all --time 1h --dir f`");
    assert_eq!(lines(&idle).len(), 4);
    let amended = sandbox.run("set --all --time 200ms --dir f").expect(0).stdout;
    assert_eq!(amended.matches(" left").count(), 2, "the two proved hunts have no time left: {amended}");
    assert_eq!(lines(&sandbox.run("resume f --json").expect(0)).len(), 2);
    let again = sandbox.status("f")["hunts"][3].take();
    assert!(again["time_used_s"].as_f64() >= Some(0.5) && again["record_holder"] == "Ada", "{again}");
}

#[test]
fn a_mistake_in_one_puzzle_adds_none() {
    let sandbox = Sandbox::new();
    sandbox.hunt("knight:999..1001 --dir f").expect_error(2, "knight:1001x1001");
    sandbox.hunt("knight:5..6 --name x --dir f").expect_error(2, "--name is for one hunt");
    sandbox.hunt("--dir f").expect_error(2, "PUZZLE");
    assert!(!sandbox.path("f").exists());
    let _coordinator = sandbox.serve("f", "");
    sandbox.run("add morpion:5T camel:9x9 --target record --dir f").expect_error(2, "error: camel:9x9 has no known");
    assert!(column(&sandbox.status("f"), "name").is_empty());
    let added = sandbox.run("add knight:11..50x11..35:uncrossed --dir f").expect(0);
    assert_eq!(added.stdout.lines().count(), 1000);
    sandbox.run("add morpion:5T --dir f").expect_error(2, "at most 1000 hunts");
}

#[test]
fn a_deadline_ends_the_command_and_the_same_one_carries_on() {
    let sandbox = Sandbox::new();
    let used = || column(&sandbox.status("f"), "time_used_s").iter().map(|time| time.as_f64().unwrap()).sum::<f64>();
    let night = "knight:30..32:uncrossed --deadline 2s --dir f";
    assert_eq!(sandbox.hunt(night).expect_error(0, "The deadline has come").stdout.lines().count(), 3);
    let first_night = used();
    sandbox.hunt(night).expect(0);
    assert!(used() > first_night);
    assert_eq!(column(&sandbox.status("f"), "ended_by"), ["interrupt"; 3]);

    let unattended = sandbox.serve("g", "morpion:5T --time 1s --deadline 500ms");
    unattended.wait().expect_error(4, "The deadline has come");
}

#[test]
fn a_table_outlives_its_coordinator() {
    let sandbox = Sandbox::new();
    let hunt = sandbox.start(&format!("hunt knight:30..35:uncrossed --time 400ms --dir f {ALONE}"));
    crate::support::wait_until("a first result", || !hunt.stdout().is_empty());
    hunt.kill();
    sandbox.run("resume f").expect(0);
    assert_eq!(column(&sandbox.status("f"), "ended_by"), ["time"; 6]);
}

#[test]
fn a_published_optimum_ends_a_hunt_of_a_table() {
    let sandbox = Sandbox::new();
    let printed = sandbox.hunt("knight:9x9..10:uncrossed --seed 1").expect(0).stdout;
    assert_eq!(printed.matches("; at the optimum after").count(), 2, "{printed}");
}

#[test]
fn a_hunt_that_was_stored_under_a_leapers_numbers_is_carried_on_by_its_name() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("f")).unwrap();
    sandbox.write("f/hunt.db", include_bytes!("../fixtures/format-2-camel/hunt.db"));
    let before = sandbox.status("f")["hunts"][0].take();
    let result = sandbox.hunt("camel:12x12:uncrossed --playouts 10 --dir f --json").expect(0).json();
    assert!(result["puzzle"] == "camel:12x12:uncrossed" && result["score"].as_i64() >= before["best"].as_i64());
    assert_eq!(column(&sandbox.status("f"), "name"), ["leaper-1-3-12x12-uncrossed"]);
}
