use super::{Error, Program, Scope, Typed, compile, holds, unordered};
use crate::base::json::json;

#[test]
fn kubernetes_functions_give_their_documented_results() {
    for expression in [
        "'A-b'.lowerAscii().split('-') == ['a', 'b'] && 'abc'.indexOf('c') == 2",
        "'abc 123'.find('[0-9]+') == '123' && '1 2 3'.findAll('[0-9]', 2) == ['1', '2']",
        r"'a_1'.matches('^\\w+$') && !matches('é', '^\\w+$')",
        "[1, 2, 2].isSorted() && [1, 3].sum() == 4 && [2, 1].min() == 1 && [2, 3].max() == 3",
        "['a', 'b', 'a'].indexOf('a') == 0 && ['a', 'b', 'a'].lastIndexOf('a') == 2 && [1].indexOf(2) == -1",
        "sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])",
        "{'a': 1}.?b.orValue(2) == 2 && cel.bind(x, 2, x * x) == 4",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(quantity('0.5')) == quantity('1')",
        "quantity('50k').sub(1).asInteger() == 49999 && !quantity('1m').isInteger() && !isQuantity('1GB')",
        "semver('1.10.0').compareTo(semver('1.9.0')) == 1 && semver('1.0.0-rc.1').isLessThan(semver('1.0.0'))",
        "semver('v1.02', true).minor() == 2 && !isSemver('v1.2') && semver('1.0.0+a') == semver('1.0.0')",
        "ip('10.0.0.1').family() == 4 && ip('::1').isLoopback() && !ip.isCanonical('2001:DB8::1') && string(ip('::1')) == '::1'",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !cidr('10.0.0.0/8').containsCIDR(cidr('10.0.0.0/7'))",
        "cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('::/0').prefixLength() == 0 && !isCIDR('10.0.0.0/08')",
        "url('https://[::1]:80/a b?k=1&k=2#f').getHostname() == '::1' && url('https://a/?k=1&k=2').getQuery() == {'k': ['1', '2']}",
        "isURL('/path') && isURL('mailto:a') && !isURL('a.com') && !isURL('https://a:b/') && !isURL('https://a b/')",
        "!format.dns1123Label().validate('a-b').hasValue() && format.named('uuid').value().validate('a').hasValue()",
        "{'a': 1}.all(k, v, k == 'a' && v == 1) && [5, 6].exists(i, v, i == 1 && v == 6) && [5, 5].existsOne(i, v, i == 0)",
        "[5, 6].transformList(i, v, i > 0, v + i) == [7] && {'a': 1}.transformMap(k, v, v + 1) == {'a': 2}",
        "{'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'} && [[1]].all(i, a, a.all(j, b, b == i + j + 1))",
        "isIP('::1') && !isIP('::ffff:1.2.3.4') && isCIDR('10.0.0.0/8') && !isCIDR('10.0.0.0/33')",
        "math.greatest(1, 2) == 2 && math.least([1, 2]) == 1",
        "[2, 1].sortBy(x, x) == [1, 2]",
        "optional.of(1).optMap(x, x + 1).value() == 2",
        "optional.of(1).optFlatMap(x, optional.of(x)).value() == 1",
        "-1 - -2 == 1 && -9223372036854775808 < 0 && !!true && (false ? 1 : true ? 2 : 3) == 2 && b'a' != b'\\x62'",
        "[1, 2].map(x, x + 1).filter(x, x > 2) == [3] && [1, 2].exists_one(x, x == 1)",
    ] {
        assert_eq!(compile::compile(expression, &[], Some("bool"), 34).err(), None, "{expression}");
        assert_eq!(holds(expression, &[]), Ok(true), "{expression}");
        assert_eq!(holds(&format!("!({expression})"), &[]), Ok(false), "{expression}");
    }
}

