//! What stands above the cells of an input with no header, whatever their layout: comments, a title,
//! sizes, a count, a rule and column headings.
//!
//! Some of those lines could be cells themselves: `12 12` is a size or a pair, and `###` is a
//! decoration or a row. [`find_starts`] does not decide. It returns a [`Start`] for each line where
//! the cells may begin, and the layouts are tried from all of them.

use super::alphabet::is_prose;
use super::headers::is_pbm_header;
use super::headings::Headings;
use super::mentions::mentioned_rule;
use super::stated::{Stated, bare_numbers};
use crate::Result;
use crate::format::io::text::{
    Line, is_any_comment, is_error_code, is_made_of, is_separator, paste,
};
use crate::format::read::parsed::Parsed;
use crate::format::{apgcode, dblife};

/// Bounds the number of trials. Real files have at most four or five lines that are in doubt.
const MAX_STARTS: usize = 8;

/// A line where the cells may begin, and what the lines above it then mean.
#[derive(Clone, Default)]
pub struct Start {
    pub line: u64,
    /// The byte offset of the line in the head.
    pub offset: usize,
    /// The empty lines just above, which in a picture are dead rows.
    pub blank_rows: u64,
    pub stated: Stated,
    pub headings: Option<Headings>,
    /// The first line of a title that nothing separates from the cells.
    pub title: Option<u64>,
    /// How many lines above are skipped without being understood.
    pub unexplained: u64,
    /// Whether a `#` line above is taken for a comment, but can only be a row if a picture follows.
    pub hides_row: bool,
    /// Whether the first row consists of `#`, and may be a part of the comments.
    pub may_be_comment: bool,
}

/// What a line above the cells is.
enum Kind {
    Blank,
    Comment,
    /// A `#` line with no words, such as `#####` or `# #`.
    Decoration,
    /// A label and its value, such as `width: 20`.
    Setting,
    Headings(Headings),
    /// Sizes or a count, such as `20 10`.
    Numbers(Vec<u64>),
    /// Words, or a ruler such as `=====`.
    Title,
    /// Anything else, which ends the search.
    Cells,
}

/// The state of [`find_starts`].
#[derive(Default)]
struct Scan {
    starts: Vec<Start>,
    /// The start at the current line.
    here: Start,
    /// Whether an empty line only sets a title or a label apart, and so is no dead row.
    skips_blanks: bool,
    has_comments: bool,
    decorations: Option<Decorations>,
    /// The start of decorations between a size and a comment. They are the picture if none follows.
    sized_decorations: Option<Start>,
}

/// A series of [`Kind::Decoration`] lines that nothing has ended yet.
struct Decorations {
    /// The start at the first of them, and its index among the starts.
    first: Start,
    index: usize,
    /// Whether all so far are nothing but `#`.
    are_solid: bool,
}

/// Every line of `head` where the cells may begin, in order. `first_line` is the number of its first
/// line, and `live` the live symbol if the caller named it.
pub fn find_starts(
    head: &str,
    first_line: u64,
    live: Option<char>,
    parsed: &mut Parsed,
) -> Result<Vec<Start>> {
    let (mut scan, mut is_fenced) = (Scan::default(), false);
    let mut lines = (first_line..).zip(head.lines()).peekable();
    while let Some((number, whole)) = lines.next() {
        let (line, closes) = Line::new(whole, number, true);
        let next = lines.peek().map_or("", |(_, next)| paste::trim(next));
        if line.has_opening_markup() {
            // A fence below lines that may be cells closes them, unless they are a title and its sizes.
            let is_last = || lines.clone().all(|(_, below)| below.trim().is_empty());
            if !scan.starts.is_empty() && (is_fenced || scan.here.title.is_none() || is_last()) {
                break;
            }
            (scan.starts, scan.here, scan.skips_blanks) = Default::default();
            is_fenced = true;
        }
        scan.here.line = number;
        scan.here.offset = whole.as_ptr().addr() - head.as_ptr().addr();
        let kind = scan.classify(line, next, live, parsed)?;
        scan.offer_start(&kind, whole, line.text, next);
        match kind {
            Kind::Cells => return Ok(scan.starts),
            kind => scan.pass(kind, line, next),
        }
        if closes {
            break;
        }
    }
    Ok(scan.finish(head))
}

impl Scan {
    /// `next` is the text of the line below. A setting takes effect here.
    fn classify(
        &mut self,
        line: Line,
        next: &str,
        live: Option<char>,
        parsed: &mut Parsed,
    ) -> Result<Kind> {
        let (text, here) = (line.text, &mut self.here);
        // Dashes may be a row of dead cells, so they are a ruler only below a title.
        let ruler = if here.title.is_some() { "=-" } else { "=" };
        let has_marks = text.contains('$') || apgcode::looks_like(text);
        let count = |marks: &[char]| text.matches(marks).count();
        let kind = if text.chars().all(is_separator) {
            Kind::Blank
        } else if is_any_comment(text) {
            Kind::Comment
        } else if text.starts_with('#') && !is_error_code(text) {
            Kind::Decoration
        } else if text.len() > 2 && is_made_of(text, ruler) {
            Kind::Title
        } else if has_marks || dblife::is_command(text) || is_pbm_header(text) {
            Kind::Cells
        } else if here.stated.read_setting(line, parsed)? {
            Kind::Setting
        } else if let Some(headings) = Headings::of(line, next) {
            Kind::Headings(headings)
        } else if let Some(numbers) = bare_numbers(line, next) {
            Kind::Numbers(numbers)
        } else if text.starts_with('{') || count(&['[', '{']) > count(&[']', '}']) {
            Kind::Cells
        } else if is_plain_assignment(text)
            || !text.contains('=') && is_prose(text, live)
            || is_date_or_time(text)
            || !text.contains(['=', '[']) && mentioned_rule(text).is_some()
        {
            Kind::Title
        } else {
            Kind::Cells
        };
        let names_axes = |headings: &Headings| headings.line.is_some() && headings.name_axes();
        let is_in_table = here.headings.as_ref().is_some_and(names_axes);
        Ok(match kind {
            Kind::Numbers(_) | Kind::Title | Kind::Headings(_) if is_in_table => Kind::Cells,
            kind => kind,
        })
    }

