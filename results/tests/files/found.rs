use std::fs;

use serde_json::Value;

#[test]
fn every_solution_that_we_keep_is_legal_and_pictured_and_listed_with_its_true_score() {
    let folder = format!("{}/found", env!("CARGO_MANIFEST_DIR"));
    let listed = fs::read_to_string(format!("{folder}/README.md")).unwrap();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    for path in &paths {
        let [solution, pictured] = [path.clone(), path.with_extension("svg")]
            .map(|path| recordhunt_results::load_best(&path, None).unwrap().file.solution().clone());
        assert_eq!(solution, pictured, "{path:?}");
        let score = solution.score;
        let claimed: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert_eq!(claimed["score"], score, "{path:?}");
        assert!(listed.contains(&format!("[{score}]({})", path.file_name().unwrap().display())), "{path:?}");
    }
    assert_eq!(paths.len(), listed.matches(".json)").count());
}
