//! Exhaustive hunts, whose counts show any task that is lost or counted twice.

use serde_json::{Value, json};

use crate::TASK_BEGUN;
use crate::support::{Running, Sandbox, wait_until};

/// Grids after 0, 1, 2… moves of Morpion 4T: OEIS A204110.
pub(crate) const GRIDS_4T: [u64; 9] = [1, 5, 107, 1212, 11_307, 82_008, 492_459, 2_488_802, 10_810_906];

/// Whether a hunt has closed some tasks and has others out.
pub(crate) fn is_midway(status: &Value) -> bool {
    status["hunts"][0]["tasks_done"].as_u64() > Some(0) && status["fleet"]["leases"].as_u64() > Some(0)
}

#[test]
fn one_thread_counts_grids() {
    let hunt = Sandbox::new().hunt("morpion:4T --algo exhaustive --count --depth 5 --json").expect(0).json();
    assert_eq!((&hunt["counts_by_depth"], &hunt["proved"]), (&json!(GRIDS_4T[..6]), &json!(false)));
}

#[test]
fn a_count_is_exact_though_a_worker_and_then_the_coordinator_are_killed() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.serve("f", "morpion:4T --algo exhaustive --count --depth 8 --lease-time 3s");
    sandbox.busy_worker("").kill();
    let workers = [sandbox.worker(""), sandbox.worker("")];
    sandbox.wait_for_status("the count to be under way", is_midway);
    coordinator.kill();
    assert!(sandbox.status("f")["hunts"][0]["counts_by_depth"].is_null(), "the count ended too soon to test anything");

    let result = sandbox.run("resume f --json --lease-time 3s").expect(0).json();
    assert_eq!(result["counts_by_depth"], json!(GRIDS_4T));
    drop(workers);
}

#[test]
fn tours_count_the_same_on_one_worker_on_three_and_with_one_killed() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.serve("f", "--lease-time 3s");
    let start_count = |puzzle: &str, name: usize| {
        sandbox.start(&format!("add {puzzle} --name {puzzle}-{name} --dir f --algo exhaustive --count --wait --json"))
    };
    let mut workers = Vec::new();
    for size in [1, 3] {
        workers.resize_with(size, || sandbox.worker(""));
        sandbox.wait_for_status("the workers", |status| status["fleet"]["workers"] == size);
        for (puzzle, tours) in [("grid-master:5x5", 12_400), ("knight:6x6:closed", 9862)] {
            assert_eq!(start_count(puzzle, size).wait().expect(0).json()["count"], tours, "{puzzle} on {size}");
        }
    }

    let count = start_count("knight:6x6", 0);
    let tasks_begun = |worker: &Running| worker.stderr().matches(TASK_BEGUN).count();
    let before = tasks_begun(&workers[0]);
    wait_until("a task for the doomed worker", || tasks_begun(&workers[0]) > before);
    workers.remove(0).kill();
    assert_eq!(count.wait().expect(0).json()["count"], 6_637_920);
}

#[test]
fn a_board_with_no_tour_gives_its_longest_path_and_status_1() {
    for (puzzle, longest) in [("knight:4x4", 15), ("knight:5x5:closed", 24)] {
        let hunt = Sandbox::new().hunt(&format!("{puzzle} --json")).expect_error(1, "has no solution");
        assert_eq!(hunt.json()["score"], longest);
    }
}

#[test]
fn a_count_of_no_tours_is_status_1() {
    let hunt = Sandbox::new().hunt("knight:4x4 --count --json").expect_error(1, "has no solution");
    assert_eq!(hunt.json()["count"], 0);
}
