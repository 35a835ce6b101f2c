// The tabs of results. Only the visible tab is worked out, and it is updated as the text changes.

import { make } from "../../src/render/page/board/elements.js";
import { Engine, Halt } from "./engine.ts";
import { byId } from "./page.ts";
import type { Command } from "./protocol.ts";
import { graphView } from "./views/graph.ts";
import { guessView } from "./views/guess.ts";
import { markExercise } from "./views/mark.ts";
import { movesView } from "./views/moves.ts";
import { type Choices, note, type Task } from "./views/parts.ts";
import { playView } from "./views/play.ts";
import { sequenceView } from "./views/sequence.ts";
import { summaryView } from "./views/summary.ts";
import { tableView } from "./views/table.ts";

const VIEWS = { Result: summaryView, Play: playView, Moves: movesView, Table: tableView, Sequence: sequenceView, Graph: graphView, Guess: guessView };
export type Tab = keyof typeof VIEWS;
const TABS = Object.keys(VIEWS) as Tab[];

/** The game's files and parameters, which every command gets, and the answer if it is an exercise. */
export type Subject = Required<Pick<Command, "files" | "operands" | "params">> & { answer?: string };

export class Results {
  readonly #engine = new Engine();
  readonly #buttons = TABS.map((tab) => make("button", { type: "button", role: "tab", id: `tab-${tab}`, onclick: () => this.show(tab) }, tab));
  #tab: Tab = "Result";
  #choices: Choices = {};
  #subject: Subject | undefined;
  /** Counts the times that work has begun, so that older work shows nothing. */
  #round = 0;
  /** A game in play is kept while another tab is looked at. */
  #match: Node[] | undefined;

  constructor() {
    byId("tabs").append(...this.#buttons);
    byId("tabs").onkeydown = ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
      if (step === undefined) return;
      const next = (TABS.indexOf(this.#tab) + step) % TABS.length;
      this.#buttons[next].focus();
      this.show(TABS[next]);
    };
    byId("stop").onclick = () => this.#engine.stop("stopped");
    this.#engine.onProgress = (positions) => {
      byId("work").classList.toggle("busy", positions !== undefined);
      byId("progress").textContent = positions ? `Working: ${positions.toLocaleString("en")} positions so far` : "Working…";
    };
    this.show(this.#tab);
  }

  /** Cancels the running work, and marks the results as out of date until new ones are shown. */
  outdate(): void {
    this.#round++;
    this.#engine.stop("replaced");
    byId("results").ariaBusy = "true";
  }

  follow(subject: Subject): void {
    this.#subject = subject;
    this.#match = undefined;
    void this.#work(true);
  }

  /** Clears the results and replaces the choices, when another game is opened. */
  reset(tab: Tab | undefined, choices: Choices): void {
    this.#subject = undefined;
    this.#choices = choices;
    this.show(tab ?? this.#tab);
  }

  show(tab: Tab, choices: Choices = {}): void {
    this.#tab = tab;
    Object.assign(this.#choices, choices);
    this.#buttons.forEach((button, at) => Object.assign(button, { ariaSelected: `${TABS[at] === tab}`, tabIndex: TABS[at] === tab ? 0 : -1 }));
    byId("view").setAttribute("aria-labelledby", `tab-${tab}`);
    byId("view").replaceChildren();
    void this.#work(byId("mark").ariaBusy === "true");
  }

  async #work(withMark: boolean): Promise<void> {
    if (!this.#subject) return;
    this.outdate();
    const { answer, ...game } = this.#subject;
    const round = this.#round;
    const place = (node: HTMLElement, children: Node[]) => {
      if (round !== this.#round) throw new Halt("replaced", "");
      replaceKeepingFocus(node, children);
    };
    let shown: Node[] = [];
    const task: Task = {
      name: game.operands[0].replace(/\.game$/, ""),
      choices: this.#choices,
      run: (command) => this.#engine.run({ ...game, ...command }),
      show: (...nodes) => {
        place(byId("view"), (shown = nodes));
        byId("results").ariaBusy = "false";
      },
      again: (tab, choices) => (tab && tab !== this.#tab ? this.show(tab as Tab, choices) : void (Object.assign(this.#choices, choices), this.#work(false))),
    };
    try {
      byId("mark").hidden = !answer;
      if (answer && withMark) {
        byId("mark").ariaBusy = "true";
        place(byId("mark"), [await markExercise({ ...task, again: (tab, choices) => this.show(tab as Tab, choices) }, game.operands[0], answer)]);
        byId("mark").ariaBusy = "false";
      }
      if (this.#tab === "Play" && this.#match) return task.show(...this.#match);
      await VIEWS[this.#tab](task);
      if (this.#tab === "Play" && round === this.#round) this.#match = shown;
    } catch (error) {
      if (round !== this.#round) return;
      if (byId("mark").ariaBusy === "true") byId("mark").replaceChildren();
      const retry = make("button", { type: "button", onclick: () => this.#work(true) }, "Try again");
      task.show(...shown, note(error instanceof Error ? error.message : `${error}`), retry);
    }
  }
}

/**
 * Replaces an element's children. The focus moves to the new control of the same name, and open `details` stay open.
 */
function replaceKeepingFocus(parent: HTMLElement, children: Node[]): void {
  const old = document.activeElement;
  const name = parent.contains(old) ? old?.getAttribute("name") : undefined;
  const opened = [...parent.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
  parent.replaceChildren(...children);
  parent.querySelectorAll("details").forEach((fold) => (fold.open ||= opened.includes(fold.firstElementChild?.textContent ?? "")));
  if (name) parent.querySelector<HTMLElement>(`[name="${name}"]`)?.focus();
}
