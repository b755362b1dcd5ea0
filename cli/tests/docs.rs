//! Runs the commands that the manual shows.
//!
//! Each page gets a folder with `dos/` and `examples/` in it. A block that opens with
//! `text file=NAME` is saved there, and in a `console` block each `$` line is run and must print the
//! lines below it, where `[..]` is any text and `...` any lines.

use std::fs;
use std::path::Path;

use snapbox::cmd::Command;

fn copy_listings(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path() {
            folder if folder.is_dir() => copy_listings(&folder, &to.join(entry.file_name())),
            file => drop(fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}

fn output_of(line: &str, folder: &Path) -> String {
    let words = shlex::split(line).unwrap();
    if words[0] == "cat" {
        return fs::read_to_string(folder.join(&words[1])).unwrap();
    }
    assert_eq!(words[0], "spellcom");
    let output = Command::new(env!("CARGO_BIN_EXE_spellcom"))
        .args(&words[1..])
        .current_dir(folder)
        .stderr_to_stdout()
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| format!("{line}\n"))
        .collect::<String>();
    printed
        + &output
            .status
            .code()
            .filter(|status| *status != 0)
            .map(|status| format!("[exit status {status}]\n"))
            .unwrap_or_default()
}

#[test]
fn every_command_prints_what_the_manual_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut commands = 0;
    for page in pages.filter(|page| page.is_file()) {
        let (text, folder) =
            (fs::read_to_string(page).unwrap().replace('\r', ""), tempfile::tempdir().unwrap());
        ["dos", "examples"]
            .into_iter()
            .for_each(|name| copy_listings(&root.join(name), &folder.path().join(name)));
        for (kind, block) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            if let Some(name) = kind.strip_prefix("text file=") {
                fs::write(folder.path().join(name), block).unwrap();
            }
            for command in block.split("$ ").skip(1).filter(|_| kind == "console") {
                let (line, expected) = command.split_once('\n').unwrap();
                snapbox::assert_data_eq!(output_of(line, folder.path()), expected);
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "only {commands} commands were found");
}
