//! What needs no other machine: mistakes, printed scripts, completions, manual pages and packages.

use std::fs;

use crate::DEPLOY;
use crate::support::{BINARY, Finished, Sandbox};

fn shell(sandbox: &Sandbox, shell: &str, script: &str) -> Finished {
    sandbox.spawn(sandbox.program(shell).args(["-ec", script]).env("BINARY", BINARY)).wait()
}

#[test]
fn mistakes_are_refused_before_any_machine_is_reached() {
    let sandbox = Sandbox::new();
    // With no PATH there is no ssh and no sbatch.
    let launch =
        |arguments: &str| sandbox.spawn(sandbox.command(&format!("launch {arguments}")).env("PATH", "")).wait();
    launch("ssh lab-1").expect_error(2, "no folder");
    let coordinator = sandbox.serve("f", "");
    sandbox.write("empty.txt", "# none yet\n");
    sandbox.write("bad.txt", "lab-1\n-oProxyCommand=true\n");
    for (arguments, error) in [
        ("ssh --dir f", "HOST"),
        ("ssh --dir f -- -oProxyCommand=true", "is not a host"),
        ("ssh --dir f lab;true", "is not a host"),
        ("ssh --dir f --hosts bad.txt", "bad.txt: line 2"),
        ("ssh --dir f --hosts empty.txt --stop", "names no host"),
        ("ssh --dir f --hosts none.txt", "none.txt"),
        ("ssh --dir f lab-1 --binary bad.txt", "not a 64-bit program"),
        ("ssh --dir f lab-1 --ssh-config none", "none: No such file"),
        ("ssh --join f/admin.join lab-1", "give worker.join"),
        ("slurm --dir f", "--workers"),
        ("slurm --dir f --workers 0", "from 1 to 10,000"),
        ("slurm --dir f --workers 1 --walltime 60", "with its unit"),
        ("slurm --dir f --workers 1 --via=-v", "is not a host"),
    ] {
        launch(arguments).expect_error(2, error);
    }
    launch("ssh --dir f lab-1").expect_error(3, "cannot run ssh");
    assert!(launch("ssh --dir f --stop").expect(0).stdout.contains("No launch"));

    coordinator.kill();
    launch("ssh --dir f lab-1").expect_error(3, "not running");
    launch("slurm --dir f --workers 1").expect_error(3, "not running");
}

#[test]
fn what_launch_prints_is_what_lies_in_deploy() {
    let sandbox = Sandbox::new();
    let file = |name| fs::read_to_string(format!("{DEPLOY}/{name}")).unwrap();
    let script = sandbox.run("launch slurm --workers 4 --cpus 8 --walltime 12h --print").expect(0).stdout;
    assert_eq!(script, file("slurm/workers.sbatch"));
    let more = sandbox.run(r#"launch slurm --workers 4 --print -- -p idle --comment=ada's#"1""#).expect(0).stdout;
    assert!(more.contains("=append\n#SBATCH -p idle \"--comment=ada's#\\\"1\\\"\"\n\n"), "{more}");

    let _coordinator = sandbox.serve("f", "");
    assert!(sandbox.run("launch kubernetes --dir f").expect(0).stdout.starts_with(&file("kubernetes/secret.yaml")));
}

#[test]
#[ignore = "needs bash and zsh"]
fn shells_complete_commands_and_options() {
    let sandbox = Sandbox::new();
    let script = r#"source <("$BINARY" completions bash)
        COMP_WORDS=(recordhunt launch slurm --wall) COMP_CWORD=3
        _recordhunt recordhunt --wall slurm
        echo "${COMPREPLY[@]}""#;
    assert_eq!(shell(&sandbox, "bash", script).expect(0).stdout, "--walltime\n");
    let script = r#""$BINARY" completions zsh >_recordhunt; zsh -n _recordhunt; grep -q -e --walltime _recordhunt"#;
    shell(&sandbox, "sh", script).expect(0);
}

#[test]
#[ignore = "needs mandoc"]
fn every_command_has_a_manual_page() {
    let sandbox = Sandbox::new();
    sandbox.run("manual -o pages").expect(0);
    assert_eq!(sandbox.run("manual launch ssh").expect(0).stdout, sandbox.read("pages/recordhunt-launch-ssh.1"));
    sandbox.run("manual lunch").expect_error(2, "no command");
    shell(&sandbox, "sh", "mandoc -T lint -W error pages/*").expect(0);

    let page = shell(&sandbox, "sh", "mandoc -T ascii pages/recordhunt.1 | sed 's/.\x08//g'").expect(0).stdout;
    assert!(page.contains("\nEXIT STATUS\n       0  Done\n"), "{page}");
    let references: Vec<&str> = page.split_whitespace().filter_map(|word| word.strip_suffix("(1)")).collect();
    assert!(references.contains(&"recordhunt-hunt"), "{page}");
    for name in references {
        assert!(sandbox.path(format!("pages/{name}.1")).exists(), "{name}");
    }
}
