// A game between a person and cgl on a drawn board. The report and the playground both use it.

import { make, prose } from "./elements.js";
import { asked, changes, keeps, meant, misfit } from "./marks.js";
import { panelView } from "./panels.js";
import { sidesOf } from "./sides.js";

/** @import { Marks } from "./marks.js" */
/** @import { View } from "./panels.js" */
/** @import { Move, Opponent, Panel, Position } from "./types.js" */

/**
 * One moment of a game.
 * @typedef {object} Turn
 * @property {Position} position
 * @property {boolean} isYours
 * @property {string[]} news The last moves, in words.
 * @property {Marks} replied
 */

const MAX_OFFERED = 6;
const HELP = {
  piles: "Click a stone to take it with all after it, or type a pile's new size.",
  heaps: "Click stones to take them, or between them to split a heap. Or type what the heap becomes, with 0 for nothing.",
  cells: "Click where you move. The arrow keys and Space do the same.",
  value: "Type a part's new value.",
};

/** @param {Move} move */
const proposal = (move, lead = "") => `${lead || "Chosen"}: ${move.words}. Press Move.`;

/** The start, which cannot be played on, for print. @param {Opponent} opponent */
export function stillBoard(opponent) {
  const { panels, starts } = opponent;
  const sides = sidesOf(opponent);
  const views = panels.map((panel, index) => panelView(panel, { index, content: starts[0].contents[index], replied: new Map(), sides: sides[index], toggle() {}, set() {} }));
  views.forEach((view) => view.show(new Map()));
  return make("div", { className: "match still", inert: true }, ...titled(panels, views));
}

/** @param {Panel[]} panels @param {View[]} views */
const titled = (panels, views) => views.map(({ node }, at) => make("div", { className: "panel" }, make("p", { className: "title" }, panels[at].title), node));

export class Match {
  /** @type {Turn[]} The history, which ends with the current turn. Undo drops the last entry. */
  #turns = [];
  /** @type {Marks} */
  #marks = new Map();
  /** @type {Move | undefined} What the Move button would do. */
  #chosen;
  #isPicked = false;
  /** @type {string[]} The cells that were clicked earlier, and were unmarked when a new choice began. */
  #earlier = [];
  /** @type {View[]} */
  #views = [];
  /** Counts the player's actions, so that an answer to an earlier one is dropped. */
  #action = 0;
  #opponent;
  #sides;

