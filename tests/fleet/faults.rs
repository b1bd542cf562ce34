//! Processes that are killed, stopped and moved.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::support::{Sandbox, wait_until};
use crate::{ALONE, TASK_BEGUN, WORKER_LOG, best, field};

fn top(sandbox: &Sandbox) -> Vec<(i64, String)> {
    let lines = sandbox.run("top --dir f -n 1000 --json").expect(0).stdout;
    let solutions = lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    solutions.map(|solution| (solution["score"].as_i64().unwrap(), solution["moves"].to_string())).collect()
}

#[test]
fn nothing_acknowledged_is_lost_to_sigkill() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.serve("f", "morpion:5T --lease-time 3s");
    let (doomed, survivor) = (sandbox.busy_worker(""), sandbox.busy_worker(""));
    sandbox.wait_for_status("a good game", |status| best(status) >= 85);
    doomed.kill();
    let before = top(&sandbox);
    coordinator.kill();
    // Held still, so that what the folder has cannot have come from it again.
    survivor.signal(Signal::STOP);

    let mut coordinator = sandbox.start("resume f");
    coordinator.wait_for_log("Dashboard");
    let after = top(&sandbox);
    // Only better solutions may push one off the end of the list.
    let worst = after.last().unwrap().0;
    let is_pushed_off = |score| after.len() >= before.len() && score <= worst;
    assert!(after[0].0 >= before[0].0 && before.iter().all(|it| after.contains(it) || is_pushed_off(it.0)));
    assert_eq!(sandbox.json("f/morpion-5T/best.json")["score"], after[0].0);

    survivor.signal(Signal::CONT);
    sandbox.wait_for_status("the survivor", |status| status["workers"][0]["state"] == "working");
    sandbox.run("stop --dir f").expect(0);
    coordinator.wait().expect(0);
    survivor.wait().expect(0);
}

#[test]
fn a_solution_found_in_an_outage_survives_its_worker_and_counts_once() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.serve("f", "morpion:5T --seed 1");
    let worker = sandbox.busy_worker("");
    coordinator.kill();
    let known = best(&sandbox.status("f"));
    wait_until("a better game on disk", || sandbox.scores_kept().iter().any(|&score| score > known));
    worker.kill();
    let kept = sandbox.scores_kept().into_iter().max().unwrap();

    // With the hunt stopped, no search can find that game again.
    sandbox.run("stop --dir f").expect(0);
    let _coordinator = sandbox.serve("f", "");
    let _workers = [sandbox.worker(""), sandbox.worker("")];
    wait_until("the delivery", || sandbox.scores_kept().is_empty());
    let top = top(&sandbox);
    assert_eq!((top[0].0, top.iter().collect::<BTreeSet<_>>().len()), (kept, top.len()));
    assert_eq!(sandbox.json("f/morpion-5T/best.json")["score"], kept);
}

#[test]
fn another_worker_carries_on_from_the_checkpoint_of_one_that_is_terminated() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "morpion:5T");
    let mut first = sandbox.worker("");
    let begun = first.wait_for_log(TASK_BEGUN);
    first.signal(Signal::TERM);
    first.wait().expect(0);

    let resumed = sandbox.worker("").wait_for_log(TASK_BEGUN);
    assert_eq!([&begun, &resumed].map(|line| field(line, "from_checkpoint")), ["false", "true"]);
    assert_eq!(field(&begun, "task"), field(&resumed, "task"));
    assert!(best(&sandbox.status("f")) > 0);
}

#[test]
fn a_hunt_that_is_shut_down_keeps_the_checkpoint_of_its_own_worker() {
    let sandbox = Sandbox::new();
    let start = |arguments: &str| sandbox.spawn(sandbox.command(arguments).env("RUST_LOG", WORKER_LOG));
    let mut hunt = start(&format!("hunt morpion:5T --dir f {ALONE}"));
    hunt.wait_for_log(TASK_BEGUN);
    sandbox.run("shutdown --dir f").expect(0);
    hunt.wait().expect_error(0, "`recordhunt resume f` carries on");
    assert_eq!(field(&start("resume f").wait_for_log(TASK_BEGUN), "from_checkpoint"), "true");
}

