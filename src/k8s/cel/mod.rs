//! CEL over JSON, with the functions that Kubernetes adds to the language.
//!
//! An expression has at most [`MAX_LENGTH`] bytes and [`MAX_DEPTH`] levels, and one evaluation visits or builds at
//! most [`cost::LIMIT`] values. Past those limits the result is [`Error::Unsupported`], never `false`.

pub mod compile;
mod cost;
mod format;
mod functions;
mod macros;
mod network;
#[cfg(test)]
mod tests;
mod unordered_list;
mod value;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cel::common::ast::{EntryExpr, Expr, IdedEntryExpr};
use cel::parser::PrattParser;
use cel::{Context, Env, ExecutionError, IdedExpr};
use derive_more::Display;

use crate::base::json::Value;

pub use value::{Typed, unordered};

const MAX_LENGTH: usize = 20_000;
const MAX_DEPTH: u16 = 64;
/// At that depth the crate's parser and interpreter need more stack than a thread has by default.
const STACK: usize = 64 << 20;

static ENVIRONMENT: LazyLock<Arc<Env>> =
    LazyLock::new(|| Arc::new(functions::environment().expect("no function is declared twice")));
static ROOT: LazyLock<Context<'static, 'static>> =
    LazyLock::new(|| functions::context(Arc::clone(&ENVIRONMENT)).expect("no function is declared twice"));

#[derive(Clone, Debug, PartialEq, Display)]
pub enum Error {
    /// We cannot tell what Kubernetes would answer: syntax, a function or a variable that we lack, or a limit.
    Unsupported(String),
    /// The expression fails on these values wherever it runs, as when it reads a field that is absent.
    Failed(String),
}

impl std::error::Error for Error {}

impl From<ExecutionError> for Error {
    /// Most of the crate's messages quote values, which may be secret.
    fn from(error: ExecutionError) -> Self {
        match error {
            ExecutionError::NoSuchKey(key) => Self::Failed(format!("no such key: {key}")),
            ExecutionError::IndexOutOfBounds(_) => Self::Failed("index out of bounds".to_owned()),
            ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
                Self::Failed("division by zero".to_owned())
            }
            ExecutionError::UndeclaredReference(name) => Self::Unsupported(format!("`{name}` is not known")),
            ExecutionError::NoSuchOverload(overload) => Self::Unsupported(overload.to_string()),
            ExecutionError::FunctionError { function, .. } if functions::PARSERS.contains(&function.as_str()) => {
                Self::Failed(format!("`{function}` cannot read the text"))
            }
            ExecutionError::FunctionError { function, .. } => {
                Self::Unsupported(format!("`{function}` cannot take these arguments"))
            }
            _ => Self::Unsupported("an operand has an unexpected type or size".to_owned()),
        }
    }
}

/// Lets all the evaluations in `work` share one stack, where each would otherwise map its own.
pub fn on_one_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK + STACK / 16, STACK + STACK / 8, work)
}

/// The crate's other parser takes a millisecond for an expression, but it alone can be given further macros.
fn quick_parser() -> PrattParser {
    PrattParser::new().enable_optional_syntax(true).max_recursion_depth(MAX_DEPTH)
}

/// The quick parser limits its own recursion, and reads a chain such as `1 + 1 + 1` in a loop, however long it is.
fn is_deeper_than(limit: u16, tree: &IdedExpr) -> bool {
    let is_deep = |part: &IdedExpr| is_deeper_than(limit - 1, part);
    let has_deep_part = |entry: &IdedEntryExpr| match &entry.expr {
        EntryExpr::MapEntry(entry) => is_deep(&entry.key) || is_deep(&entry.value),
        EntryExpr::StructField(field) => is_deep(&field.value),
    };
    match &tree.expr {
        _ if limit == 0 => true,
        Expr::Call(call) => call.target.as_deref().into_iter().chain(&call.args).any(is_deep),
        Expr::Comprehension(each) => is_deep(&each.iter_range) || is_deep(&each.loop_step),
        Expr::List(list) => list.elements.iter().any(is_deep),
        Expr::Map(map) => map.entries.iter().any(has_deep_part),
        Expr::Struct(message) => message.entries.iter().any(has_deep_part),
        Expr::Select(select) => is_deep(&select.operand),
        Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => false,
    }
}

/// A compiled expression. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Program(Arc<IdedExpr>);

impl Program {
    /// Each distinct source is parsed once.
    pub fn compile(source: &str) -> Result<Self, Error> {
        static COMPILED: LazyLock<Mutex<HashMap<String, Result<Program, Error>>>> = LazyLock::new(Mutex::default);
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        compiled
            .entry(source.to_owned())
            .or_insert_with(|| stacker::maybe_grow(STACK, STACK, || Self::parse(source)))
            .clone()
    }

    fn parse(source: &str) -> Result<Self, Error> {
        if source.len() > MAX_LENGTH {
            return Err(Error::Unsupported(format!("the expression is longer than {MAX_LENGTH} bytes")));
        }
        let quickly = quick_parser().parse(source).ok();
        if quickly.as_ref().is_some_and(|tree| is_deeper_than(MAX_DEPTH, tree)) {
            return Err(Error::Unsupported(format!("the expression has more than {MAX_DEPTH} levels")));
        }
        let in_full = || ENVIRONMENT.parser().max_recursion_depth(MAX_DEPTH).parse(source);
        let parsed = quickly.filter(|tree| !macros::is_unexpanded(tree)).map_or_else(in_full, Ok);
        let mut expression = parsed.map_err(|errors| {
            let first = errors.errors.first();
            Error::Unsupported(first.map_or_else(String::new, |error| format!("column {}: {}", error.pos.1, error.msg)))
        })?;
        cost::meter(&mut expression);
        Ok(Self(Arc::new(expression)))
    }

    /// Whether the expression names this variable.
    pub fn uses(&self, variable: &str) -> bool {
        self.0.references().has_variable(variable)
    }
}

/// Variables, converted once for any number of programs.
pub struct Scope<'parent>(Context<'parent, 'static>);

impl Default for Scope<'static> {
    fn default() -> Self {
        Self(ROOT.new_inner_scope())
    }
}

impl Scope<'_> {
    #[must_use]
    pub fn with(mut self, name: &str, value: &Value) -> Self {
        self.0.add_variable_as_val(name, value::from_json(value));
        self
    }

    /// A scope that sees these variables without copying them.
    pub fn child(&self) -> Scope<'_> {
        Scope(self.0.new_inner_scope())
    }

    pub fn evaluate(&self, program: &Program) -> Result<Value, Error> {
        let result = cost::within_limit(|| stacker::maybe_grow(STACK, STACK, || self.0.resolve(&program.0)))??;
        value::to_json(&result).ok_or_else(|| Error::Unsupported("the result is not a JSON value".to_owned()))
    }

    pub fn holds(&self, program: &Program) -> Result<bool, Error> {
        self.evaluate(program)?.as_bool().ok_or_else(|| Error::Unsupported("the result is not a boolean".to_owned()))
    }
}

/// Evaluates one condition.
pub fn holds(source: &str, variables: &[(&str, &Value)]) -> Result<bool, Error> {
    let program = Program::compile(source)?;
    let used = variables.iter().filter(|(name, _)| program.uses(name));
    used.fold(Scope::default(), |scope, (name, value)| scope.with(name, value)).holds(&program)
}
