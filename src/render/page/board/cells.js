// Draws the elements of a set: as a row, a grid, the vertices of a graph, or its edges.

import { make, makeSvg } from "./elements.js";

/** @import { CellsPanel, Point, Shape } from "./types.js" */
/** @import { Drawing, View } from "./panels.js" */

/** A sign for each layer, so that colour is not the only way to tell layers apart. */
const SIGNS = ["●", "○", "◆", "◇", "▲"];
/** The length of an edge of a graph, in rem. */
const EDGE = 4.4;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {CellsPanel} panel @param {string} digit */
const layersOf = (panel, digit) => panel.layers.map((_, layer) => layer).filter((layer) => (parseInt(digit, 32) >> layer) & 1);

/** @param {CellsPanel} panel @param {Drawing} drawing @returns {View} */
export function cellsView(panel, { index, content, replied, sides, toggle }) {
  const { shape, names, layers } = panel;
  const sign = (/** @type {number} */ layer) => make("span", { className: sides.layers[layer] ?? "" }, SIGNS[layer]);
  const buttons = names.map((name, at) => {
    const held = layersOf(panel, content[at]).map((layer) => layers[layer].name);
    const owner = held.length ? sides.elements[at] : undefined;
    const label = [name, ...(held.length ? held.filter(Boolean) : ["empty"]), ...(owner ? [`${owner}'s`] : [])].join(", ");
    const button = make("button", { type: "button", title: label, ariaLabel: label, tabIndex: at === 0 ? 0 : -1 });
    button.className = `cell ${content[at] === "0" ? "empty" : layers.length === 1 ? "full" : "layered"}`;
    if (owner) button.classList.add(owner);
    button.classList.toggle("replied", replied.has(`${index}:${at}`));
    button.dataset.target = `${index}:${at}`;
    button.onclick = () => toggle(`${index}:${at}`);
    button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
    const isNamed = shape.form !== "grid" && shape.form !== "edges";
    button.append(make("span", { className: "sign" }), make("span", { className: "label" }, isNamed ? name.replace(/[ "]/g, "") : (owner?.[0] ?? "")));
    return button;
  });
  const arranged = arrange(shape, buttons, (at) => content[at] !== "0" || layers.some(({ name }) => name !== ""));
  arranged.onkeydown = (event) => moveFocus(event, buttons);
  const filled = layers[0].isSingle ? `The filled one is ${layers[0].name}.` : `The filled ones are in ${layers[0].name || "the position"}.`;
  const named = layers.flatMap(({ name }, layer) => [sign(layer), ` ${name}${sides.layers[layer] ? ` (${sides.layers[layer]})` : ""}\u2003`]);
  const legend = layers.length > 1 ? named : [filled, sides.elements.some(Boolean) ? " Left can choose an L, and Right an R." : ""];
  return {
    node: make("div", {}, make("div", { className: "scroller" }, arranged), make("p", { className: "legend" }, ...legend)),
    show(marks, after = content) {
      buttons.forEach((button, at) => {
        const willChange = after[at] !== content[at];
        button.ariaPressed = `${marks.has(`${index}:${at}`)}`;
        button.classList.toggle("changing", willChange);
        const plain = willChange ? (after[at] === "0" ? "✕" : "+") : "";
        const signs = layers.length === 1 ? [] : layersOf(panel, after[at]).map(sign);
        button.children[0].replaceChildren(...(signs.length ? signs : [plain]));
      });
    },
  };
}

/** @param {Shape} shape @param {HTMLElement[]} buttons @param {(at: number) => boolean} isThere */
function arrange(shape, buttons, isThere) {
  if (shape.form === "row") return make("div", { className: "row" }, ...buttons);
  if (shape.form === "grid") {
    buttons.forEach(({ style }, at) => (style.gridArea = `${shape.places[at][1] + 1} / ${shape.places[at][0] + 1}`));
    return make("div", { className: "grid" }, ...buttons);
  }
  const places = shape.places.map(([x, y]) => [EDGE * x + 1.7, EDGE * y + 1.7]);
  const [width, height] = [0, 1].map((axis) => Math.max(...places.map((place) => place[axis])) + 1.7);
  const svg = makeSvg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
  const put = (/** @type {HTMLElement} */ button, /** @type {number[]} */ [x, y]) => Object.assign(button.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
  shape.edges.forEach(([a, b], at) => {
    const [[x1, y1], [x2, y2]] = [places[a], places[b]];
    const isWhole = shape.form === "edges" ? isThere(at) : isThere(a) && isThere(b);
    const className = isWhole ? "edge" : "edge gone";
    svg.append(makeSvg(a === b ? "circle" : "line", a === b ? { cx: x1 + 0.85, cy: y1 - 0.85, r: 0.75, class: className } : { x1, y1, x2, y2, class: className }));
    if (shape.form === "edges") put(buttons[at], a === b ? [x1 + 1, y1 - 1] : [(x1 + x2) / 2, (y1 + y2) / 2]);
    if (shape.form === "graph" && shape.isDirected && a !== b) {
      const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
      svg.append(makeSvg("path", { d: "M-1.35 0l-.7 .3v-.6z", transform: `translate(${x2} ${y2}) rotate(${degrees})`, class: "dot" }));
    }
  });
  if (shape.form === "graph") buttons.forEach((button, at) => put(button, places[at]));
  if (shape.form === "edges") {
    svg.append(...places.map(([cx, cy]) => makeSvg("circle", { cx, cy, r: 0.28, class: "dot" })));
    const level = shape.ground === null ? [] : [places[shape.ground][1]];
    svg.append(...level.map((y) => makeSvg("line", { x1: 0, y1: y, x2: width, y2: y, class: "ground" })));
    svg.append(...level.map((y) => Object.assign(makeSvg("text", { x: 0.2, y: y + 1.1 }), { textContent: "ground" })));
  }
  const graph = make("div", { className: `graph ${shape.form === "edges" ? "of-edges" : ""}` }, svg, ...buttons);
  // On a narrow screen it shrinks as far as its buttons allow.
  const least = width * (shape.form === "edges" ? 0.7 : 0.85);
  Object.assign(graph.style, { width: `clamp(${least}rem, 100%, ${width}rem)`, aspectRatio: `${width / height}` });
  return graph;
}

/**
 * An arrow key goes to the nearest cell in its direction.
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} buttons
 */
function moveFocus(event, buttons) {
  const direction = ARROWS[event.key];
  if (!direction || !(event.target instanceof HTMLElement)) return;
  event.preventDefault();
  const origin = event.target.getBoundingClientRect();
  const distance = (/** @type {HTMLElement} */ button) => {
    const { x, y } = button.getBoundingClientRect();
    const along = (x - origin.x) * direction[0] + (y - origin.y) * direction[1];
    const across = Math.abs((x - origin.x) * direction[1] + (y - origin.y) * direction[0]);
    return along > 1 ? along + 2 * across : Infinity;
  };
  const nearest = buttons.reduce((best, button) => (distance(button) < distance(best) ? button : best), event.target);
  // At the end of a line, the focus goes on in reading order.
  (nearest === event.target && direction[1] === 0 ? buttons[buttons.indexOf(nearest) + direction[0]] : nearest)?.focus();
}
