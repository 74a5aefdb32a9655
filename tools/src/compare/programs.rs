//! The programs that are measured, in their groups.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use minijs_harness::find_files;

/// Octane's programs, each with its files.
const OCTANE: [(&str, &[&str]); 15] = [
    ("Richards", &["richards.js"]),
    ("DeltaBlue", &["deltablue.js"]),
    ("Crypto", &["crypto.js"]),
    ("RayTrace", &["raytrace.js"]),
    ("EarleyBoyer", &["earley-boyer.js"]),
    ("RegExp", &["regexp.js"]),
    ("Splay", &["splay.js"]),
    ("NavierStokes", &["navier-stokes.js"]),
    ("PdfJS", &["pdfjs.js"]),
    ("Mandreel", &["mandreel.js"]),
    ("Gameboy", &["gbemu-part1.js", "gbemu-part2.js"]),
    ("CodeLoad", &["code-load.js"]),
    ("Box2D", &["box2d.js"]),
    ("zlib", &["zlib.js", "zlib-data.js"]),
    ("Typescript", &["typescript.js", "typescript-input.js", "typescript-compiler.js"]),
];

/// Each library's name, which is also that of its job in `benches/libraries`, and its bundle.
const LIBRARIES: [(&str, &str); 4] = [
    ("typescript", "typescript/lib/typescript.js"),
    ("acorn", "acorn/dist/acorn.js"),
    ("marked", "marked/lib/marked.umd.js"),
    ("lodash", "lodash/lodash.js"),
];

/// Programs that share a table and a geometric mean.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Group {
    Octane,
    Kernels,
    MoreKernels,
    Libraries,
    Packages,
    Modern,
    Idioms,
    MoreIdioms,
    VectorKernels,
    VectorLoops,
    Wasm,
    Startup,
}

/// What a run must print to count.
pub enum Expected {
    /// Octane's line `Name: score`, which a program prints only after its own checks.
    Score,
    Text(String),
    /// Whatever V8 prints.
    SameAsV8,
    /// The results that V8 gives, and then the two times of `benches/support/job.js`.
    Job,
}

pub struct Program {
    pub name: String,
    pub scripts: Vec<PathBuf>,
    pub expected: Expected,
}

/// Where programs are found.
pub struct Sources {
    /// The repository's `benches` folder.
    pub benches: PathBuf,
    /// The `node_modules` folder with Octane and the libraries.
    pub packages: PathBuf,
    pub short_octane: bool,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Octane => "Octane (score)",
            Self::Kernels => "Kernels",
            Self::MoreKernels => "More kernels",
            Self::Libraries => "Libraries",
            Self::Packages => "Packages",
            Self::Idioms => "Idioms",
            Self::MoreIdioms => "More idioms",
            Self::VectorKernels => "Vector kernels",
            Self::VectorLoops => "Loops as libraries write them",
            Self::Wasm => "WebAssembly",
            Self::Modern => "Programs in today's style",
            Self::Startup => "Start-up (whole process)",
        }
    }

    pub fn programs(self, sources: &Sources) -> Result<Vec<Program>> {
        match self {
            Self::Octane => Ok(OCTANE.iter().map(|(name, files)| octane(name, files, sources)).collect()),
            Self::Libraries => Ok(LIBRARIES.iter().map(|(name, bundle)| library(name, bundle, sources)).collect()),
            Self::Packages => {
                let bundles = find_files(&sources.packages.with_file_name("bundles"), &["js"])?;
                Ok(bundles.into_iter().map(|bundle| job(bundle, sources)).collect())
            }
            Self::Idioms => programs_like_v8(&sources.benches.join("idioms"), "js"),
            Self::MoreIdioms => programs_like_v8(&sources.benches.join("more-idioms"), "js"),
            Self::Wasm => programs_like_v8(&sources.packages.with_file_name("wasm").join("jobs"), "mjs"),
            Self::VectorKernels => programs_with_outputs(&sources.benches.join("vector-kernels")),
            Self::VectorLoops => programs_with_outputs(&sources.benches.join("vector-loops")),
            Self::Kernels => programs_with_outputs(&sources.benches.join("kernels")),
            Self::MoreKernels => programs_with_outputs(&sources.benches.join("more-kernels")),
            Self::Modern => programs_with_outputs(&sources.benches.join("modern")),
            Self::Startup => programs_with_outputs(&sources.benches.join("startup")),
        }
    }
}

fn octane(name: &str, files: &[&str], sources: &Sources) -> Program {
    let folder = sources.packages.join("benchmark-octane/lib/octane");
    let mut scripts: Vec<_> = ["base.js"].iter().chain(files).map(|file| folder.join(file)).collect();
    scripts.extend(sources.short_octane.then(|| sources.benches.join("support/octane-short.js")));
    scripts.push(sources.benches.join("support/octane.js"));
    Program { name: name.to_owned(), scripts, expected: Expected::Score }
}

fn library(name: &str, bundle: &str, sources: &Sources) -> Program {
    let scripts = vec![sources.packages.join(bundle), sources.benches.join(format!("libraries/{name}.js"))];
    Program { name: name.to_owned(), scripts, expected: Expected::SameAsV8 }
}

fn job(bundle: PathBuf, sources: &Sources) -> Program {
    Program {
        name: name_of(&bundle),
        scripts: vec![sources.benches.join("support/job.js"), bundle],
        expected: Expected::Job,
    }
}

fn name_of(script: &Path) -> String {
    script.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn programs_like_v8(folder: &Path, extension: &str) -> Result<Vec<Program>> {
    let program =
        |script: PathBuf| Program { name: name_of(&script), scripts: vec![script], expected: Expected::SameAsV8 };
    Ok(find_files(folder, &[extension])?.into_iter().map(program).collect())
}

/// The scripts in `folder`, each of which has its right output beside it.
fn programs_with_outputs(folder: &Path) -> Result<Vec<Program>> {
    let program = |script: PathBuf| {
        let output = script.with_extension("out");
        let text = std::fs::read_to_string(&output).with_context(|| format!("cannot read {}", output.display()))?;
        Ok(Program { name: name_of(&script), scripts: vec![script], expected: Expected::Text(text) })
    };
    find_files(folder, &["js"])?.into_iter().map(program).collect()
}
