// Draws the panels of a position, and shows on them what a move would change.

import { cellsView } from "./cells.js";
import { make } from "./elements.js";

/** @import { Marks } from "./marks.js" */
/** @import { Sides } from "./sides.js" */
/** @import { HeapsPanel, Panel, PilesPanel, ValuePanel } from "./types.js" */

/**
 * @typedef {object} Drawing
 * @property {number} index The index of the panel.
 * @property {string} content
 * @property {Marks} replied The marks that would take back the opponent's last move.
 * @property {Sides} sides
 * @property {(target: string) => void} toggle Marks a cell, or takes the mark off.
 * @property {(target: string, value: string | undefined) => void} set Marks anything else, or takes the mark off.
 */
/** @typedef {{node: HTMLElement, show: (marks: Marks, after?: string) => void}} View */

/** A larger pile or heap is shown only as a number. */
const MAX_STONES = 60;
const MAX_HEAPS = 100;

/** @param {Panel} panel @param {Drawing} drawing @returns {View} */
export function panelView(panel, drawing) {
  if (panel.kind === "piles") return pilesView(panel, drawing);
  if (panel.kind === "heaps") return heapsView(panel, drawing);
  return panel.kind === "cells" ? cellsView(panel, drawing) : valueView(panel, drawing);
}

/**
 * A field in which typing replaces what is there.
 * @param {string} target
 * @param {string} label
 * @param {(text: string) => void} typed
 */
function field(target, label, typed) {
  const input = make("input", { type: "text", ariaLabel: label, autocomplete: "off", spellcheck: false });
  input.dataset.target = target;
  input.onfocus = input.onclick = () => input.select();
  input.oninput = () => typed(input.value.trim());
  return input;
}

/**
 * Sets a field's text and fits its width. The text is left alone while the player is typing in the field.
 * @param {HTMLInputElement} input
 * @param {string} text
 * @param {boolean} isTyped
 */
function fill(input, text, isTyped) {
  if (!isTyped || document.activeElement !== input) input.value = text;
  input.style.width = `${Math.min(24, Math.max(3, input.value.length + 1))}ch`;
}

/** @param {PilesPanel} panel @param {Drawing} drawing @returns {View} */
function pilesView({ names, limits, grows }, { index, content, replied, set }) {
  const piles = content.split(",").slice(0, names.length).map((size, pile) => {
    const target = `${index}:${pile}`;
    const mark = (/** @type {string} */ text) => set(target, text || undefined);
    const input = field(target, `${names[pile]}, ${size}`, (text) => mark(text.replace(/^0+(?=\d)|,/g, "")));
    input.inputMode = "numeric";
    input.onkeydown = (event) => {
      if (event.key === " ") event.preventDefault();
      const step = { ArrowUp: 1n, ArrowDown: -1n }[event.key];
      if (step === undefined || !/^\d+$/.test(input.value)) return;
      event.preventDefault();
      const next = BigInt(input.value) + step;
      if (next >= 0 && next <= BigInt(grows ? limits[pile] : size)) mark((input.value = `${next}`));
    };
    const places = [grows ? limits[pile] : size, size].map(Number).find((count) => count <= MAX_STONES) ?? 0;
    /** A second click on a stone takes the mark off. @param {string} wanted */
    const choose = (wanted) => {
      input.value = input.value === wanted ? size : wanted;
      mark(input.value === size ? "" : wanted);
    };
    const stones = Array.from({ length: places }, (_, place) => {
      const wanted = `${place < Number(size) ? place : place + 1}`;
      return make("span", { className: place < Number(size) ? "stone" : "stone empty", onclick: () => choose(wanted) });
    });
    const label = make("label", { className: replied.has(target) ? "replied" : "" }, make("span", {}, names[pile]), input);
    return { size, target, input, stones, node: make("div", { className: "pile" }, label, make("div", { className: "stones" }, ...stones)) };
  });
  return {
    node: make("div", {}, ...piles.map(({ node }) => node)),
    show(marks, after = content) {
      piles.forEach(({ size, target, input, stones }, pile) => {
        const next = marks.get(target) ?? after.split(",")[pile];
        fill(input, next, marks.has(target) || input.value === "");
        stones.forEach((stone, place) => stone.classList.toggle("changing", /^\d+$/.test(next) && place < Number(size) !== place < Number(next)));
      });
    },
  };
}

/**
 * The heaps in a text such as "3, 2" or "(2, 4) (1, 4)", as their numbers.
 * @param {string} text
 * @param {boolean} hasTuples
 */
function typedHeaps(text, hasTuples) {
  const heaps = hasTuples ? text.split(")") : text.split(/[\s,;+]+/);
  return heaps.map((heap) => (heap.match(/\d+/g) ?? []).map(BigInt)).filter((heap) => heap.length > 0 && !heap.includes(0n));
}

/** @param {bigint[][]} heaps */
function heapsContent(heaps) {
  const order = (/** @type {bigint[]} */ a, /** @type {bigint[]} */ b) => Number(a.map((place, at) => (b[at] ?? 0n) - place).find((gap) => gap !== 0n) ?? 0);
  return heaps.toSorted(order).map((heap) => (heap.length > 1 ? `(${heap.join(", ")})` : `${heap}`)).join(";");
}

