//! Markdown templates. Jinja's braces would collide with LaTeX's, so values are `<< … >>` and
//! statements are `<% … %>`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use crate::{Figure, Svg, markdown};

/// An environment with that syntax, in which naming a missing value is an error.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_syntax(
        SyntaxConfig::builder()
            .variable_delimiters("<<", ">>")
            .block_delimiters("<%", "%>")
            .comment_delimiters("<#", "#>")
            .trim_blocks(true)
            .keep_trailing_newline(true)
            .build()
            .expect("the delimiters differ"),
    );
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment
}

/// The figures that a template may show, as `<% filter figure("name") %>caption<% endfilter %>`.
pub struct Gallery<'a> {
    /// By name.
    pub figures: &'a BTreeMap<&'static str, Figure>,
    /// What their paths start with.
    pub prefix: &'a str,
    /// Those shown so far, by path. Each new one gets the next number.
    pub drawn: &'a mut BTreeMap<String, Svg>,
}

impl Gallery<'_> {
    /// A template's Markdown. The figures that it shows are numbered and drawn.
    pub fn fill(
        self,
        mut environment: Environment<'static>,
        name: &str,
        template: &str,
        values: Value,
    ) -> Result<String, Error> {
        let drawn = Arc::new(Mutex::new(std::mem::take(self.drawn)));
        let (shared, figures, prefix) =
            (drawn.clone(), self.figures.clone(), self.prefix.to_owned());
        environment.add_filter(
            "figure",
            move |caption: &str, name: &str| -> Result<Value, Error> {
                let fault = |cause: String| Error::new(ErrorKind::InvalidOperation, cause);
                let figure =
                    figures.get(name).ok_or_else(|| fault(format!("no figure is named {name}")))?;
                let svg = figure.svg().map_err(|error| fault(error.to_string()))?;
                let (path, mut drawn) =
                    (format!("{prefix}-{name}.svg"), shared.lock().expect("one thread"));
                drawn.insert(path.clone(), svg);
                let title = format!("Figure {}", drawn.len());
                let description = format!("{title}: {}", name.replace('-', " "));
                let caption = format!("**{title}.** {}", caption.trim());
                Ok(Value::from_safe_string(markdown::figure(&path, &description, &caption) + "\n"))
            },
        );
        let markdown = environment.render_named_str(name, template, values);
        *self.drawn = std::mem::take(&mut drawn.lock().expect("one thread"));
        markdown
    }
}
