//! The JSON of `quotient`.

use serde::Serialize;

use super::Of;
use crate::analysis::{MisereQuotient, PresentedQuotient};
use crate::base::convert::Convert;
use crate::eval::{Position, Scheme};
use crate::render::quotient::{letter, monomial};

/// The JSON of `quotient`. After a limit the quotient's fields are `null`, and `partial` has the quotient of the heaps
/// or classes that were reached.
pub fn quotient<'a>(
    scheme: &'a Scheme,
    found: &MisereQuotient,
    spelt: &'a PresentedQuotient,
) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        whole: Fields<'a>,
        period: Option<usize>,
        preperiod: Option<usize>,
        flat: Option<bool>,
        projective: Option<bool>,
        not_flat_at: Option<i64>,
        partial: Option<Fields<'a>>,
    }
    #[derive(Serialize, Default)]
    struct Fields<'a> {
        order: Option<usize>,
        p_portion: Option<Vec<String>>,
        generators: Option<Vec<String>>,
        relations: Option<Vec<[String; 2]>>,
        pretending: Option<Vec<Member<'a>>>,
    }
    #[derive(Serialize)]
    struct Member<'a> {
        positions: Vec<Of<'a, Position>>,
        element: String,
    }
    let element = |word: &[u32]| monomial(word, |power| format!("^{power}"));
    let mut members: Vec<_> = spelt.pretending.iter().collect();
    members.sort_unstable_by_key(|member| member.0);
    let members = members.into_iter().map(|(positions, word)| Member {
        positions: positions.iter().map(|position| Of(scheme, position)).collect(),
        element: element(word),
    });
    let fields = Fields {
        order: Some(spelt.order),
        p_portion: Some(spelt.p_portion.iter().map(|word| element(word)).collect()),
        generators: Some((0..spelt.generators.len().narrow::<u32>()).map(letter).collect()),
        relations: Some(spelt.relations.iter().map(|(long, short)| [element(long), element(short)]).collect()),
        pretending: Some(members.collect()),
    };
    let (period, preperiod) = found.period.map(|period| (period.length, period.start)).unzip();
    let (whole, partial) = if found.is_complete {
        (fields, None)
    } else {
        (Fields::default(), (!spelt.pretending.is_empty()).then_some(fields))
    };
    let (flat, projective) = found.flatness.map(|it| (it.not_flat_at.is_none(), it.is_projective)).unzip();
    let not_flat_at = found.flatness.and_then(|it| it.not_flat_at);
    Report { whole, period, preperiod, flat, projective, not_flat_at, partial }
}
