// What the views of results share: their task, and the pieces that they are made of.

import { make, prose } from "../../../src/render/page/board/elements.js";
import { Halt, textOf } from "../engine.ts";
import { download } from "../files.ts";
import { byId, notify } from "../page.ts";
import type { Answer, Command, Format } from "../protocol.ts";

/** What the person has chosen within the views. */
export interface Choices {
  from?: string;
  to?: string;
  where?: string;
  last?: string;
  all?: boolean;
  misere?: boolean;
  outcomes?: boolean;
  reduced?: boolean;
  /** A formula has just been asked for. */
  guess?: boolean;
}

export interface Task {
  /** The game's name, with which the names of downloaded files begin. */
  name: string;
  choices: Choices;
  /** Runs a command on the game, with its parameters. */
  run: (command: Command) => Promise<Answer>;
  /** Replaces what the view shows. */
  show: (...nodes: Node[]) => void;
  /** Begins anew with other choices, in another tab if one is named. */
  again: (tab: string | undefined, choices: Choices) => void;
}

export const paragraph = (text: string, className = ""): HTMLElement => make("p", { className }, ...prose(text));
export const note = (text: string): HTMLElement => paragraph(text, "note");
export const terminal = (text: string): HTMLElement => make("pre", { tabIndex: 0 }, text.replace(/^\n+|\s+$/g, ""));

const LIMITS: Record<string, string> = {
  memory_limit: "That needs more memory than this page may use. Try smaller parameters.",
  graph_too_large: "The graph is too large to read. Try smaller parameters, or merge the positions that play alike.",
};

/** The warnings and errors of a command. The advice for a limit names flags, so it is put in the page's terms. */
export function messages({ code, diagnostics }: Answer): Node[] {
  if (code && Object.hasOwn(LIMITS, code)) return [note(LIMITS[code])];
  return diagnostics ? [Object.assign(terminal(diagnostics), { className: "messages" })] : [];
}

/**
 * The game's start, and whether it has a nim-sequence. If the game does not load, it shows why and gives `undefined`.
 */
export async function outline(task: Task): Promise<{ start: string; hasSequence: boolean; isPartizan: boolean } | undefined> {
  const answer = await task.run({ command: "outline" });
  return answer.code ? void task.show(...messages(answer)) : JSON.parse(textOf(answer));
}

/** Shows an SVG answer as an `img`, which cannot run a script, whatever the game's text is. */
export function picture(answer: Answer): HTMLElement {
  const svg = new DOMParser().parseFromString(textOf(answer), "image/svg+xml");
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(textOf(answer))}`, alt: svg.querySelector("title")?.textContent ?? "" });
  image.style.setProperty("--width", `${Number(svg.documentElement.getAttribute("width"))}px`);
  return make("figure", { tabIndex: 0 }, image);
}

const ENDINGS: Partial<Record<Format, string>> = { bfile: "txt" };

/** A row of buttons, each of which saves the result of a command in one format. */
export function downloads(task: Task, what: string, command: Command, formats: Format[]): HTMLElement {
  const button = (format: Format) => {
    const onclick = async () => {
      if (byId("results").ariaBusy === "true") return notify("The results are being worked out again. Download them once they show.");
      try {
        const answer = await task.run({ ...command, format });
        if (answer.code) notify(LIMITS[answer.code] ?? answer.diagnostics);
        else download(`${task.name}-${command.command}.${ENDINGS[format] ?? format}`, answer.output);
      } catch (error) {
        if (!(error instanceof Halt) || error.reason === "crashed") notify(error);
      }
    };
    const label = format === "bfile" ? "b-file" : format.toUpperCase();
    return make("button", { type: "button", onclick, ariaLabel: `Download ${what} as ${label}` }, label);
  };
  return make("p", { className: "downloads" }, `Download ${what}: `, ...formats.map(button));
}

export function checkbox(task: Task, name: "all" | "misere" | "outcomes" | "reduced", label: string): HTMLElement {
  const input = make("input", { type: "checkbox", name, checked: task.choices[name] ?? false });
  input.onchange = () => task.again(undefined, { [name]: input.checked });
  return make("label", {}, input, ` ${label}`);
}

/** Fields that take effect together, by Enter or by their button. */
export function form(task: Task, action: string, fields: [name: "from" | "to" | "where" | "last", label: string, example: string][]): HTMLElement {
  const inputs = fields.map(([name, , placeholder]) => make("input", { type: "text", name, placeholder, value: task.choices[name] ?? "", spellcheck: false, autocapitalize: "off" }));
  const node = make("form", { className: "choices" }, ...inputs.map((input, at) => make("label", {}, `${fields[at][1]} `, input)), make("button", { name: "submit" }, action));
  inputs.forEach((input, at) => (input.oninput = () => (task.choices[fields[at][0]] = input.value.trim())));
  node.onsubmit = (event) => {
    event.preventDefault();
    task.again(undefined, {});
  };
  return node;
}

export const choices = (...controls: Node[]): HTMLElement => make("div", { className: "choices" }, ...controls);

/** The first rows of a list of positions. A cell that says P is marked. */
export function rowsTable(header: string[], { rows, count }: { rows: string[][]; count: number }): HTMLElement {
  const cell = (text: string) => make("td", { className: text === "P" ? "lost" : "" }, ...prose(text));
  const head = make("thead", {}, make("tr", {}, ...header.map((title) => make("th", { scope: "col" }, title))));
  const body = make("tbody", {}, ...rows.map((row) => make("tr", {}, ...row.map(cell))));
  const rest = count > rows.length ? [note(`These are the first ${rows.length} of ${count.toLocaleString("en")}. The download has them all.`)] : [];
  return make("div", {}, make("div", { className: "scroll", tabIndex: 0 }, make("table", {}, head, body)), ...rest);
}

/** What the letters mean, and what the column of values is called. */
export const wordsFor = ({ isPartizan }: { isPartizan: boolean }): { outcomes: string; value: string } =>
  isPartizan
    ? { outcomes: "L: Left wins, whoever starts. R: Right does. N: whoever starts wins. P: whoever starts loses. D: a draw.", value: "value" }
    : { outcomes: "P: the player to move loses. N: that player can win. D: a draw. The Grundy value is 0 exactly at the P-positions of normal play.", value: "Grundy value" };
