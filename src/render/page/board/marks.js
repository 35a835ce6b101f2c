// Which move a player means by the marks on the board.

/** @import { Move, Panel } from "./types.js" */

/**
 * What the player has clicked or typed, in order, as a map from a target to its new value. A cell is "panel:element"
 * with an empty value, a pile is "panel:pile" with its new size, and any other panel is its index with its new content.
 * A mark may also say that something stays as it is.
 * @typedef {Map<string, string>} Marks
 */

/**
 * The marks that turn one position into another.
 * @param {Panel[]} panels
 * @param {string[]} before
 * @param {string[]} after
 */
export function changes(panels, before, after) {
  /** @type {Marks} */
  const found = new Map();
  panels.forEach(({ kind }, panel) => {
    if (before[panel] === after[panel]) return;
    if (kind === "heaps" || kind === "value") return void found.set(`${panel}`, after[panel]);
    const [old, now] = [before, after].map((contents) => contents[panel].split(kind === "piles" ? "," : ""));
    now.forEach((value, at) => value === old[at] || found.set(`${panel}:${at}`, kind === "piles" ? value : ""));
  });
  return found;
}

/**
 * Whether a mark asks for what is there already.
 * @param {Panel[]} panels
 * @param {string[]} before
 * @param {[string, string]} mark
 */
export function keeps(panels, before, [target, value]) {
  const [index, at] = target.split(":").map(Number);
  const { kind } = panels[index];
  return kind !== "cells" && value === (kind === "piles" ? before[index].split(",")[at] : before[index]);
}

/**
 * Why something that was typed cannot be on the board, or "" if it can.
 * @param {Panel[]} panels
 * @param {string[]} before
 * @param {Marks} marks
 */
export function misfit(panels, before, marks) {
  for (const [target, value] of marks) {
    const [index, at] = target.split(":").map(Number);
    const panel = panels[index];
    if (panel.kind === "heaps" && !/^[\d(),; ]*$/.test(value)) return panel.hasTuples ? "Write each new heap in brackets, as in (3, 4), (3, 1)." : "Write the new heaps as whole numbers.";
    if (panel.kind !== "piles") continue;
    if (!/^\d+$/.test(value)) return "Write a size as a whole number.";
    const most = panel.grows ? panel.limits[at] : before[index].split(",")[at];
    if (BigInt(value) > BigInt(most)) return `The most that ${panel.names[at]} can have is ${most}.`;
  }
  return "";
}

/**
 * The contents that result from applying the marks literally, or `null` if a marked cell has several layers, because
 * the mark does not say which layer is meant.
 * @param {Panel[]} panels @param {string[]} before @param {Marks} marks
 */
export function asked(panels, before, marks) {
  const contents = [...before];
  for (const [target, value] of marks) {
    const [index, at] = target.split(":").map(Number);
    const panel = panels[index];
    if (panel.kind === "piles") {
      contents[index] = contents[index].split(",").with(at, value).join(",");
    } else if (panel.kind !== "cells") {
      contents[index] = value;
    } else if (panel.layers.length > 1) {
      return null;
    } else {
      const digits = [...(panel.layers[0].isSingle ? contents[index].replace("1", "0") : contents[index])];
      contents[index] = digits.with(at, digits[at] === "0" ? "1" : "0").join("");
    }
  }
  return contents;
}

/**
 * Matches the marks with the legal moves. `open` is the moves that fit best, and `move` is the one among them that
 * changes least, or `undefined` if there is a tie or nothing fits.
 * `isPicked` tells that the marks are that move's witnesses, and `isExact` that they are exactly what it changes.
 * @param {Panel[]} panels @param {string[]} before @param {Move[]} moves @param {Marks} marks
 */
export function meant(panels, before, moves, marks) {
  const cells = [...marks.keys()].filter((target) => panels[parseInt(target)].kind === "cells");
  const kept = [...marks].filter((mark) => keeps(panels, before, mark)).map(([target]) => target);
  const each = moves.map((move) => {
    const own = changes(panels, before, move.contents);
    const lacks = [...marks].filter(([target, value]) => own.get(target) !== (kept.includes(target) ? undefined : value)).map(([target]) => target);
    const picks = lacks.every((target) => cells.includes(target)) && cells.length > 0 ? move.picks : [];
    const within = picks.filter((pick) => cells.every((cell) => pick.includes(cell)));
    return {
      move,
      size: own.size,
      isExact: lacks.length === 0 && own.size === marks.size - kept.length,
      isPickedInOrder: within.some((pick) => `${pick}` === `${cells}`),
      isBegunInOrder: within.some((pick) => cells.every((cell, at) => pick[at] === cell)),
      isPicked: within.some((pick) => pick.length === cells.length),
      // A move with witnesses is never chosen by a cell that only changes along with them.
      mayBecome: within.length > 0 || (lacks.length === 0 && (move.picks.length === 0 || cells.length === 0)),
    };
  });
  const open = each.filter((it) => it.isExact || it.mayBecome).sort((a, b) => a.size - b.size);
  const tiers = [
    open.filter((it) => it.isExact && it.isPickedInOrder),
    open.filter((it) => it.isExact),
    open.filter((it) => it.isPickedInOrder),
    open.filter((it) => it.isPicked),
    open.filter((it) => it.isBegunInOrder),
    open,
  ];
  const best = tiers.find((tier) => tier.length > 0) ?? [];
  const [first, second] = best;
  const chosen = first?.size === second?.size ? undefined : first;
  return { move: chosen?.move, isPicked: chosen?.isPicked ?? false, isExact: chosen?.isExact ?? false, open: best.map((it) => it.move) };
}
