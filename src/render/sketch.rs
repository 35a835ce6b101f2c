//! A position on `stones` or `state` as marks on the elements of X, with words for what cannot be drawn.

use crate::eval::{Bound, Position, Scheme, Value};

pub const EMPTY: &str = "·";
/// The signs for the parts that are drawn, in order.
const SIGNS: [char; 6] = ['●', '○', '◆', '◇', '▲', '△'];
/// On a `state`, a larger X is not drawn.
const MAX_ELEMENTS: usize = 900;

#[derive(Default)]
pub struct Sketch {
    /// For each element of X, the signs of the parts that hold it, or [`EMPTY`]. The list is empty if no part is drawn.
    pub marks: Vec<String>,
    /// Each sign with the name of its part.
    pub legend: Vec<String>,
    /// Each part that is not drawn, as `name = value`.
    pub other_parts: Vec<String>,
}

impl Sketch {
    pub fn new(scheme: &Scheme, position: &Position) -> Sketch {
        let mut marks = vec![String::new(); scheme.vertices().len()];
        let mut sketch = Sketch::default();
        match scheme.state() {
            None => position.stones().iter().for_each(|&stone| marks[stone as usize].push(SIGNS[0])),
            Some(state) => {
                let value = scheme.value_of(position);
                for (part, (name, bound)) in state.names.iter().zip(&state.bounds).enumerate() {
                    let own = value.part(part);
                    let Some(&sign) = SIGNS.get(sketch.legend.len()).filter(|_| lies_on_x(scheme, part, bound)) else {
                        sketch.other_parts.push(format!("{name} = {}", scheme.show(own, 400)));
                        continue;
                    };
                    let elements: Vec<Value> =
                        if let Bound::Element(_) = bound { vec![own.clone()] } else { own.elements().collect() };
                    elements
                        .iter()
                        .filter_map(|element| scheme.stone_index(element))
                        .for_each(|at| marks[at as usize].push(sign));
                    sketch.legend.push(format!("{sign}\u{A0}{name}"));
                }
                if sketch.legend.is_empty() {
                    return sketch;
                }
            }
        }
        sketch.marks = marks.into_iter().map(|mark| if mark.is_empty() { EMPTY.to_owned() } else { mark }).collect();
        sketch
    }
}

/// Whether a part can be drawn on X: it can hold only elements of X, and X is not too large.
pub fn lies_on_x(scheme: &Scheme, part: usize, bound: &Bound) -> bool {
    let vertices = scheme.vertices();
    let own = &scheme.module.parts[part];
    let element_type = if own.is_element { Some(own.of_type.clone()) } else { own.of_type.element() };
    let is_vertex = |element: Value| scheme.stone_index(&element).is_some();
    (1..=MAX_ELEMENTS).contains(&vertices.len())
        && element_type == scheme.module.type_of_x().element()
        && match bound {
            Bound::Subset(all) => all.iter().cloned().all(is_vertex),
            Bound::Element(set) => set.len() <= vertices.len() as u128 && set.iter().all(is_vertex),
            Bound::Number(_) | Bound::List(_) => false,
        }
}
