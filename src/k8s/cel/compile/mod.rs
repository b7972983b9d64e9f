//! Whether the API server can compile an expression: its syntax, its names, its types and its estimated cost.
//!
//! Each answer errs towards the expression. A type that we do not follow fits everywhere, and the cost is a lower bound
//! of the server's estimate.

mod calls;
#[cfg(test)]
mod tests;
mod types;

use cel::IdedExpr;
use cel::common::ast::{ComprehensionExpr, EntryExpr, Expr, LiteralValue};

pub use self::types::{Type, escaped, most_in_a_request};
use super::{MAX_LENGTH, STACK};

/// The checker recurses, and so leaves a deeper expression to the server.
const MAX_CHECKED_DEPTH: u16 = 250;
/// The names of types, and the prefixes of functions and of other types.
const GLOBALS: &str = "bool bytes double dyn int list map null_type optional_type string type uint \
    cel format google ip jsonpatch kubernetes lists math net optional sets strings";

/// What an expression yields, and what that costs at the least.
pub struct Estimate<'a> {
    pub result: Type<'a>,
    pub cost: u64,
}

impl Estimate<'_> {
    pub const UNKNOWN: Self = Self { result: Type::Unknown, cost: 0 };
}

/// The reason is worded to follow the name of the field that holds the expression.
type Checked<'a> = Result<Estimate<'a>, String>;

/// `wanted` names the type of the result, if it must have one. `minor` is the version of Kubernetes.
pub fn compile<'a>(source: &str, variables: &[(&str, Type<'a>)], wanted: Option<&str>, minor: u32) -> Checked<'a> {
    if source.len() > MAX_LENGTH {
        return Ok(Estimate::UNKNOWN);
    }
    stacker::maybe_grow(STACK, STACK, || {
        let tree = match super::quick_parser().enable_ident_escape_syntax(true).parse(source) {
            Ok(tree) if super::is_deeper_than(MAX_CHECKED_DEPTH, &tree) => return Ok(Estimate::UNKNOWN),
            Ok(tree) => tree,
            Err(failure) if failure.errors.iter().any(|it| it.msg.contains("recursion limit")) => {
                return Ok(Estimate::UNKNOWN);
            }
            Err(_) => return Err("is not valid CEL".to_owned()),
        };
        let estimate = Checker { variables: variables.to_vec(), minor }.check(&tree)?;
        let found = if matches!(estimate.result, Type::Dynamic) { Some("dyn") } else { estimate.result.name() };
        match wanted.zip(found) {
            Some((wanted, found)) if wanted != found => Err(format!("must yield a {wanted}, and yields {found}")),
            _ => Ok(estimate),
        }
    })
}

struct Checker<'a, 'e> {
    /// The innermost comes last.
    variables: Vec<(&'e str, Type<'a>)>,
    minor: u32,
}

impl<'a, 'e> Checker<'a, 'e> {
    fn check(&mut self, node: &'e IdedExpr) -> Checked<'a> {
        let (result, cost) = match &node.expr {
            Expr::Literal(LiteralValue::Boolean(_)) => (Type::Bool, 0),
            Expr::Literal(LiteralValue::Int(_)) => (Type::Int, 0),
            Expr::Literal(LiteralValue::Double(_)) => (Type::Double, 0),
            Expr::Literal(LiteralValue::String(text)) => (Type::String(text.inner().chars().count() as u64), 0),
            Expr::Ident(name) => match self.variables.iter().rfind(|(known, _)| known == name) {
                Some((_, declared)) => (declared.clone(), 1),
                None if name.starts_with('.') || GLOBALS.split(' ').any(|it| it == name) => (Type::Unknown, 0),
                None => return Err(format!("reads {name}, which is not declared")),
            },
            Expr::Select(select) => {
                let owner = self.check(&select.operand)?;
                let field = field_of(&owner.result, &select.field)?;
                match select.test {
                    true => (Type::Bool, owner.cost),
                    false => (field, owner.cost.saturating_add(owner.result.name().is_some().into())),
                }
            }
            Expr::List(list) => {
                let items = self.check_all(&list.elements)?;
                let first = items.first().map(|it| &it.result);
                let shared = first.filter(|first| items.iter().all(|it| it.result.name() == first.name()));
                (Type::List(shared.cloned().unwrap_or(Type::Unknown).into(), items.len() as u64), total_cost(&items))
            }
            Expr::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.check_all([&entry.key, &entry.value])?;
                    }
                }
                (Type::Unknown, 0)
            }
            Expr::Call(call) => return self.call(call),
            Expr::Comprehension(each) => return self.comprehension(each),
            _ => (Type::Unknown, 0),
        };
        Ok(Estimate { result, cost })
    }

    fn check_all(&mut self, nodes: impl IntoIterator<Item = &'e IdedExpr>) -> Result<Vec<Estimate<'a>>, String> {
        nodes.into_iter().map(|node| self.check(node)).collect()
    }

    fn comprehension(&mut self, each: &'e ComprehensionExpr) -> Checked<'a> {
        let (range, start) = (self.check(&each.iter_range)?, self.check(&each.accu_init)?);
        let item = match &range.result {
            Type::List(item, _) => (**item).clone(),
            Type::Map(..) => Type::String(0),
            other => {
                other.name().map_or(Ok(Type::Unknown), |name| Err(format!("loops over a value of the type {name}")))?
            }
        };
        let outer = self.variables.len();
        self.variables.extend([(each.accu_var.as_str(), start.result), (each.iter_var.as_str(), item)]);
        let round = total_cost(&self.check_all([&each.loop_cond, &each.loop_step])?);
        let result = self.check(&each.result)?.result;
        self.variables.truncate(outer);
        Ok(Estimate { result, cost: round.saturating_mul(range.result.size()).saturating_add(range.cost) })
    }
}

fn field_of<'a>(owner: &Type<'a>, name: &str) -> Result<Type<'a>, String> {
    owner.field(name).ok_or_else(|| match owner {
        Type::Metadata => format!("reads metadata.{name}, and a rule sees only name and generateName"),
        _ => format!("reads the field {name}, which the {} does not have", owner.name().unwrap_or_default()),
    })
}

fn total_cost(parts: &[Estimate<'_>]) -> u64 {
    parts.iter().fold(0, |sum, part| sum.saturating_add(part.cost))
}
