//! Reads JSON in three forms: a list of rows; an object with `edges` or `links` and perhaps `nodes`, as NetworkX and D3
//! write; or an object that lists each vertex's neighbours.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::cells::{Item, integer};
use super::heading::ENDS;
use super::{Data, DataFile};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::shorten;

impl DataFile<'_> {
    pub(super) fn json(&mut self) -> Result<Data> {
        if self.text.trim().is_empty() {
            return Ok(Data::default());
        }
        let whole: Json = serde_json::from_str(self.text).map_err(|error| {
            let line = self.text.lines().nth(error.line().saturating_sub(1)).unwrap_or(self.first_line());
            self.error(line, &format!("is not JSON: {error}"), "check that the file is whole")
        })?;
        // Of two fields with one name, serde_json keeps the last. The other one's colon is then missing.
        if whole.to_string().matches(':').count() < self.text.matches(':').count() {
            let help = "keep one of them, or join their lists";
            return Err(self.error(
                self.first_line(),
                "begins JSON in which an object has two fields of one name",
                help,
            ));
        }
        let first_list = |names: [&'static str; 2]| names.into_iter().find(|name| whole[name].is_array());
        let edges = first_list(["edges", "links"]);
        let nodes = first_list(["nodes", "vertices"]);
        let field = |name: Option<&str>| whole[name?].as_array();
        let mut data = Data::default();
        if let Some(rows) = whole.as_array().or(field(edges)) {
            let is_read = |name: &str| {
                [edges, nodes].contains(&Some(name)) || ["directed", "multigraph", "graph"].contains(&name)
            };
            if let Some((name, _)) = whole.as_object().into_iter().flatten().find(|(name, _)| !is_read(name)) {
                let message = format!("the field `{}` is not read", shorten(name, 30));
                self.warn(self.first_line(), &message, "for vertices that are in no edge, list them all under `nodes`");
            }
            let vertex = |node: &Json| self.json_item(node.get("id").or(node.get("name")).unwrap_or(node));
            data.vertices = field(nodes).into_iter().flatten().map(vertex).collect::<Result<_>>()?;
            let known: BTreeSet<&Item> = data.vertices.iter().collect();
            for row in rows {
                let items = self.json_row(row)?;
                if !known.is_empty() && !items.iter().all(|end| known.contains(end)) {
                    return Err(self.json_error(row, "has an end that is not among the file's vertices"));
                }
                data.rows.push((items, self.span(self.first_line())));
            }
            return Ok(data);
        }
        for (name, others) in whole.as_object().ok_or_else(|| self.json_error(&whole, "is no list of rows"))? {
            let from = self.json_item(&name.as_str().into())?;
            for other in others.as_array().ok_or_else(|| self.json_error(others, "is no list of neighbours"))? {
                data.rows.push((vec![from.clone(), self.json_item(other)?], self.span(self.first_line())));
            }
            data.vertices.push(from);
        }
        match data.rows.first().filter(|_| self.width.is_some_and(|width| width != 2)) {
            Some(_) => Err(self.json_error(&whole, "is a graph, but the parameter holds no edges")),
            None => Ok(data),
        }
    }

    fn json_row(&mut self, row: &Json) -> Result<Vec<Item>> {
        let ends = ENDS.iter().find_map(|[a, b]| Some(vec![row.get(a)?, row.get(b)?]));
        let mut cells = ends.or_else(|| Some(row.as_array()?.iter().collect())).unwrap_or(vec![row]);
        if self.width == Some(2) && (cells.len() == 3 || row.get("weight").is_some()) {
            self.warn_of_weights(self.first_line());
            cells.truncate(2);
        }
        match self.width.filter(|&width| width != cells.len()) {
            Some(width) => Err(self.json_error(row, &format!("is no row of {width}"))),
            None => cells.into_iter().map(|cell| self.json_item(cell)).collect(),
        }
    }

    fn json_item(&self, cell: &Json) -> Result<Item> {
        let number = |cell: &Json| integer(&cell.as_number()?.to_string());
        let item = match cell {
            // The vertices "01" and "1" are different, so only the usual way to write a number stands for that number.
            Json::String(text) => Item::of(text)
                .filter(|item| self.width != Some(2) || !matches!(item, Item::Number(_)) || item.to_string() == *text)
                .or_else(|| Some(Item::Name(text.clone()))),
            Json::Array(parts) => parts.iter().map(number).collect::<Option<_>>().map(Item::Tuple),
            _ => number(cell).map(Item::Number),
        };
        let item = item.filter(|item| self.width == Some(2) || matches!(item, Item::Number(_)));
        item.ok_or_else(|| self.json_error(cell, "is not a whole number"))
    }

    fn json_error(&self, part: &Json, cause: &str) -> Diagnostic {
        Diagnostic::error(Code::BadTable, format!("`{}` {cause}", shorten(&part.to_string(), 40)))
            .at(self.span(self.first_line()), "in this file")
            .help("write a list of rows, such as `[[1, 2], [2, 3]]`, or an object with `nodes` and `edges`")
    }
}
