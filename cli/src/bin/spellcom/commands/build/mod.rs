//! `spellcom build`.

mod map;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use spellcom::assembler::counted;
use spellcom::report::printable;

use crate::files;
use crate::listings::Listings;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listings: Listings,

    /// The file to write [default: the name after `n`, else the listing's in capitals with .COM]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write the names, addresses, sizes and free gaps
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let program = args.listings.build()?;
    let written = program.assembly().files();
    ensure!(
        written.len() == 1 || args.output.is_none(),
        "this listing writes {} files, so -o cannot name them; leave it out",
        written.len()
    );
    let named = written
        .iter()
        .map(|file| file.name.clone().unwrap_or_else(|| program.default_name()).into());
    let paths: Vec<PathBuf> =
        args.output.clone().map_or_else(|| named.collect(), |output| vec![output]);
    paths.iter().chain(&args.map).try_for_each(|path| files::protect_listings(program, path))?;
    if let Some(path) = &args.map {
        ensure!(
            !paths.contains(path),
            "the map and the program cannot both go to {}",
            path.display()
        );
        files::write(path, map::render(program.assembly()).as_bytes())?;
    }
    let mut summary = String::new();
    for (file, path) in written.iter().zip(&paths) {
        // A name from a listing is not the user's choice, so it follows no link.
        let write = if args.output.is_some() { files::write } else { files::replace };
        write(path, &file.bytes)?;
        summary += &format!(
            "Wrote {}, {}.\n",
            printable(&path.to_string_lossy()),
            counted(file.bytes.len(), "byte")
        );
    }
    if !args.output.iter().chain(&args.map).any(|path| files::is_standard(path) || !path.is_file())
    {
        files::print(summary)?;
    }
    Ok(ExitCode::SUCCESS)
}