  #board = make("div", { className: "board" });
  #news = make("div", { className: "news", role: "log" });
  #status = make("p", { className: "status", role: "status", tabIndex: -1 });
  #offers = make("div", { className: "offers" });
  #misere = make("input", { type: "checkbox", onchange: () => this.#show(this.#misere.checked ? "From here on, who cannot move wins." : "From here on, who cannot move loses.") });
  #first = make("select", { className: "first", onchange: () => this.#restart() });
  #list = make("select", { onchange: () => this.#offer(this.#now.position.moves?.[Number(this.#list.value || NaN)], "") });
  #buttons = {
    move: this.#button("Move", () => this.#move()),
    hint: this.#button("Hint", () => this.#hint()),
    undo: this.#button("Undo", () => this.#undo()),
    reply: this.#button("Let cgl move", () => this.#reply({ ...this.#now, isYours: false, news: [] })),
    restart: this.#button("New game", () => this.#restart()),
  };

  /** @param {Opponent} opponent */
  constructor(opponent) {
    this.#opponent = opponent;
    this.#sides = sidesOf(opponent);
    this.#first.append(...opponent.starts.map(({ player }, at) => new Option(player ?? "", `${at}`)));
    const help = [...new Set(opponent.panels.map(({ kind }) => HELP[kind])), "Dashes show what would change. Then press Move or Enter. A small square marks cgl's last move."];
    // The buttons come first, so that nothing which changes its size can shift them.
    this.node = make(
      "div",
      { className: "match" },
      make("div", { className: "controls" }, ...Object.values(this.#buttons)),
      this.#board,
      this.#status,
      this.#offers,
      this.#news,
      make("label", { className: "option" }, "Or choose a move ", this.#list),
      ...(opponent.starts.length > 1 ? [make("label", { className: "option" }, "In a new game, the first to move is ", this.#first)] : []),
      make("label", { className: "option" }, this.#misere, " Misère play: who cannot move wins"),
      make("p", { className: "help" }, help.join(" ")),
    );
    this.#board.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      const target = event.target instanceof HTMLButtonElement ? event.target.dataset.target : undefined;
      if (this.#marks.size === 0 && !this.#chosen && target) this.#toggle(target);
      else this.#buttons.move.click();
    };
    this.#restart();
  }

  get #now() {
    return this.#turns[this.#turns.length - 1];
  }

  get #prompt() {
    const { player } = this.#now.position;
    return player ? `Your move, as ${player}.` : "Your move.";
  }

  get #isOpen() {
    return this.#now.isYours && this.#now.position.moves?.length !== 0;
  }

  /** A button that keeps the focus while it has nothing to do. @param {string} text @param {() => unknown} action */
  #button(text, action) {
    const button = make("button", { type: "button", className: text === "Move" ? "main" : "" }, text);
    button.onclick = () => button.ariaDisabled === "true" || action();
    return button;
  }

  #restart() {
    const start = this.#opponent.starts[Number(this.#first.value)];
    if (this.#turns.length === 1 && this.#now.position === start) this.#turns.pop();
    this.#turns.push({ position: start, isYours: true, news: [], replied: new Map() });
    this.#show();
  }

  #undo() {
    this.#turns.pop();
    this.#show();
  }

  /** Draws the position afresh, with no marks. */
  #show(notice = "") {
    const { position, isYours, news, replied } = this.#now;
    const { panels } = this.#opponent;
    const focused = this.#board.contains(document.activeElement) && document.activeElement instanceof HTMLElement ? document.activeElement.dataset.target : undefined;
    const toggle = (/** @type {string} */ target) => this.#toggle(target);
    const set = (/** @type {string} */ target, /** @type {string | undefined} */ value) => this.#set(target, value);
    this.#views = panels.map((panel, index) => panelView(panel, { index, content: position.contents[index], replied, sides: this.#sides[index], toggle, set }));
    this.#board.replaceChildren(...titled(panels, this.#views));
    this.#news.replaceChildren(...news.map((line) => make("p", {}, ...prose(line))));
    const listed = (position.moves ?? []).map((move, at) => new Option(move.words.replaceAll("`", ""), `${at}`));
    this.#list.replaceChildren(new Option(position.moves ? "…" : "They are too many to list", ""), ...listed);
    this.#list.disabled = !this.#isOpen || listed.length === 0;
    const isOver = position.moves?.length === 0;
    this.#buttons.hint.ariaDisabled = `${!this.#isOpen}`;
    this.#buttons.reply.ariaDisabled = `${isOver}`;
    this.#buttons.undo.ariaDisabled = `${this.#turns.length < 2}`;
    const end = `${isYours ? "You have" : "cgl has"} no move. ${isYours === this.#misere.checked ? "You win!" : "cgl wins."}`;
    this.#marks = new Map();
    this.#earlier = [];
    this.#preview(undefined, `${notice} ${isOver ? end : isYours ? this.#prompt : "It is cgl's move."}`);
    if (focused === undefined) return;
    const same = [...this.#board.querySelectorAll("input, button")].filter((node) => node instanceof HTMLElement);
    (isOver ? this.#status : (same.find((node) => node.dataset.target === focused) ?? same[0]))?.focus({ preventScroll: true });
  }

  /**
   * Shows what a move would change, and makes it the one that Move plays.
   * @param {Move | undefined} move
   * @param {string} text
   * @param {Move[]} offered
   */
  #preview(move, text, offered = []) {
    this.#action++;
    this.#chosen = move;
    this.#views.forEach((view, at) => view.show(this.#marks, move?.contents[at]));
    this.#buttons.move.ariaDisabled = `${!move}`;
    this.#list.value = `${this.#now.position.moves?.findIndex(({ to }) => to === move?.to) ?? -1}`.replace("-1", "");
    this.#status.replaceChildren(...prose(text.trim()));
    this.#offers.replaceChildren(...offered.map((other) => make("button", { type: "button", onclick: () => this.#offer(other, "") }, ...prose(other.words))));
  }

  /** @param {Move | undefined} move @param {string} lead */
  #offer(move, lead) {
    if (this.#offers.contains(document.activeElement)) this.#buttons.move.focus();
    this.#marks = new Map();
    this.#earlier = [];
    this.#preview(move, move ? proposal(move, lead) : lead || this.#prompt);
  }

  /** @param {string} target */
  #toggle(target) {
    if (!this.#isOpen) return;
    if (this.#marks.delete(target)) return this.#read();
    const wasPicked = this.#isPicked && this.#marks.size > 0;
    this.#marks.set(target, "");
    // Once the marks choose a whole move, a click that fits no move together with them starts a new choice.
    if (wasPicked && this.#meant().open.length === 0) {
      this.#earlier.push(...this.#marks.keys());
      this.#marks = new Map([[target, ""]]);
    }
    this.#earlier = this.#earlier.filter((cell) => cell !== target);
    this.#read();
  }

  /**
   * A move that changes exactly the marked cells and the last few that were clicked before them, or `undefined` if no
   * move does. The player may have meant all those clicks as one move.
   */
  #spanned() {
    const withEarlier = (/** @type {number} */ from) => new Map([...this.#earlier.slice(from).map((cell) => /** @type {const} */ ([cell, ""])), ...this.#marks]);
    return this.#earlier.map((_, from) => this.#meant(withEarlier(from))).find(({ isExact }) => isExact)?.move;
  }

  /** @param {string} target @param {string | undefined} value */
  #set(target, value) {
    if (!this.#isOpen) return this.#views.forEach((view) => view.show(new Map()));
    if (value === undefined) this.#marks.delete(target);
    else this.#marks.set(target, value);
    this.#read();
  }

  #meant(marks = this.#marks) {
    const { contents, moves } = this.#now.position;
    return meant(this.#opponent.panels, contents, moves ?? [], marks);
  }

  /** Shows the move that the marks mean, or says why they are not a move. */
  #read() {
    if (this.#marks.size === 0) return this.#offer(undefined, "");
    const { id, contents } = this.#now.position;
    const { move, isPicked, isExact, open } = this.#meant();
    const spanned = this.#spanned();
    this.#isPicked = isPicked;
    if (!isExact && [...this.#marks].every((mark) => keeps(this.#opponent.panels, contents, mark))) return this.#preview(undefined, this.#prompt);
    if (spanned && move && spanned !== move) return this.#preview(undefined, "Those clicks could mean two moves. Choose one.", [spanned, move]);
    if (move) return this.#preview(move, proposal(move));
    if (open.length > 0) return this.#preview(undefined, `${open.length} moves begin so. Mark more, or choose one.`, open.slice(0, MAX_OFFERED));
    const fault = misfit(this.#opponent.panels, contents, this.#marks);
    if (fault) return this.#preview(undefined, `That is not a move. ${fault}`);
    const wanted = asked(this.#opponent.panels, contents, this.#marks);
    this.#preview(undefined, wanted ? "…" : "That is not a move. None from here is made on just those cells.");
    if (wanted) this.#ask(this.#opponent.attempt(id, wanted), ({ move, refusal }) => this.#preview(move ?? undefined, move ? proposal(move) : `That is not a move. ${refusal}`));
  }

  /**
   * Calls `then` with the opponent's answer, unless the player has done something else by the time it comes.
   * @template T
   * @param {Promise<T>} question
   * @param {(answer: T) => void} then
   */
  #ask(question, then) {
    const action = ++this.#action;
    question.then(
      (answer) => action === this.#action && then(answer),
      (error) => action === this.#action && this.#show(error instanceof Error ? error.message : `${error}`),
    );
  }

  #hint() {
    this.#offer(undefined, "cgl is thinking…");
    this.#ask(this.#opponent.advise(this.#now.position.id, this.#misere.checked), ({ outcome, move }) => {
      if (outcome === "P" || !move) return this.#offer(undefined, "Every move loses against perfect play.");
      this.#offer(move, outcome === "N" ? "You can win" : "You can keep the draw");
      if (document.activeElement === this.#buttons.hint) this.#buttons.move.focus();
    });
  }

  #move() {
    const move = this.#chosen;
    if (!move) return;
    this.#buttons.move.ariaDisabled = "true";
    this.#ask(this.#opponent.look(move.to), (position) => this.#reply({ position, isYours: false, news: [`You: ${move.words}.`], replied: new Map() }));
  }

  /** Plays cgl's move. Undo takes back the whole turn. @param {Turn} turn */
  #reply(turn) {
    if (!this.#now.isYours) this.#turns.pop();
    this.#turns.push(turn);
    this.#show();
    if (turn.position.moves?.length === 0) return;
    this.#status.textContent = "cgl is thinking…";
    this.#buttons.reply.ariaDisabled = "true";
    const answered = this.#opponent.advise(turn.position.id, this.#misere.checked).then(async ({ outcome, move }) => {
      if (!move) throw new Error("cgl found no move.");
      return { outcome, move, position: await this.#opponent.look(move.to) };
    });
    this.#ask(answered, ({ outcome, move, position }) => {
      const replied = changes(this.#opponent.panels, position.contents, turn.position.contents);
      this.#turns.splice(-1, 1, { position, isYours: true, news: [...turn.news, `cgl: ${move.words}.`], replied });
      this.#show(outcome === "D" ? "With perfect play this game never ends, and is a draw." : "");
    });
  }
}
