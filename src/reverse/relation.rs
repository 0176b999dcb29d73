//! Deriving clauses from a relation among a few small numbers.
//!
//! A number is written in unary: its `n`th variable is true if it is more than `n`. A cell is a
//! number with one variable. A clause then rules out one *box*, which is a range of values for each
//! number.

/// What a relation says of some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Validity {
    Allowed,
    Forbidden,
    /// Other clauses rule the values out already, so a box may hold them but need not.
    Impossible,
}

impl Validity {
    pub fn allowed_if(condition: bool) -> Validity {
        match condition {
            true => Validity::Allowed,
            false => Validity::Forbidden,
        }
    }
}

/// One literal of a clause: the given `variable` of the given `number` has this `value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub number: usize,
    pub variable: usize,
    pub value: bool,
}

/// The lowest and the highest value of one number in a box.
type Span = (usize, usize);

/// Clauses that rule out every forbidden combination of values, and no allowed one.
#[derive(Clone, Debug)]
pub(super) struct Relation {
    pub clauses: Vec<Vec<Term>>,
}

impl Relation {
    /// The relation among numbers that go from 0 to their `maxima`.
    ///
    /// Each forbidden combination that no box holds yet starts a box, which is then made as large as
    /// it can be. A larger box is a shorter clause, from which the solver deduces more.
    pub fn new(maxima: &[usize], validity: &dyn Fn(&[usize]) -> Validity) -> Relation {
        let whole: Vec<Span> = maxima.iter().map(|&max| (0, max)).collect();
        let is_free_of_allowed =
            |spans: &[Span]| all_in(spans, &mut |values| validity(values) != Validity::Allowed);
        let mut boxes: Vec<Vec<Span>> = Vec::new();
        all_in(&whole, &mut |values| {
            if validity(values) == Validity::Forbidden
                && !boxes.iter().any(|spans| holds(spans, values))
            {
                boxes.push(largest_box(values, maxima, &is_free_of_allowed));
            }
            true
        });
        let clauses = boxes.iter().map(|spans| clause(spans, maxima)).collect();
        Relation { clauses }
    }

    /// The relation in which the third number is the sum of two that go up to `max`.
    pub fn sum(max: usize) -> Relation {
        Relation::new(&[max, max, 2 * max], &|values| {
            Validity::allowed_if(values[0] + values[1] == values[2])
        })
    }
}

fn holds(spans: &[Span], values: &[usize]) -> bool {
    (spans.iter().zip(values)).all(|(&(low, high), value)| (low..=high).contains(value))
}

/// Whether `test` is true of every combination of values in a box. It stops at the first failure.
fn all_in(spans: &[Span], test: &mut dyn FnMut(&[usize]) -> bool) -> bool {
    let mut values: Vec<usize> = spans.iter().map(|&(low, _)| low).collect();
    while test(&values) {
        let Some(number) = (0..spans.len()).find(|&number| values[number] < spans[number].1) else {
            return true;
        };
        values[number] += 1;
        for earlier in 0..number {
            values[earlier] = spans[earlier].0;
        }
    }
    false
}

/// Grows a box from `values` along each number in turn, for as long as it `is_sound`.
fn largest_box(
    values: &[usize],
    maxima: &[usize],
    is_sound: &dyn Fn(&[Span]) -> bool,
) -> Vec<Span> {
    let mut spans: Vec<Span> = values.iter().map(|&value| (value, value)).collect();
    for number in (0..spans.len()).rev() {
        let (mut low, mut high) = spans[number];
        let mut may_hold = |value: usize| {
            spans[number] = (value, value);
            is_sound(&spans)
        };
        while low > 0 && may_hold(low - 1) {
            low -= 1;
        }
        while high < maxima[number] && may_hold(high + 1) {
            high += 1;
        }
        spans[number] = (low, high);
    }
    spans
}

/// The clause that some number lies below or above its span.
fn clause(spans: &[Span], maxima: &[usize]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (number, (&(low, high), &max)) in spans.iter().zip(maxima).enumerate() {
        let term = |variable, value| Term {
            number,
            variable,
            value,
        };
        terms.extend((low > 0).then(|| term(low - 1, false)));
        terms.extend((high < max).then(|| term(high, true)));
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clauses_hold_for_exactly_the_allowed_values() {
        let (maxima, mut checked) = ([4, 2, 1, 3], 0);
        let is_allowed = |v: &[usize]| (v[0] * 7 + v[1] * v[3] + v[2]) % 5 < 2;
        let relation = Relation::new(&maxima, &|values| Validity::allowed_if(is_allowed(values)));
        all_in(&maxima.map(|max| (0, max)), &mut |values| {
            let is_true = |term: &Term| (values[term.number] > term.variable) == term.value;
            let all_hold = (relation.clauses.iter()).all(|clause| clause.iter().any(is_true));
            assert_eq!(all_hold, is_allowed(values), "{values:?}");
            checked += 1;
            true
        });
        assert_eq!(checked, 5 * 3 * 2 * 4);
    }
}
