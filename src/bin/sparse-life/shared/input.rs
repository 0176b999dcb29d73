//! The pattern that a subcommand works on: a file, standard input, a built-in name, an apgcode or
//! the text of an RLE.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use sparse_life::format::{Format, Loaded, Metadata, Pattern, ReadOptions, Warning, WriteOptions};
use sparse_life::{History, Limits, Rect, Rule, Simulation, patterns};

use super::failure::{CliResult, Failure};
use super::output;
use super::pattern::AnyPattern;

pub const FILE_HELP: &str = "A pattern file, gzipped or not; - for standard input; a name from \
                             `sparse-life list`; an apgcode such as xq4_153; or RLE such as \
                             'bo$2bo$3o!'";

/// What is read if no `FILE` is given.
const EMPTY_PATTERN: &str = "x = 0, y = 0\n!";

/// The share of letters that must be right for a name to be suggested: one typo in four is allowed.
/// With hundreds of names, a looser measure finds one for nearly any missing file.
const MIN_SIMILARITY: f64 = 0.75;

/// The argument `FILE` and how to read it, to `#[command(flatten)]` into a subcommand's own.
#[derive(clap::Args)]
pub struct InputArgs {
    // Only `play` lifts the requirement.
    #[arg(help = FILE_HELP, required = true)]
    file: Option<PathBuf>,

    /// Track the envelope, which is every cell that has been alive, and keep the input's marks. RLE
    /// is then written in Golly's LifeHistory states
    #[arg(long)]
    history: bool,

    #[command(flatten)]
    options: InputOptions,
}

impl InputArgs {
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn has_history(&self) -> bool {
        self.history
    }

    pub fn load(&self, limits: Limits) -> CliResult<Opened<AnyPattern>> {
        self.read(limits, None)
    }

    /// As [`load`](Self::load), with the SHA-256 of the input's bytes followed by its format's name.
    pub fn load_with_digest(&self, limits: Limits) -> CliResult<(Opened<AnyPattern>, String)> {
        let mut digest = Sha256::new();
        let opened = self.read(limits, Some(&mut digest))?;
        Ok((opened, format!("{:x}", digest.finalize())))
    }

    /// Loads a file that this command has saved, with a history if the input has one.
    pub fn load_saved(&self, path: &Path, options: ReadOptions) -> CliResult<Opened<AnyPattern>> {
        Ok(match self.history {
            true => Opened::new::<History>(options.load(path)?, false),
            false => Opened::new::<Simulation>(options.load(path)?, false),
        })
    }

    fn read(&self, limits: Limits, digest: Option<&mut Sha256>) -> CliResult<Opened<AnyPattern>> {
        let (options, file) = (&self.options, self.path());
        Ok(match self.history {
            true => Opened::new::<History>(options.read(file, limits, digest)?, options.bounded),
            false => {
                Opened::new::<Simulation>(options.read(file, limits, digest)?, options.bounded)
            }
        })
    }
}

/// How to read a pattern.
#[derive(clap::Args, Default)]
pub struct InputOptions {
    /// Use this rule in place of the file's, such as B36/S23 or B3/S23:T100,100
    // Parsed later and not by clap, so that a bad rule exits with status 1 and not 2.
    #[arg(long)]
    rule: Option<String>,

    /// Put dead walls around the input's own rectangle, unless the rule has a grid, and write arrays of that whole rectangle or grid
    #[arg(long)]
    bounded: bool,

    /// Drop the cells outside a bounded rule's grid, as Golly does
    #[arg(long)]
    clip: bool,

    /// Read the input in this format, such as csv or rle [default: what it looks like]
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<Format>,

    /// The character or value of a live cell in a picture or an array, or its two characters if cells are two wide
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    live_symbol: Option<String>,

    /// Ignore the first N lines of the input
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    skip_lines: u64,
}

/// A loaded pattern, with what is needed to save it again.
pub struct Opened<P = Simulation> {
    pub pattern: P,
    pub metadata: Metadata,
    /// The input's own rectangle, with any dead margins.
    pub rect: Option<Rect>,
    /// The rectangle inside the walls of `--bounded`.
    pub walled: Option<Rect>,
}

impl<P> Opened<P> {
    fn new<Q: Into<P>>(loaded: Loaded<Q>, is_bounded: bool) -> Opened<P> {
        let rect = loaded.rect();
        let (pattern, metadata) = loaded.into_parts();
        Opened {
            pattern: pattern.into(),
            metadata,
            rect,
            walled: rect.filter(|_| is_bounded),
        }
    }

    /// Options for saving that keep the input's metadata and the rectangle of `--bounded`.
    pub fn write_options(&self) -> WriteOptions {
        let options = WriteOptions::new().with_metadata(self.metadata.clone());
        match self.walled {
            Some(rect) => options.with_rect(rect),
            None => options,
        }
    }
}

impl InputOptions {
    /// Refuses options that are wrong for any file.
    pub fn check(&self) -> CliResult {
        self.read_options().map(drop)
    }

    /// Reads the pattern that `file` names, and prints any warnings.
    pub fn load(&self, file: &Path, limits: Limits) -> CliResult<Opened> {
        let loaded = self.read::<Simulation>(Some(file), limits, None)?;
        Ok(Opened::new(loaded, self.bounded))
    }