#[test]
fn json_keeps_its_types() {
    let device = json!({
        "count": 2,
        "memory": Typed::Quantity.of("80Gi"),
        "driver": Typed::Semver.of("1.2.3"),
        "idle": Typed::Duration.of("90s"),
        "since": Typed::Timestamp.of("2020-01-01T00:00:00Z"),
    });
    let expression = "d.count + 1 == 3 && d.memory.compareTo(quantity('40Gi')) > 0 && d.driver.major() == 1 \
        && d.idle > duration('1m') && d.since.getFullYear() == 2020";
    assert_eq!(holds(expression, &[("d", &device)]), Ok(true));
}

#[test]
fn a_child_scope_sees_its_parent() {
    let parent = Scope::default().with("a", &json!([1]));
    let program = Program::compile("{'all': a + [b], 'none': {}.?x}").unwrap();
    assert_eq!(parent.child().with("b", &json!(2)).evaluate(&program), Ok(json!({"all": [1, 2], "none": null})));
    assert!(program.uses("b") && !program.uses("c"));
}

#[test]
fn reading_an_absent_field_fails() {
    assert_eq!(holds("self.a == 1", &[("self", &json!({}))]), Err(Error::Failed("no such key: a".to_owned())));
}

#[test]
fn what_cannot_be_evaluated_is_not_false() {
    let deep = format!("{}true{} != []", "[".repeat(5000), "]".repeat(5000));
    let chained = format!("1{} > 0", " + 1".repeat(4000));
    let long = format!("'{}' == ''", "a".repeat(30_000));
    let doubling = format!("['0123456789']{}.size() == 1", ".map(a, a + a + a + a + a + a + a + a)".repeat(12));
    for expression in ["", "1 +", "'é", "1", "authorizer.path('/').allowed()", &deep, &chained, &long, &doubling] {
        assert!(matches!(holds(expression, &[]), Err(Error::Unsupported(_))), "{expression:.40}");
    }
}

#[test]
fn a_long_run_of_one_operator_overflows_no_stack() {
    let runs =
        ["(#)", "!!#", "#||true", "#?true:true", "dyn(#)", "#==true", "#+1", "#.a", "#[0]", "#.f()", "#.all(x,x)"];
    for (before, after) in runs.map(|run| run.split_once('#').unwrap()) {
        // The parser takes seconds for the longest chain of calls.
        let times = if after.contains('(') { 300 } else { 19_900 / (before.len() + after.len()) };
        let run = format!("{}true{}", before.repeat(times), after.repeat(times));
        for (start, end) in [("", ""), ("[", "][0]"), ("{1: ", "}[1]"), ("A{a: ", "}"), ("[1].all(x, ", ")")] {
            let (source, name) = (format!("{start}{run}{end}"), format!("{start}{before}#{after}{end}"));
            assert!(matches!(holds(&source, &[]), Ok(true) | Err(Error::Unsupported(_))), "{name}");
            assert_eq!(compile::compile(&source, &[], None, 34).err(), None, "{name}");
        }
    }
}

#[test]
fn nested_loops_stop_at_the_limit() {
    let items = json!(vec![0; 3000]);
    let result = holds("items.all(a, items.exists(b, true))", &[("items", &items)]);
    assert!(result.unwrap_err().to_string().contains("limit of 2000000 values"));
}

#[test]
fn errors_quote_no_value() {
    let error = holds("int(self) == 1", &[("self", &json!("hunter2"))]).unwrap_err();
    assert!(!error.to_string().contains("hunter2"));
}

#[test]
fn the_deepest_expression_fits_the_stack() {
    assert_eq!(holds(&format!("1{} == 61", " + 1".repeat(60)), &[]), Ok(true));
    assert_eq!(holds(&format!("{}true", "1 == 2 || ".repeat(500)), &[]), Ok(true));
}

#[test]
fn a_set_is_a_list_that_is_equal_in_any_order() {
    let zones = unordered(json!(["a", "b"]));
    let expression = "s == ['b', 'a'] && s != ['a', 'c'] && s[1] == 'b' && 'a' in s && s.join() == 'ab' && s.all(z, z < 'c') && size(s + ['c']) == 3 && sets.contains(s, ['a'])";
    assert_eq!(holds(expression, &[("s", &zones)]), Ok(true));
}
