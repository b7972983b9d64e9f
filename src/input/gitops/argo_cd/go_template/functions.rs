//! The functions of Go, Sprig and Argo CD that ApplicationSets commonly call.

use super::{Error, collections, is_truthy, printed, texts};
use crate::base::json::{Json, Value};

/// Every function that a template may name, whether we evaluate it or not. Many also have a form `must...`.
const NAMES: &str = "abbrev abbrevboth add add1 add1f addf adler32sum ago all and any append atoi b32dec b32enc b64dec \
    b64enc base bcrypt biggest buildCustomCert call camelcase cat ceil chunk clean coalesce compact concat contains date \
    dateInZone dateModify date_in_zone date_modify decryptAES deepCopy deepEqual default derivePassword dict dig dir div \
    divf duration durationRound empty encryptAES eq ext fail first float64 floor fromJson fromYaml fromYamlArray ge genCA \
    genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey get gt has \
    hasKey hasPrefix hasSuffix hello html htmlDate htmlDateInZone htpasswd indent index initial initials int int64 isAbs \
    join js kebabcase keys kindIs kindOf last le len list lower lt max maxf merge mergeOverwrite min minf mod mul mulf ne \
    nindent normalize nospace not now omit or osBase osClean osDir osExt osIsAbs pick pluck plural prepend print printf \
    println push quote randAlpha randAlphaNum randAscii randBytes randInt randNumeric regexFind regexFindAll regexMatch \
    regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat replace rest reverse round semver \
    semverCompare seq set sha1sum sha256sum sha512sum shuffle slice slugify snakecase sortAlpha split splitList splitn \
    squote sub subf substr swapcase ternary title toDate toDecimal toJson toPrettyJson toRawJson toString toStrings toYaml \
    tpl trim trimAll trimPrefix trimSuffix trimall trunc tuple typeIs typeIsLike typeOf uniq unixEpoch unset until \
    untilStep untitle upper urlJoin urlParse urlquery uuidv4 values without wrap wrapWith";

pub fn exists(name: &str) -> bool {
    name.starts_with("must") || NAMES.split(' ').any(|known| known == name)
}

pub fn call(name: &str, arguments: &[Value]) -> Result<Value, Error> {
    // A `must` form differs only in how it fails.
    let plain = name.strip_prefix("must").and_then(|rest| rest.split_at_checked(1));
    let name = &plain.map_or_else(|| name.to_owned(), |(first, rest)| first.to_lowercase() + rest);
    let all_texts: Vec<_> = arguments.iter().map(Json::text).collect();
    let value = logic(name, arguments).or_else(|| arithmetic(name, arguments));
    let value = value.or_else(|| collections::call(name, arguments)).or_else(|| texts::of_values(name, arguments));
    match value.ok_or_else(|| texts::of_texts(name, &all_texts)) {
        _ if name == "fail" => Err(Error::Refused("it calls `fail`".to_owned())),
        Ok(value) => Ok(value),
        Err(Some(value)) if arguments.iter().all(Value::is_string) => Ok(value),
        Err(Some(_)) => Err(Error::Refused(format!("{name} takes a text, and gets a missing value or another type"))),
        Err(None) => Err(Error::Unsupported(format!("this use of the function {name}"))),
    }
}

fn logic(name: &str, arguments: &[Value]) -> Option<Value> {
    let compare = |one: &Value, other: &Value| match one.as_str().zip(other.as_str()) {
        Some((one, other)) => Some(one.cmp(other)),
        None => one.as_f64()?.partial_cmp(&other.as_f64()?),
    };
    Some(match (name, arguments) {
        ("and" | "or", [.., last]) => last.clone(),
        ("all", _) => arguments.iter().all(is_truthy).into(),
        ("any", _) => arguments.iter().any(is_truthy).into(),
        ("not" | "empty", [value]) => (!is_truthy(value)).into(),
        ("eq" | "deepEqual", [first, others @ ..]) => others.contains(first).into(),
        ("ne", [one, other]) => (one != other).into(),
        ("lt", [one, other]) | ("gt", [other, one]) => compare(one, other)?.is_lt().into(),
        ("le", [one, other]) | ("ge", [other, one]) => compare(one, other)?.is_le().into(),
        ("default", [fallback, value]) => if is_truthy(value) { value } else { fallback }.clone(),
        ("default" | "deepCopy", [value]) => value.clone(),
        ("coalesce", _) => arguments.iter().find(|value| is_truthy(value)).cloned().unwrap_or_default(),
        ("ternary", [yes, no, test]) => if test.as_bool()? { yes } else { no }.clone(),
        ("kindIs", [kind, value]) => match kind.text() {
            "string" => value.is_string(),
            "bool" => value.is_bool(),
            "map" => value.is_object(),
            "slice" => value.is_array(),
            "invalid" => value.is_null(),
            _ => return None,
        }
        .into(),
        _ => return None,
    })
}

/// Sprig takes what is no number for 0.
fn arithmetic(name: &str, arguments: &[Value]) -> Option<Value> {
    let integer = |value: &Value| value.as_f64().map_or_else(|| printed(value).parse().unwrap_or(0), |it| it as i64);
    let step: fn(i64, i64) -> Option<i64> = match name {
        "add1" => return integer(arguments.first()?).checked_add(1).map(Value::from),
        "add" | "int" | "int64" | "atoi" => i64::checked_add,
        "sub" => i64::checked_sub,
        "mul" => i64::checked_mul,
        "div" => i64::checked_div,
        "mod" => i64::checked_rem,
        "max" => |one, other| Some(one.max(other)),
        "min" => |one, other| Some(one.min(other)),
        _ => return None,
    };
    let mut numbers = arguments.iter().map(integer);
    let first = numbers.next()?;
    numbers.try_fold(first, step).map(Value::from)
}

pub fn count(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