    fn read<P: Pattern>(
        &self,
        file: Option<&Path>,
        limits: Limits,
        digest: Option<&mut Sha256>,
    ) -> CliResult<Loaded<P>> {
        let options = self.read_options()?.with_limits(limits);
        let name = match file {
            Some(file) if file.as_os_str() == "-" => "standard input".into(),
            Some(file) => file.to_string_lossy(),
            None => "the empty board".into(),
        };
        let mut source = HashingReader {
            source: open(file).map_err(|failure| failure.about(&name))?,
            digest,
        };
        let loaded = options.read(&mut source);
        let loaded = loaded.map_err(|error| with_clip_hint(error).about(&name))?;
        if let Some(digest) = source.digest {
            digest.update(loaded.format().to_string());
        }
        for warning in loaded.warnings() {
            output::note(format_args!(
                "warning: {name}: {}",
                with_option_hint(warning)
            ));
        }
        Ok(loaded)
    }

    fn read_options(&self) -> CliResult<ReadOptions> {
        let mut options = ReadOptions::new()
            .with_walls(self.bounded)
            .with_clip(self.clip)
            .with_skipped_lines(self.skip_lines);
        if let Some(symbol) = &self.live_symbol {
            options = options.with_live_symbol(symbol);
        }
        if let Some(format) = self.input_format {
            options = options.with_format(format);
        }
        if let Some(rule) = &self.rule {
            options = options.with_rule(parse_rule(rule)?);
        }
        Ok(options)
    }
}

/// Adds a hint about `--clip` to an error that the option would avoid.
fn with_clip_hint(error: sparse_life::Error) -> Failure {
    match error.kind() {
        sparse_life::ErrorKind::OutsideGrid => Failure::Refused(format!("{error} (add --clip)")),
        _ => error.into(),
    }
}

/// The text of `warning`, and the option that does what it advises.
fn with_option_hint(warning: &Warning) -> String {
    const OPTIONS: [(&str, &str); 5] = [
        ("name the input format", "--input-format"),
        ("name the live symbol", "--live-symbol"),
        ("set the lines to skip", "--skip-lines"),
        ("name the rule", "--rule"),
        ("read it as a history", "--history in run, render or play"),
    ];
    let text = warning.to_string();
    match OPTIONS.iter().find(|(advice, _)| text.contains(advice)) {
        Some((_, option)) => format!("{text} ({option})"),
        None => text,
    }
}

/// Reads the value of `--rule`.
pub fn parse_rule(text: &str) -> CliResult<Rule> {
    text.parse()
        .map_err(|error| Failure::Refused(format!("--rule: {error}")))
}

/// Opens `FILE`. A real file takes precedence over a built-in pattern of the same name.
fn open(file: Option<&Path>) -> CliResult<Box<dyn Read>> {
    let Some(file) = file else {
        return Ok(Box::new(EMPTY_PATTERN.as_bytes()));
    };
    let text = file.to_string_lossy();
    if text == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    let is_folder = file.is_dir();
    // A long apgcode or RLE exceeds the limit on file names, which gives `InvalidFilename`.
    // A broken link is the user's own file, and no built-in pattern may stand in for it.
    let is_missing = |kind| {
        matches!(kind, ErrorKind::NotFound | ErrorKind::InvalidFilename) && !file.is_symlink()
    };
    match File::open(file) {
        _ if is_folder => {}
        Ok(opened) => return Ok(Box::new(opened)),
        Err(error) if is_missing(error.kind()) => {}
        Err(error) => return Err(error.into()),
    }
    match patterns::rle(&text) {
        Ok(rle) => Ok(Box::new(rle.as_bytes())),
        Err(_) if is_folder => Err(Failure::Refused("this is a folder".into())),
        Err(_) if looks_like_apgcode(&text) || looks_like_rle(&text) => {
            Ok(Box::new(io::Cursor::new(text.into_owned())))
        }
        Err(_) => Err(Failure::Refused(match nearest_name(file) {
            Some(name) => format!("no such file or built-in pattern; did you mean {name}?"),
            None => "no such file or built-in pattern; `sparse-life list` shows those".into(),
        })),
    }
}

/// Whether `text` has the shape of an apgcode, such as `xq4_153`. The library does the full check.
fn looks_like_apgcode(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, cells)| {
        let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        matches!(kind, "xs" | "xp" | "xq" | "yl")
            && kind != prefix
            && cells.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// Whether `text` has the shape of RLE: either bare runs such as `bo$2bo$3o!`, or a header such as
/// `x = 3, y = 3` and a final `!`. The library does the full check.
fn looks_like_rle(text: &str) -> bool {
    let is_bare =
        (text.chars()).all(|c| c.is_ascii_digit() || c.is_whitespace() || "bo$!".contains(c));
    (is_bare && text.contains(['$', '!'])) || (text.contains('=') && text.trim_end().ends_with('!'))
}

/// The built-in name that `file` most likely means. That is its own name, if only the folder or the
/// extension is wrong; or else the first name that contains it as a whole word; or else the most
/// similar one.
fn nearest_name(file: &Path) -> Option<&'static str> {
    let typed = file.file_stem()?.to_string_lossy().to_lowercase();
    let meant = patterns::rle(&typed).ok();
    let same = patterns::names().find(|name| meant.is_some() && patterns::rle(name).ok() == meant);
    let containing = || patterns::names().find(|name| name.split('-').any(|word| word == typed));
    same.or_else(containing).or_else(|| {
        let similarity = |name| strsim::normalized_damerau_levenshtein(&typed, name);
        // Of equally similar names, the earlier is the better known.
        let scores = patterns::names().map(|name| (similarity(name), name));
        let (score, name) = scores.min_by(|a, b| b.0.total_cmp(&a.0))?;
        (score >= MIN_SIMILARITY).then_some(name)
    })
}

/// A reader that feeds its bytes to `digest`, if there is one. A pipe cannot be read a second time
/// to hash it.
struct HashingReader<'a> {
    source: Box<dyn Read>,
    digest: Option<&'a mut Sha256>,
}

impl Read for HashingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if let Some(digest) = &mut self.digest {
            digest.update(&buffer[..length]);
        }
        Ok(length)
    }
}
