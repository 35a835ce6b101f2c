// The playground: one sheet in an editor, with results that follow it. This file holds the sheet and joins the parts.

import "../../src/render/page/board/board.css";
import "./style.css";
import { make } from "../../src/render/page/board/elements.js";
import { type Draft, recall, remember, saveDraft } from "./drafts.ts";
import { Editor } from "./editor.ts";
import { paramFields, problemItems } from "./fields.ts";
import { download, readText } from "./files.ts";
import { showDrafts, showExamples, showExercises } from "./galleries.ts";
import { type GuideHooks, showGuide } from "./guide.ts";
import { filesFor, FIRST } from "./library.ts";
import { byId, notify, showDialog } from "./page.ts";
import type { Questions } from "./protocol.ts";
import { Results, type Tab } from "./results.ts";
import { fragmentOf, newSheet, type Sheet, sheetInFragment } from "./sheet.ts";
import type { Choices } from "./views/parts.ts";

/** How long the results wait after a keystroke, in case another follows. */
const PAUSE_MS = 250;

let sheet = FIRST;
/** Where the sheet is kept. An example or a link has no draft until it is edited. */
let draft: Draft | undefined;
/** The browser has refused to keep the last change. */
let isUnsaved = false;
/** The parameters that the text declares, once it has been checked. */
let declared: Questions["check"]["params"] | undefined;
let pause: ReturnType<typeof setTimeout> | undefined;

const results = new Results();
const editor = new Editor(byId("editor"), { sheet: () => sheet, edited: (text) => change({ text }), checked, failed: notify });

function open(next: Sheet, origin?: Draft, tab?: Tab, choices: Choices = {}): void {
  if (isUnsaved && !confirm("This browser could not keep your changes. Leave them, and open the other game?")) return;
  sheet = { ...next, text: editor.open(next.text) };
  [draft, declared, isUnsaved] = [origin, undefined, false];
  remember(sheet, draft);
  document.title = `${sheet.name} · cgl playground`;
  byId("name").textContent = [sheet.name, ...Object.keys(sheet.files)].join(", ");
  clearTimeout(pause);
  results.outdate();
  results.reset(tab, choices);
  void editor.check();
}

function change(parts: Partial<Sheet>): void {
  sheet = { ...sheet, ...parts };
  const saved = saveDraft(sheet, draft);
  if (!saved && !isUnsaved) notify("This browser will not keep your draft. Use Save before you leave.");
  [draft, isUnsaved] = [saved ?? draft, !saved];
  remember(sheet, draft);
  if (parts.text !== undefined) byId("problems").replaceChildren();
  results.outdate();
  clearTimeout(pause);
  pause = setTimeout(follow, PAUSE_MS);
}

/**
 * Updates the results for the sheet. A value for a parameter that the text no longer declares is kept but not passed
 * on, unless the sheet is compared with a bundled game, which may declare it.
 */
function follow(): void {
  const isUsed = ([name]: [string, string]) => sheet.answer?.startsWith("games/") || declared?.some(([own]) => own === name);
  const params = Object.entries(sheet.params).filter(isUsed).map(([name, value]) => `${name}=${value}`);
  results.follow({ files: filesFor(sheet), operands: [sheet.name], params, answer: sheet.answer });
}

function checked({ problems, params }: Questions["check"]): void {
  byId("problems").replaceChildren(...problemItems(problems, editor));
  if (JSON.stringify(params) === JSON.stringify(declared)) return;
  const isFirst = declared === undefined;
  // A parameter that was changed in the text takes the new value, whatever its field held.
  const isRewritten = (name: string) => params.some(([own, now]) => own === name && declared?.some(([old, was]) => old === name && was !== now));
  const kept = Object.entries(sheet.params).filter(([name]) => !isRewritten(name));
  if (kept.length < Object.keys(sheet.params).length) change({ params: Object.fromEntries(kept) });
  declared = params;
  const set = (name: string, value?: string) => {
    const others = Object.entries(sheet.params).filter(([own]) => own !== name);
    change({ params: Object.fromEntries(value === undefined ? others : [...others, [name, value]]) });
  };
  byId("params").replaceChildren(...paramFields(params, sheet.params, set));
  clearTimeout(pause);
  pause = setTimeout(follow, isFirst ? 0 : PAUSE_MS);
}

