//! Takes the marks, address comments and annotations out of a line's comment.

use super::lines::FileReader;
use crate::diagnostic::{Diagnostic, quoted};
use crate::isa::Dialect;
use crate::paste::Line;
use crate::program::{AddressComment, Annotation, Definition, TargetMark};
use crate::source::Span;
use crate::syntax::{Mark, address_comment, annotation, marks, split_word};

/// What the comment is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Code,
    Nothing,
    Other,
}

impl FileReader<'_, '_> {
    /// Takes note of what the comment of the next statement says, and returns where it is.
    #[inline]
    pub(super) fn comment(&mut self, line: &Line<'_>, subject: Subject) -> Span {
        let (parser, Some(comment)) = (line.parser, line.comment) else { return Span::default() };
        if let Some((keyword, text)) = annotation(comment) {
            self.annotation(keyword, text, line);
            return parser.span(comment);
        }
        let (statement, first_mark) =
            (self.reader.program.statements.len(), self.reader.program.marks.len());
        let is_only_marks = line.code.is_empty() && comment.starts_with('>');
        let mut marks = marks(comment);
        for (mark, text) in &mut marks {
            let (name, offset) = match mark {
                Mark::Label(name) => {
                    self.define(name, parser.span(name), Definition::Waiting);
                    continue;
                }
                _ if subject == Subject::Nothing && !is_only_marks => continue,
                Mark::Target(name, offset) => (Some(parser.span(name)), offset),
                Mark::NotAnAddress => (None, 0),
            };
            self.reader.program.marks.push(TargetMark {
                statement,
                span: parser.span(text),
                name,
                symbol: None,
                offset,
            });
        }
        let program = &mut self.reader.program;
        program.marks[first_mark..].reverse();
        if let Some((digits, value, prose)) = address_comment(marks.prose)
            && match subject {
                Subject::Code => true,
                Subject::Nothing => {
                    line.code.is_empty() && prose.is_empty() && marks.prose.len() < comment.len()
                }
                Subject::Other => false,
            }
        {
            program.address_comments.push(AddressComment {
                statement: statement as u32,
                span: parser.span(digits),
                value,
                has_prose: !prose.is_empty(),
            });
        }
        parser.span(comment)
    }

    #[cold]
    fn annotation(&mut self, keyword: &str, text: &str, line: &Line<'_>) {
        let (program, span) = (&mut self.reader.program, line.parser.span(text));
        let capitals = keyword.to_ascii_uppercase();
        let keyword = match capitals.as_str() {
            "TEST" => "test",
            "CHANGES" => "changes",
            "DIALECT" => {
                let error = match split_word(text).0.parse::<Dialect>() {
                    Ok(dialect) if Some(dialect) == program.files[self.file as usize].dialect => {
                        return;
                    }
                    Ok(_) => {
                        Diagnostic::error(span, "this file has already stated another dialect")
                    }
                    Err(known) => {
                        Diagnostic::error(span, format!("unknown dialect {}", quoted(text)))
                            .help(known)
                    }
                };
                return self.reader.report.add(error);
            }
            _ => {
                // A misspelt `;@test` would be a test that never runs.
                if let Some(meant) =
                    crate::diagnostic::nearest(keyword, ["TEST", "CHANGES", "DIALECT"].into_iter())
                {
                    let ignored = Diagnostic::warning(
                        line.parser.span(keyword),
                        format!("{} means nothing here", quoted(&format!("@{keyword}"))),
                    );
                    self.reader
                        .report
                        .add(ignored.help(format!("did you mean @{}?", meant.to_lowercase())));
                }
                return;
            }
        };
        program.annotations.push(Annotation {
            keyword,
            text: span,
            subject: program.statements.len(),
            file: self.file as usize,
        });
    }
}