#[test]
fn another_worker_carries_on_from_the_checkpoint_of_one_that_is_killed() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "morpion:5T --lease-time 3s");
    let mut first = sandbox.worker("--checkpoint-every 10ms");
    let begun = first.wait_for_log(TASK_BEGUN);
    sandbox.wait_for_status("a heartbeat", |status| status["hunts"][0]["playouts"].as_u64() > Some(10_000));
    first.kill();
    sandbox.wait_for_status("the lease's end", |status| status["fleet"]["leases_lost"] == 1);

    let resumed = sandbox.worker("").wait_for_log(TASK_BEGUN);
    assert_eq!((field(&resumed, "task"), field(&resumed, "from_checkpoint")), (field(&begun, "task"), "true"));
}

#[test]
fn a_hung_worker_loses_its_lease_once_and_is_welcome_back() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "morpion:5T --lease-time 3s");
    let mut hung = sandbox.worker("");
    let begun = hung.wait_for_log(TASK_BEGUN);
    hung.signal(Signal::STOP);
    sandbox.wait_for_status("the lease's end", |status| status["fleet"]["leases_lost"] == 1);
    let mut other = sandbox.worker("");
    assert_eq!(field(&other.wait_for_log(TASK_BEGUN), "task"), field(&begun, "task"));

    hung.signal(Signal::CONT);
    let status =
        sandbox.wait_for_status("both", |status| status["fleet"]["workers"] == 2 && status["fleet"]["leases"] == 2);
    assert_eq!((status["workers"].as_array().unwrap().len(), &status["fleet"]["reports_refused"]), (2, &0.into()));
    assert_eq!(status["fleet"]["leases_lost"], 1);
}

#[test]
fn a_peer_that_hangs_holds_up_no_exit() {
    // Far above the two seconds that an exit takes, and far below any timeout that would end the wait.
    const NOT_WAITING: Duration = Duration::from_secs(15);
    let sandbox = Sandbox::new();
    let coordinator = sandbox.serve("f", "morpion:5T");
    let (leaving, hung) = (sandbox.busy_worker(""), sandbox.busy_worker(""));
    hung.signal(Signal::STOP);
    coordinator.signal(Signal::STOP);
    let start = Instant::now();
    leaving.signal(Signal::TERM);
    leaving.wait().expect(0);
    coordinator.signal(Signal::CONT);
    coordinator.signal(Signal::TERM);
    coordinator.wait().expect(0);
    assert!(start.elapsed() < NOT_WAITING);
}

#[test]
fn workers_follow_a_coordinator_to_another_address() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.serve("f", "");
    let mut worker = sandbox.worker("");
    worker.wait_for_log("joined");
    let old = sandbox.json("f/worker.join")["address"].as_str().unwrap().to_owned();
    coordinator.kill();

    // Taken, so that the coordinator cannot have the same port again.
    let squatter = std::net::TcpListener::bind(&old);
    let _coordinator = sandbox.serve("f", "");
    assert_ne!(sandbox.json("f/worker.join")["address"], old);
    drop(squatter);
    sandbox.run("add morpion:4D --dir f --playouts 100 --wait").expect(0);
}

#[test]
fn twenty_workers_of_one_name_get_twenty_tasks() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "");
    let mut workers: Vec<_> = (0..20).map(|_| sandbox.worker("--name clone")).collect();
    let status = sandbox.wait_for_status("all", |status| status["fleet"]["workers"] == 20);
    let names = status["workers"].as_array().unwrap().iter().map(|worker| worker["name"].as_str());
    assert_eq!(names.collect::<BTreeSet<_>>().len(), 20);

    sandbox.run("add morpion:5T --dir f --algo nrpa").expect(0);
    let tasks = workers.iter_mut().map(|worker| field(&worker.wait_for_log(TASK_BEGUN), "task").to_owned());
    assert_eq!(tasks.collect::<BTreeSet<_>>().len(), 20);
}
