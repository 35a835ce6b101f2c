// The text editor. Its colours, messages, hovers, completions and tidying all come from the engine.

import { autocompletion, closeBrackets, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, lineNumbers, type Tooltip } from "@codemirror/view";
import { make, prose } from "../../src/render/page/board/elements.js";
import { Engine } from "./engine.ts";
import { filesFor } from "./library.ts";
import type { Fix, Problem, Questions, Range } from "./protocol.ts";
import type { Sheet } from "./sheet.ts";

const setColours = StateEffect.define<DecorationSet>();
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setColours))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export interface EditorHooks {
  sheet: () => Sheet;
  edited: (text: string) => void;
  checked: (check: Questions["check"]) => void;
  failed: (error: unknown) => void;
}

export class Editor {
  readonly #engine = new Engine();
  readonly #view: EditorView;
  #isChecking = false;

  constructor(parent: HTMLElement, readonly hooks: EditorHooks) {
    this.#view = new EditorView({ parent });
  }

  /** Shows another text, with a history of its own. It gives the text as the editor keeps it, with line feeds. */
  open(text: string): string {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      closeBrackets(),
      colours,
      EditorView.lineWrapping,
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{"] } }]),
      EditorView.contentAttributes.of({ "aria-label": "The game's text", autocapitalize: "off" }),
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      hoverTooltip((_, offset) => this.#hover(offset)),
      keymap.of([{ key: "Shift-Alt-f", run: () => (void this.format(), true) }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.hooks.edited(state.doc.toString());
        void this.check();
      }),
    ];
    this.#view.setState(EditorState.create({ doc: text.replace(/^\uFEFF/, ""), extensions }));
    return this.#view.state.doc.toString();
  }

  /**
   * Checks the text, and shows its colours and problems. One check runs at a time, and it starts again if the text has
   * changed meanwhile.
   */
  async check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    const { doc } = this.#view.state;
    const check = await this.#ask("check");
    this.#isChecking = false;
    if (doc !== this.#view.state.doc) return this.check();
    if (!check) return;
    const marks = check.classes.map(([[from, to], name]) => Decoration.mark({ class: `is-${name}` }).range(from, to));
    const problems = setDiagnostics(this.#view.state, check.problems.map((problem) => this.#diagnostic(problem, doc)));
    this.#view.dispatch(problems, { effects: setColours.of(Decoration.set(marks)) });
    this.hooks.checked(check);
  }

  async format(): Promise<void> {
    const { doc, selection } = this.#view.state;
    const text = await this.#ask("format");
    if (text === null) return this.hooks.failed(new Error("The text cannot be tidied until its mistakes are mended."));
    if (text === undefined || doc !== this.#view.state.doc || text === doc.toString()) return;
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, selection: { anchor: Math.min(selection.main.head, text.length) } });
  }

  apply({ range: [from, to], text }: Fix): void {
    this.#view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length } });
    this.#view.focus();
  }

  select([anchor, head]: Range): void {
    this.#view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    this.#view.focus();
  }

  lineAt(offset: number): number {
    return this.#view.state.doc.lineAt(offset).number;
  }

  async #ask<Name extends keyof Questions>(question: Name, offset?: number): Promise<Questions[Name] | undefined> {
    const sheet = this.hooks.sheet();
    try {
      return await this.#engine.edit({ question, offset, files: filesFor(sheet), game: sheet.name });
    } catch (error) {
      return void this.hooks.failed(error);
    }
  }

  #diagnostic({ range: [from, to], isError, message, help, fixes }: Problem, doc: EditorState["doc"]): Diagnostic {
    const renderMessage = () => make("div", {}, make("p", {}, ...prose(message)), make("p", { className: "help" }, ...prose(help)));
    const actions = fixes.map((fix) => ({ name: fix.title.replaceAll("`", ""), apply: () => doc === this.#view.state.doc && this.apply(fix) }));
    return { from, to, severity: isError ? "error" : "warning", message, renderMessage, actions };
  }

  async #hover(offset: number): Promise<Tooltip | null> {
    const found = await this.#ask("hover", offset);
    if (!found) return null;
    const dom = make("div", { className: "hover" }, ...found.text.split("\n\n").map((text) => make("p", {}, ...prose(text))));
    return { pos: found.range[0], end: found.range[1], create: () => ({ dom }) };
  }

  /**
   * The completions at the cursor. Unless asked for, they appear only after two letters or a dot, so that Enter after
   * `A` or `k` still starts a new line.
   */
  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\w]+$|\w\.\w*$/u)) return null;
    const found = await this.#ask("complete", context.pos);
    if (!found) return null;
    const options = found.words.map(([word, text, kind, description]) => ({
      label: word,
      apply: text,
      detail: word === text ? kind : text,
      boost: kind === "symbol" ? -1 : 0,
      info: description ? () => make("div", { className: "hover" }, ...prose(description)) : undefined,
    }));
    // A word that is already complete gets no completions, unless they were asked for.
    const typed = context.state.sliceDoc(found.range[0], context.pos);
    const isWhole = !context.explicit && options.some(({ apply }) => apply === typed);
    return isWhole ? null : { from: found.range[0], options };
  }
}