/** @param {HeapsPanel} panel @param {Drawing} drawing @returns {View} */
function heapsView({ hasTuples }, { index, content, replied, set }) {
  const heaps = content.split(";").filter(Boolean);
  const isNew = newHeaps(heaps, replied.get(`${index}`)?.split(";"));
  /** The heap that the player is working on, and whether by its stones. */
  let editing = { heap: -1, byStones: false };
  const rows = heaps.slice(0, MAX_HEAPS).map((heap, at) => {
    const replace = (/** @type {string} */ text, /** @type {boolean} */ byStones) => {
      editing = { heap: at, byStones };
      const after = heapsContent([...heaps.toSpliced(at, 1), text].flatMap((own) => typedHeaps(own, hasTuples)));
      set(`${index}`, !/^[\d\s,;+()[\]]*$/.test(text) ? text : after === content || (text === "" && !byStones) ? undefined : after);
    };
    const input = field(`${index}:${at}`, `what the heap of ${heap} becomes`, (text) => replace(text, false));
    const pieces = hasTuples ? [] : Array.from({ length: Number(heap) <= MAX_STONES ? 2 * Number(heap) - 1 : 0 }, (_, place) => make("span", { className: place % 2 ? "gap" : "stone" }));
    pieces.forEach((piece) => {
      piece.onclick = () => {
        piece.classList.toggle("changing");
        const runs = pieces.map((own) => (own.matches(".changing") ? " " : own.matches(".stone") ? "o" : "")).join("").split(" ").filter(Boolean);
        input.value = runs.map((run) => run.length).join(", ") || "0";
        replace(input.value, true);
      };
    });
    const label = make("label", { className: isNew[at] ? "replied" : "" }, make("span", {}, `${heap} →`), input);
    const drawn = hasTuples ? rectangle(heap, (text) => replace((input.value = text), false)) : make("div", { className: "stones heap" }, ...pieces);
    return { heap, input, pieces, drawn, node: make("div", { className: "pile" }, label, drawn) };
  });
  const rest = heaps.length === 0 ? "No heaps are left." : heaps.length > MAX_HEAPS ? `And ${heaps.length - MAX_HEAPS} more heaps.` : "";
  return {
    node: make("div", {}, ...rows.map(({ node }) => node), make("p", { className: "legend" }, rest)),
    show(marks, after = content) {
      const next = after.split(";").filter(Boolean);
      const own = marks.has(`${index}`) ? editing.heap : newHeaps(heaps, next).indexOf(true);
      const fresh = newHeaps(next, heaps);
      rows.forEach(({ heap, input, pieces, drawn }, at) => {
        const isEdited = at === editing.heap && (marks.has(`${index}`) || (after === content && document.activeElement === input));
        const becomes = next.filter((_, other) => fresh[other]);
        fill(input, isEdited ? input.value : at === own ? becomes.join(", ") || "0" : "", false);
        drawn.querySelectorAll(".cut").forEach((line) => line.classList.toggle("changing", line.getAttribute("title") === input.value));
        if (isEdited && editing.byStones) return;
        const pattern = at === own && after !== content ? splitPattern(Number(heap), becomes.map(Number)) : [];
        pieces.forEach((piece, place) => piece.classList.toggle("changing", pattern[place] ?? false));
      });
    },
  };
}

/**
 * For each heap, whether it is one that `others` lacks.
 * @param {string[]} heaps
 * @param {string[] | undefined} others
 */
function newHeaps(heaps, others = heaps) {
  const left = [...others];
  return heaps.map((heap) => !left.includes(heap) || left.splice(left.indexOf(heap), 1).length === 0);
}

/**
 * For each stone and gap of a heap, whether it goes or is cut to leave these parts.
 * @param {number} size
 * @param {number[]} parts
 */
function splitPattern(size, parts) {
  const taken = size - parts.reduce((sum, part) => sum + part, 0);
  if (size > MAX_STONES || taken < 0) return [];
  const runs = parts.map((part) => "o".repeat(part)).toSpliced(1, 0, "x".repeat(taken)).filter(Boolean);
  const text = runs.map((run) => [...run].join("-")).join("|").replace(/\|(?=x)|(?<=x)\|/g, "-");
  return [...text].map((piece) => piece === "x" || piece === "|");
}

/**
 * A small pair as squares, with a cut to click between any two rows or columns.
 * @param {string} heap
 * @param {(text: string) => void} cut
 */
function rectangle(heap, cut) {
  const [rows, columns, third] = (heap.match(/\d+/g) ?? []).map(Number);
  const node = make("div", { className: "rectangle" });
  if (third !== undefined || rows > 12 || columns > 12) return make("div");
  Object.assign(node.style, { width: `${1.5 * columns}rem`, height: `${1.5 * rows}rem` });
  for (const [side, length] of /** @type {const} */ ([["top", rows], ["left", columns]])) {
    for (let at = 1; at < length; at++) {
      const parts = [at, length - at].map((part) => (side === "top" ? `(${part}, ${columns})` : `(${rows}, ${part})`));
      const line = make("span", { className: `cut ${side}`, title: parts.join(", "), onclick: () => cut(parts.join(", ")) });
      line.style[side] = `${1.5 * at}rem`;
      node.append(line);
    }
  }
  return node;
}

/** @param {ValuePanel} panel @param {Drawing} drawing @returns {View} */
function valueView({ name }, { index, content, replied, set }) {
  const input = field(`${index}`, `${name}, ${content}`, (text) => set(`${index}`, text || undefined));
  const label = make("label", { className: replied.has(`${index}`) ? "replied" : "" }, make("span", {}, name), input);
  return { node: make("div", { className: "pile" }, label), show: (marks, after = content) => fill(input, after, marks.has(`${index}`)) };
}