    /// Adds a start at the current line, if that may be the first row.
    fn offer_start(&mut self, kind: &Kind, whole: &str, text: &str, next: &str) {
        let may_be_row = match kind {
            Kind::Cells | Kind::Numbers(_) => true,
            Kind::Title => text.contains(['[', '(', '{']) || text.starts_with('-'),
            Kind::Decoration => {
                let is_first = self.decorations.is_none();
                let decorations = self.decorations.get_or_insert_with(|| Decorations {
                    first: self.here.clone(),
                    index: self.starts.len(),
                    are_solid: true,
                });
                decorations.are_solid &= is_made_of(whole.trim_end(), "#");
                is_first
            }
            _ => false,
        };
        let here = &mut self.here;
        // Numbers can be a row only of an array of digits.
        here.stated.may_be_row &= !may_be_row || text.contains(['0', '1']);
        if may_be_row && (self.starts.len() < MAX_STARTS || matches!(kind, Kind::Cells)) {
            let is_odd = is_made_of(text, "#") && text.len() != next.len();
            here.may_be_comment = self.has_comments && is_odd && here.stated.is_empty();
            self.starts.push(here.clone());
            // The stated size tells whether the empty lines below it are rows.
            if here.blank_rows > 0 && !here.stated.is_empty() {
                let mut without_blanks = here.clone();
                without_blanks.blank_rows = 0;
                self.starts.push(without_blanks);
            }
        }
    }

    /// Moves past a line, taking it for something other than cells.
    fn pass(&mut self, kind: Kind, line: Line, next: &str) {
        let here = &mut self.here;
        self.skips_blanks = match kind {
            Kind::Blank => {
                here.blank_rows += u64::from(!self.skips_blanks && !line.has_opening_markup());
                return;
            }
            Kind::Comment => return self.pass_comment(line.text),
            Kind::Decoration => {
                (here.unexplained, here.blank_rows) = (here.unexplained + 1, 0);
                here.hides_row |= !is_made_of(line.text, "#-=*~ ");
                return;
            }
            Kind::Headings(headings) => {
                // Only the last such line can be the headings.
                let above = here.headings.replace(headings);
                here.title = here.title.or(above.and_then(|above| above.line));
                true
            }
            Kind::Numbers(numbers) => {
                here.stated.add_bare_numbers(&numbers, line, next);
                here.headings.take_if(|headings| headings.line.is_none());
                false
            }
            Kind::Title => {
                here.title.get_or_insert(line.number);
                here.unexplained += 1;
                true
            }
            Kind::Setting | Kind::Cells => here.stated.is_empty(),
        };
        (here.blank_rows, self.decorations) = (0, None);
    }

    /// The starts of a `head` in which no line is certainly cells.
    fn finish(mut self, head: &str) -> Vec<Start> {
        // Decorations at the end are a picture, or else one line that closes the comments.
        if let Some(last) = self.decorations.filter(|last| last.first.stated.is_empty()) {
            let is_one_line = self.here.unexplained == last.first.unexplained + 1;
            if is_one_line && !self.here.hides_row && (self.has_comments || head.trim() == "#") {
                self.starts.truncate(last.index);
            } else if let Some(first) = self.starts.get_mut(last.index) {
                first.may_be_comment |= last.are_solid || self.has_comments && !self.here.hides_row;
            }
        }
        self.starts.extend(self.sized_decorations);
        self.starts.sort_by_key(|start| start.line);
        self.starts
    }

    fn pass_comment(&mut self, text: &str) {
        let decorations = self.decorations.take();
        if text.starts_with('!') {
            // Plaintext's comments set a title apart from the cells.
            self.skips_blanks &= self.here.title.take().is_none();
        } else if let Some(decorations) = decorations {
            // Decorations above a comment are a part of it.
            let first = Some(&decorations.first).filter(|first| !first.stated.is_empty());
            self.sized_decorations = self.sized_decorations.take().or(first.cloned());
            self.starts.truncate(decorations.index);
            self.here = decorations.first;
            self.here.blank_rows = 0;
        }
        self.here.headings = Headings::in_comment(text).or(self.here.headings.take());
        self.has_comments = true;
    }
}

/// Whether `text` is source code such as `speed = 5`, in which no array can start.
fn is_plain_assignment(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.matches('=').count() == 1
        && !text.ends_with('=')
        && !text.contains(['[', '(', '{'])
}

/// Whether `text` starts like `2024-01-05` or `12:30:01`.
fn is_date_or_time(text: &str) -> bool {
    let word = text.split([' ', 'T']).next().unwrap_or(text);
    let is_number = |part: &str| !part.is_empty() && is_made_of(part, "0123456789");
    let has_three_numbers = |mark| word.split(mark).map(is_number).eq([true; 3]);
    "-/:.".chars().any(has_three_numbers) && !is_made_of(word, "01-.")
}
