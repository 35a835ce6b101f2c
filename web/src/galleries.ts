// The lists from which a game is chosen: the bundled ones, the exercises, and the person's own.

import { make, prose } from "../../src/render/page/board/elements.js";
import { allDrafts, deleteDraft, type Draft } from "./drafts.ts";
import { Engine, textOf } from "./engine.ts";
import { EXERCISES, FIRST, LIBRARY, sheetAt } from "./library.ts";
import { closeDialog, showDialog } from "./page.ts";
import type { Sheet } from "./sheet.ts";

type Open = (sheet: Sheet, draft?: Draft) => void;

const BOARDS = { piles: "Piles", stones: "Rows, grids and graphs", heaps: "Heaps that split", state: "Tokens, colours and memory", sum: "Sums of games" };

type Example = Record<"name" | "title" | "board" | "rule", string>;
let bundled: Example[] | undefined;

function card(title: string, about: string, choose: () => void): HTMLElement {
  const onclick = () => {
    closeDialog();
    choose();
  };
  return make("button", { type: "button", className: "card", onclick }, make("b", {}, title), make("span", {}, ...prose(about)));
}

const cards = (items: HTMLElement[]) => make("div", { className: "cards" }, ...items);
const titleOf = ({ name, text }: Sheet) => /^game\s+\S+\s+"(.+)"/m.exec(text)?.[1] ?? name;
const headOf = (text: string) => (/^(#.*\n)+/.exec(text)?.[0] ?? "").replace(/^#\s*/gm, "").slice(0, 300);

export async function showExamples(open: Open): Promise<void> {
  bundled ??= JSON.parse(textOf(await new Engine().run({ command: "list", format: "json" }))).games as Example[];
  const games = bundled;
  const groups = Object.entries(BOARDS).map(([board, heading]) => {
    const own = games.filter((game) => game.board === board);
    return make("section", {}, make("h3", {}, heading), cards(own.map(({ name, title, rule }) => card(title, rule, () => open(sheetAt(`games/${name}.game`))))));
  });
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search the examples" });
  search.oninput = () => {
    for (const group of groups) {
      const own = [...group.querySelectorAll("button")];
      own.forEach((button) => (button.hidden = !button.textContent.toLowerCase().includes(search.value.toLowerCase())));
      group.hidden = own.every((button) => button.hidden);
    }
  };
  showDialog("Examples", search, ...groups);
}

/** Opens an exercise, from its saved draft if the person has begun it. */
export function openExercise(path: string, open: Open): void {
  const fresh = sheetAt(path);
  const begun = allDrafts().find(({ sheet }) => sheet.answer === fresh.answer);
  open(begun?.sheet ?? fresh, begun);
}

export function showExercises(open: Open): void {
  const each = EXERCISES.map((path, at) => card(`${at + 1}. ${titleOf(sheetAt(path))}`, headOf(LIBRARY[path]), () => openExercise(path, open)));
  const about = "Each states a rule in words, and has a `move` that allows nothing. Replace its `false` by the rule. It is marked as you type.";
  showDialog("Exercises", make("p", {}, ...prose(about)), cards(each));
}

export function showDrafts(open: Open): void {
  const row = (draft: Draft) => {
    const title = titleOf(draft.sheet);
    const onclick = () => {
      if (!confirm(`Delete “${title}” from this browser?`)) return;
      deleteDraft(draft);
      showDrafts(open);
    };
    const about = `${draft.sheet.name}, changed ${new Date(draft.time).toLocaleString()}`;
    return make("div", { className: "draft" }, card(title, about, () => open(draft.sheet, draft)), make("button", { type: "button", onclick, ariaLabel: `Delete ${title}` }, "Delete"));
  };
  const about = "Every game that you edit is kept here, in this browser only. Save it to a file to keep it for good.";
  showDialog("My games", make("p", {}, about), card("New game", "Start from a small game that runs.", () => open(FIRST)), ...allDrafts().map(row));
}
