//! `cel.bind`, and the comprehensions with two variables, which the crate lacks. Those loop over a list of pairs.

use std::collections::HashMap;
use std::sync::Arc;

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, ListExpr, LiteralValue, operators};
use cel::objects::Map;
use cel::parser::Macro;
use cel::{DeclarationError, Env, IdedExpr, Value};

pub const NAMES: &str = "pairs__ merged__";
const PAIR: &str = "pair__";

/// Each macro with its number of arguments, and what it stands for.
const COMPREHENSIONS: [(&str, usize, &str); 10] = [
    ("all", 3, "pairs__(RANGE).all(pair__, BODY)"),
    ("exists", 3, "pairs__(RANGE).exists(pair__, BODY)"),
    ("existsOne", 3, "pairs__(RANGE).exists_one(pair__, BODY)"),
    ("exists_one", 3, "pairs__(RANGE).exists_one(pair__, BODY)"),
    ("transformList", 3, "pairs__(RANGE).map(pair__, BODY)"),
    ("transformList", 4, "pairs__(RANGE).map(pair__, FILTER, BODY)"),
    ("transformMap", 3, "merged__(pairs__(RANGE).map(pair__, {pair__[0]: BODY}))"),
    ("transformMap", 4, "merged__(pairs__(RANGE).map(pair__, FILTER, {pair__[0]: BODY}))"),
    ("transformMapEntry", 3, "merged__(pairs__(RANGE).map(pair__, BODY))"),
    ("transformMapEntry", 4, "merged__(pairs__(RANGE).map(pair__, FILTER, BODY))"),
];

/// Whether it calls a macro that is not one of CEL's standard ones.
pub fn is_unexpanded(expression: &IdedExpr) -> bool {
    let (called, own) = (expression.references(), COMPREHENSIONS.map(|(name, ..)| name));
    own.iter().chain(&["bind", "greatest", "least", "optFlatMap", "optMap", "sortBy"]).any(|it| called.has_function(it))
}

pub fn declare(environment: &mut Env) -> Result<(), DeclarationError> {
    environment.add_macro(Macro::receiver("bind", 3, |_, _, arguments| {
        Ok(bind(&arguments[0], arguments[1].clone(), arguments[2].clone()))
    }))?;
    for (name, count, template) in COMPREHENSIONS {
        let expander = Macro::receiver(name, count, move |_, range, arguments| {
            Ok(range.as_ref().and_then(|range| expand(template, range, arguments)))
        });
        environment.add_macro(expander)?;
    }
    Ok(())
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let pair = |key: Value, value: &Value| Value::from(vec![key, value.clone()]);
    Some(match (name, arguments) {
        ("pairs__", [Value::List(items)]) => {
            Vec::from_iter((0..).zip(items.iter()).map(|(at, it)| pair(Value::Int(at), it))).into()
        }
        ("pairs__", [Value::Map(map)]) => Vec::from_iter(map.map.iter().map(|(key, it)| pair(key.into(), it))).into(),
        ("merged__", [Value::List(parts)]) => {
            let mut merged = HashMap::new();
            for part in parts.iter() {
                let Value::Map(part) = part else { return None };
                part.map
                    .iter()
                    .try_for_each(|(key, it)| merged.insert(key.clone(), it.clone()).is_none().then_some(()))?;
            }
            Value::Map(Map { map: Arc::new(merged) })
        }
        _ => return None,
    })
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

/// A loop over nothing whose accumulator is the variable.
fn bind(variable: &IdedExpr, value: IdedExpr, result: IdedExpr) -> Option<IdedExpr> {
    let Expr::Ident(name) = &variable.expr else { return None };
    Some(node(Expr::Comprehension(Box::new(ComprehensionExpr {
        iter_range: node(Expr::List(ListExpr::new(Vec::new()))),
        iter_var: "#unused".to_owned(),
        iter_var2: None,
        accu_var: name.clone(),
        accu_init: value,
        loop_cond: node(Expr::Literal(LiteralValue::Boolean(false.into()))),
        loop_step: variable.clone(),
        result,
    }))))
}

fn expand(template: &str, range: &IdedExpr, arguments: &[IdedExpr]) -> Option<IdedExpr> {
    let [key, value, rest @ ..] = arguments else { return None };
    let half = |index: i64| {
        let args = vec![node(Expr::Ident(PAIR.to_owned())), node(Expr::Literal(LiteralValue::Int(index.into())))];
        node(Expr::Call(CallExpr { func_name: operators::INDEX.to_owned(), target: None, args }))
    };
    let bound = |inner: &IdedExpr| bind(key, half(0), bind(value, half(1), inner.clone())?);
    let parts = [("RANGE", range.clone()), ("FILTER", bound(rest.first()?)?), ("BODY", bound(rest.last()?)?)];
    let mut expansion = super::ENVIRONMENT.parser().parse(template).ok()?;
    fill(&mut expansion, &parts);
    Some(expansion)
}

fn fill(template: &mut IdedExpr, parts: &[(&str, IdedExpr)]) {
    match &mut template.expr {
        Expr::Ident(name) => {
            if let Some((_, part)) = parts.iter().find(|(hole, _)| hole == name) {
                *template = part.clone();
            }
        }
        Expr::Call(call) => call.args.iter_mut().for_each(|argument| fill(argument, parts)),
        Expr::List(list) => list.elements.iter_mut().for_each(|element| fill(element, parts)),
        Expr::Comprehension(each) => {
            [&mut each.iter_range, &mut each.loop_step].into_iter().for_each(|it| fill(it, parts))
        }
        Expr::Map(map) => {
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    fill(&mut entry.value, parts);
                }
            }
        }
        _ => {}
    }
}
