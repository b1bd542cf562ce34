//! `bench` runs real hunts and reports what they found. No test here judges a speed.

use std::os::unix::fs::PermissionsExt;

use crate::support::Sandbox;

#[test]
fn strength_reports_the_median_of_the_games_that_it_saves() {
    let sandbox = Sandbox::new();
    let bench = "bench strength morpion:4D --time 5m --target 30 --seeds 3 --with=--algo=nrpa --csv runs.csv -o best";
    let figures = sandbox.run(&format!("{bench} --json")).expect(0).json();
    let verified = |seed| sandbox.run(&format!("verify --json best/options-1-seed-{seed}.json")).expect(0).json();
    let mut scores = [1, 2, 3].map(|seed| verified(seed)["score"].as_f64().unwrap());
    scores.sort_by(f64::total_cmp);
    assert_eq!((figures["median_score"].as_f64(), figures["reached_target"].as_u64()), (Some(scores[1]), Some(3)));
    assert_eq!(sandbox.read("runs.csv").lines().filter(|row| row.starts_with("\"--algo=nrpa\",")).count(), 3);

    let rows = sandbox.read("runs.csv");
    assert!(rows.ends_with(",options-1-seed-3.json\n"));
    sandbox.run(bench).expect_error(2, "options-1-seed-1.json: it exists already");
    sandbox.run("bench strength morpion:6T --csv runs.csv").expect(2);
    assert_eq!(sandbox.read("runs.csv"), rows);
}

#[test]
fn quotation_marks_keep_the_words_of_an_option_together() {
    let sandbox = Sandbox::new();
    let bench =
        |with| sandbox.spawn(sandbox.command("bench strength --time 5m --seeds 1 -o best --with").arg(with)).wait();
    bench("--author 'Ada").expect_error(2, "not closed");
    bench("--author 'Ada Lovelace' --playouts 1").expect(0);
    assert_eq!(sandbox.json("best/options-1-seed-1.json")["author"], "Ada Lovelace");
}

#[test]
fn independent_hunts_have_seeds_of_their_own_and_the_best_of_them_counts() {
    let sandbox = Sandbox::new();
    let hunt = "morpion:5T --time 5m --threads 2";
    sandbox.run(&format!("bench strength {hunt} --seeds 1 --with=--playouts=2000 --independent -o best")).expect(0);
    let alone = |seed: u64| sandbox.hunt(&format!("morpion:5T --playouts 2000 --seed {seed} --json")).expect(0).json();
    let scores = [1, 1 + (1 << 32)].map(|seed| alone(seed)["score"].as_i64());
    assert_ne!(scores[0], scores[1]);
    assert_eq!(sandbox.json("best/options-1-independent-seed-1.json")["score"].as_i64(), scores[0].max(scores[1]));
}

#[test]
fn speed_is_a_ratio_to_the_other_program() {
    let sandbox = Sandbox::new();
    sandbox.write("other", "#!/bin/sh\necho '{\"playouts_per_s\": 4}'\n");
    std::fs::set_permissions(sandbox.path("other"), PermissionsExt::from_mode(0o755)).unwrap();
    let figures = sandbox.run("bench speed --algo mc --time 2s --seeds 1 --against ./other --json").expect(0).json();
    assert_eq!(figures["ratio"].as_f64().unwrap() * 4.0, figures["playouts_per_s"].as_f64().unwrap());
}

#[test]
fn a_hunt_that_cannot_start_says_why() {
    let sandbox = Sandbox::new();
    sandbox.run("bench strength morpion:6T").expect_error(2, "there is no puzzle");
    sandbox.run("bench strength --independent").expect_error(2, "--threads 2");
    sandbox.run("bench scaling --algo annael").expect_error(2, "did you mean anneal?");
}
