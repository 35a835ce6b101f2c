// Which pieces belong to which player. The rule does not say, so it is read off the moves from the start.

/** @import { Move, Opponent, Player } from "./types.js" */

/**
 * For one panel: the owner of each layer, and of each element where those are edges.
 * @typedef {{layers: (Player | undefined)[], elements: (Player | undefined)[]}} Sides
 */

/**
 * The owners in each panel. A layer belongs to a player if only that player's moves add to it, and an edge if only that
 * player can choose it.
 * @param {Opponent} opponent
 * @returns {Sides[]}
 */
export function sidesOf({ panels, starts }) {
  const owner = (/** @type {(move: Move) => boolean} */ does) => {
    const doing = starts.filter(({ moves }) => moves?.some(does));
    return (doing.length === 1 && doing[0].player) || undefined;
  };
  return panels.map((panel, index) => {
    if (panel.kind !== "cells") return { layers: [], elements: [] };
    const holds = (/** @type {string[]} */ contents, /** @type {number} */ layer, /** @type {number} */ at) => (parseInt(contents[index][at], 32) >> layer) & 1;
    const adds = (/** @type {Move} */ move, /** @type {number} */ layer) => panel.names.some((_, at) => holds(move.contents, layer, at) > holds(starts[0].contents, layer, at));
    return {
      layers: panel.layers.map((_, layer) => owner((move) => adds(move, layer))),
      elements: panel.shape.form === "edges" ? panel.names.map((_, at) => owner(({ picks }) => picks.some((pick) => `${pick}` === `${index}:${at}`))) : [],
    };
  });
}