/**
 * Opens the game among some files, and attaches the other files for it to read. If the files hold no game, or only
 * games that the open sheet uses and lacks, they are all attached to the open sheet.
 */
async function openFiles(files: File[]): Promise<void> {
  const texts = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await readText(file)] as const)));
  const isGame = (name: string) => /\.game(\.txt)?$/i.test(name) || /^\s*game\s/m.test(texts[name]);
  const isUsed = (name: string) => sheet.text.includes(`use "${name}"`) && !Object.hasOwn(sheet.files, name);
  const games = Object.keys(texts).filter((name) => isGame(name) && !isUsed(name));
  const name = games.find((own) => !games.some((other) => texts[other].includes(`"${own}"`) && other !== own)) ?? games.at(0);
  const others = Object.fromEntries(Object.entries(texts).filter(([own]) => own !== name));
  if (name === undefined) {
    change({ files: { ...sheet.files, ...others } });
    if (!isGame(files[0].name)) notify(`To give a parameter the rows of this file, write \`@${files[0].name}\` in its field.`);
  }
  open(name === undefined ? sheet : { ...newSheet(name, texts[name]), files: others }, name === undefined ? draft : undefined);
  const garbled = Object.keys(texts).find((own) => texts[own].includes("\uFFFD"));
  if (garbled) notify(`\`${garbled}\` is not UTF-8, so some letters show as \uFFFD. Save it as UTF-8, and open it again.`);
}

async function share(): Promise<void> {
  const input = make("input", { type: "text", readOnly: true, ariaLabel: "The link", value: location.href.split("#")[0] + (await fragmentOf(sheet)) });
  const status = make("p", { role: "status" });
  const copy = async () => {
    input.select();
    status.textContent = await navigator.clipboard?.writeText(input.value).then(() => "Copied.", () => "") || "Copy the selected link.";
  };
  const local = location.protocol === "file:" ? " This page is a file on your computer, so a reader needs the same file, with the part from # on after its address." : "";
  const row = make("div", { className: "link-row" }, input, make("button", { type: "button", onclick: copy }, "Copy"));
  showDialog("Share", make("p", {}, `The link holds the text and the parameters. Nothing is sent anywhere.${local}`), row, status);
}

/**
 * Opens the sheet in the address's fragment, if there is one. The fragment is then dropped, so that a reload keeps
 * later changes.
 */
async function openLink(): Promise<void> {
  const linked = await sheetInFragment(location.hash);
  if (!linked) return;
  open(linked);
  history.replaceState(null, "", location.href.split("#")[0]);
}

const guide: GuideHooks = { open: (next, tab, choices) => open(next, undefined, tab, choices), exercises: () => showExercises(open) };
const picker = byId("file") as HTMLInputElement;
const actions: Record<string, () => unknown> = {
  examples: () => showExamples(open).catch(notify),
  tutorial: () => showGuide("tutorial", guide),
  exercises: guide.exercises,
  drafts: () => showDrafts(open),
  open: () => picker.click(),
  save: () => download(sheet.name, sheet.text),
  share: () => share().catch(notify),
  format: () => editor.format(),
  "close-guide": () => {
    byId("guide").hidden = true;
    byId("tutorial").focus();
  },
};
Object.entries(actions).forEach(([id, action]) => (byId(id).onclick = action));
picker.onchange = () => {
  if (picker.files?.length) openFiles([...picker.files]).catch(notify);
  picker.value = "";
};
addEventListener("hashchange", () => openLink().catch(notify));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

const earlier = recall();
open(earlier?.sheet ?? FIRST, earlier?.draft);
openLink().catch(notify);
