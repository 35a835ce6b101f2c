// The tutorial and the pages that it refers to, beside the editor. Each of its commands can be tried there.

import glossary from "../../docs/glossary.md";
import language from "../../docs/language.md";
import kayles from "../../docs/pictures/kayles.svg?inline";
import theory from "../../docs/theory.md";
import tutorial from "../../docs/tutorial.md";
import { make } from "../../src/render/page/board/elements.js";
import { commandOf, wordsOf } from "./command-line.ts";
import { LIBRARY, sheetAt } from "./library.ts";
import { byId } from "./page.ts";
import type { Tab } from "./results.ts";
import type { Sheet } from "./sheet.ts";
import type { Choices } from "./views/parts.ts";

const PAGES: Record<string, string> = { tutorial, language, theory, glossary };
const TABS: Record<string, Tab> = { moves: "Moves", explain: "Moves", table: "Table", sequence: "Sequence", graph: "Graph", play: "Play" };

export interface GuideHooks {
  open: (sheet: Sheet, tab: Tab, choices: Choices) => void;
  exercises: () => void;
}

export function showGuide(name: string, hooks: GuideHooks, section = ""): void {
  const content = make("template", { innerHTML: PAGES[name] }).content;
  content.querySelectorAll("img").forEach((image) => (image.src = kayles));
  content.querySelectorAll("a").forEach((link) => link.replaceWith(follower(link, name, hooks)));
  content.querySelectorAll("code").forEach((code) => {
    const attempt = tryer(code.textContent, hooks);
    if (attempt && code.parentElement instanceof HTMLPreElement) code.parentElement.before(make("button", { type: "button", className: "try", onclick: attempt }, "Try it here"));
    else if (attempt) code.replaceWith(make("button", { type: "button", className: "link", onclick: attempt }, code.cloneNode(true)));
  });
  const chooser = (own: string) => make("button", { type: "button", ariaPressed: `${own === name}`, onclick: () => showGuide(own, hooks) }, own[0].toUpperCase() + own.slice(1));
  byId("pages").replaceChildren(...Object.keys(PAGES).map(chooser));
  byId("page").replaceChildren(content);
  byId("guide").hidden = false;
  const anchor = (heading: Element) => heading.textContent.toLowerCase().replace(/[^\p{L}\w -]/gu, "").replaceAll(" ", "-");
  const heading = [...byId("page").querySelectorAll<HTMLElement>("h2, h3")].find((own) => anchor(own) === section);
  byId("page").scrollTop = heading?.offsetTop ?? 0;
  byId("page").focus();
}

/** The button that replaces a link of the manual, or plain text if the link's target is not built in. */
function follower(link: HTMLAnchorElement, page: string, hooks: GuideHooks): Node {
  const [path, section] = (link.getAttribute("href") ?? "").split("#");
  const game = new URL(path, "file:///docs/").pathname.slice(1);
  const name = path.replace(".md", "") || page;
  const button = (onclick: () => void) => make("button", { type: "button", className: "link", onclick }, ...link.childNodes);
  if (Object.hasOwn(LIBRARY, game)) return button(() => hooks.open(sheetAt(game), "Result", {}));
  if (Object.hasOwn(PAGES, name)) return button(() => showGuide(name, hooks, section));
  return game === "exercises" ? button(hooks.exercises) : make("span", {}, ...link.childNodes);
}

/**
 * A function that opens the game of a `cgl` command line at the matching tab, or `undefined` if `text` is not a command
 * on a built-in game.
 */
function tryer(text: string, hooks: GuideHooks): (() => void) | undefined {
  const [, line] = /^(?:\$ )?cgl (.*)/.exec(text) ?? [];
  if (line === undefined || !Object.hasOwn(LIBRARY, wordsOf(line)[1]) || line.startsWith("eval")) return undefined;
  const { command, operands: [game, second] = [], params = [], at = "", to = "", where = "", reduced } = commandOf(wordsOf(line));
  const sheet = { ...sheetAt(game), params: Object.fromEntries(params.map((param) => param.split(/=(.*)/s).slice(0, 2))), answer: command === "compare" ? second : undefined };
  return () => hooks.open(sheet, TABS[command] ?? "Result", { from: at, to, where, reduced });
}
