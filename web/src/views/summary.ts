// Who wins and how, with the claims. A game that is too large to visit in full still gets its winner.

import { make } from "../../../src/render/page/board/elements.js";
import { textOf } from "../engine.ts";
import type { Answer } from "../protocol.ts";
import { downloads, messages, note, outline, picture, type Task } from "./parts.ts";

/** If the whole analysis takes more than this many seconds, the winner alone is found and shown first. */
const QUICK = 0.5;

/** The engine's HTML as an element. That is safe, because the engine escapes all that comes from the game's text. */
const findings = (answer: Answer) => make("div", { className: "findings", innerHTML: textOf(answer) });

export async function summaryView(task: Task): Promise<void> {
  const game = await outline(task);
  if (!game) return;
  let analysis = await task.run({ command: "analyze", format: "html", timeout: QUICK });
  let winner: Node[] = [];
  if (analysis.status === 3 || analysis.code === "timeout") {
    task.show(note("This game is large. cgl first finds only who wins."));
    const solution = await task.run({ command: "solve", outcome: game.isPartizan, format: "html" });
    if (solution.code) return task.show(...messages(solution));
    winner = [findings(solution)];
    task.show(...winner, note("Misère play, the counts and the claims need every position, which takes longer."));
    analysis = await task.run({ command: "analyze", format: "html" });
  }
  if (analysis.code === "memory_limit" && winner.length > 0) {
    return task.show(...winner, note("Misère play, the counts and the claims need every position, and those take more memory than this page may use."));
  }
  if (analysis.output.length === 0) return task.show(...messages(analysis));
  const play = make("button", { type: "button", className: "main", onclick: () => task.again("Play", {}) }, "Play it");
  const saved = [downloads(task, "a handout", { command: "report" }, ["html"]), downloads(task, "the results", { command: "analyze" }, ["json"])];
  const shown = [findings(analysis), ...messages(analysis), make("p", {}, play)];
  task.show(...shown, ...saved);
  const thermograph = game.isPartizan ? await task.run({ command: "plot", format: "svg" }) : undefined;
  if (thermograph && !thermograph.code) task.show(...shown, picture(thermograph), downloads(task, "the thermograph", { command: "plot" }, ["svg", "png"]), ...saved);
}
