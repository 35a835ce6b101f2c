// The opponent in a report. The game comes solved, so it only looks things up.

import { Match, stillBoard } from "./match.js";

/** @import { Move, Opponent, Panel, Player, Position } from "./types.js" */

/**
 * The solved game, which `render/page/board.rs` writes. A position's id is its index. In a partizan game that id means
 * Left's turn, and the number of positions is added for Right's turn. Only `start`, `contents` and the targets in
 * `moves` use plain indices.
 * @typedef {object} Solved
 * @property {Panel[]} panels
 * @property {number} start
 * @property {(Player | null)[]} players
 * @property {string[][]} contents
 * @property {number[][]} moves For each position, two numbers for each move: where it leads, and its label.
 * @property {Pick<Move, "words" | "picks">[]} labels
 * @property {string[]} outcomes For normal and for misère play, a letter for each position.
 * @property {number[][]} delays For normal and for misère play, a number for each position. The winner moves to make it
 * small, and the loser to make it large.
 * @property {Record<string, number>} refusals For a position and some contents, the index of a reason.
 * @property {string[]} reasons Why a step is not a move. The list begins with one default for each of `players`, for
 * the steps that `refusals` lacks.
 */

const solved = /** @type {Solved} */ (JSON.parse(document.getElementById("solved")?.textContent ?? ""));

const count = solved.contents.length;

/** The index of the player to move. @param {string} id */
const turnOf = (id) => Math.floor(Number(id) / count);

/** @param {string} id @returns {Move[]} */
function movesFrom(id) {
  const numbers = solved.moves[Number(id)];
  const next = count * ((turnOf(id) + 1) % solved.players.length);
  return Array.from({ length: numbers.length / 2 }, (_, at) => {
    const to = numbers[2 * at];
    return { to: `${next + to}`, contents: solved.contents[to], ...solved.labels[numbers[2 * at + 1]] };
  });
}

/** @param {string} id @returns {Position} */
const positionAt = (id) => ({ id, player: solved.players[turnOf(id)], contents: solved.contents[Number(id) % count], moves: movesFrom(id) });

/** @type {Opponent} */
const opponent = {
  panels: solved.panels,
  starts: solved.players.map((_, turn) => positionAt(`${turn * count + solved.start}`)),
  look: async (id) => positionAt(id),
  attempt: async (id, contents) => ({ move: null, refusal: solved.reasons[solved.refusals[[id, ...contents].join("|")] ?? turnOf(id)] }),
  async advise(id, isMisere) {
    const [outcomes, delays] = [solved.outcomes[Number(isMisere)], solved.delays[Number(isMisere)]];
    const outcome = outcomes[Number(id)];
    const serving = movesFrom(id).filter(({ to }) => outcomes[Number(to)] === { N: "P", P: "N", D: "D" }[outcome]);
    serving.sort((a, b) => delays[Number(a.to)] - delays[Number(b.to)]);
    return { outcome, move: serving.at(outcome === "P" ? -1 : 0) ?? null };
  },
};

document.getElementById("match")?.append(new Match(opponent).node, stillBoard(opponent));
