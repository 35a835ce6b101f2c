// What the board is told of a game. `render/panels` writes these shapes.

/**
 * One region of the board. What it holds in a position is one string, its *content*.
 * @typedef {PilesPanel | HeapsPanel | CellsPanel | ValuePanel} Panel
 */

/**
 * Some numbers. The content is the sizes between commas. Sizes stay text, because they may pass 2⁵³.
 * @typedef {{kind: "piles", title: string, names: string[], limits: string[], grows: boolean}} PilesPanel
 */

/**
 * The content is the heaps between semicolons, the largest first.
 * @typedef {{kind: "heaps", title: string, hasTuples: boolean}} HeapsPanel
 */

/**
 * One element of a set that is too large to draw. The content is its text.
 * @typedef {{kind: "value", title: string, name: string}} ValuePanel
 */

/**
 * The elements of a set. The content has a digit in base 32 for each, whose bits tell the layers that hold it.
 * @typedef {object} CellsPanel
 * @property {"cells"} kind
 * @property {string} title
 * @property {string[]} names
 * @property {{name: string, isSingle: boolean}[]} layers A single layer holds exactly one element, as a token does.
 * @property {Shape} shape
 */

/**
 * @typedef {{form: "row"}
 *   | {form: "grid", places: Point[]}
 *   | {form: "graph", places: Point[], edges: Point[], isDirected: boolean}
 *   | {form: "edges", places: Point[], edges: Point[], ground: number | null}} Shape
 * In a graph the elements are the vertices, and in "edges" they are the edges.
 */

/** @typedef {[number, number]} Point */

/** @typedef {"Left" | "Right"} Player */

/**
 * @typedef {object} Move
 * @property {string} to The id of the position that the move leads to.
 * @property {string[]} contents The contents of the panels after the move.
 * @property {string} words What the move does, and its name.
 * @property {string[][]} picks Each way to choose the move by clicking its witnesses, as cells "panel:element".
 */

/**
 * @typedef {object} Position
 * @property {string} id
 * @property {Player | null} player In a partizan game, whose turn it is. The moves are that player's, and lead to the
 * other's turn.
 * @property {string[]} contents One for each panel.
 * @property {Move[] | null} moves The legal moves, or `null` if they are too many to list.
 */

/**
 * What the board asks. A report looks the answers up, and the playground works them out.
 * @typedef {object} Opponent
 * @property {Panel[]} panels
 * @property {Position[]} starts The start, and in a partizan game the start with Right to move too.
 * @property {(id: string) => Promise<Position>} look
 * @property {(id: string, contents: string[]) => Promise<{move: Move | null, refusal: string}>} attempt
 * @property {(id: string, isMisere: boolean) => Promise<{outcome: string, move: Move | null}>} advise
 * The outcome is "N", "P" or "D". From a lost position the move is one that delays the loss.
 */

export {};
