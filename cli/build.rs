//! Links the unwinder into the command, where it would otherwise be a shared library of its own.
//! Loading that takes a tenth of the time of a small build.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
        && is("PROFILE", "release")
    {
        // A wholly static build has the archive already, and this script cannot always tell.
        let archive =
            "--allow-multiple-definition,--push-state,--whole-archive,-lgcc_eh,--pop-state";
        println!("cargo::rustc-link-arg-bins=-Wl,{archive}");
    }
}
