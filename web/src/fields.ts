// What stands under the editor: the mistakes with their fixes, and a field for each parameter.

import { make, prose } from "../../src/render/page/board/elements.js";
import type { Editor } from "./editor.ts";
import type { Problem, Questions } from "./protocol.ts";

const MAX_PROBLEMS = 20;

export function problemItems(problems: Problem[], editor: Editor): HTMLElement[] {
  return problems.slice(0, MAX_PROBLEMS).map(({ range, isError, message, help, fixes }) => {
    const place = `${isError ? "Mistake" : "Warning"} in line ${editor.lineAt(range[0])}`;
    return make(
      "li",
      { className: isError ? "error" : "warning" },
      make("p", {}, make("button", { type: "button", className: "link", onclick: () => editor.select(range) }, place), ": ", ...prose(message)),
      make("p", { className: "help" }, ...prose(help)),
      ...fixes.map((fix) => make("button", { type: "button", onclick: () => editor.apply(fix) }, ...prose(fix.title))),
    );
  });
}

/** An input for each parameter. An input that is empty, or holds the file's own value, overrides nothing. */
export function paramFields(params: Questions["check"]["params"], values: Record<string, string>, set: (name: string, value?: string) => void): HTMLElement[] {
  return params.map(([name, usual]) => {
    const isSet = Object.hasOwn(values, name);
    const input = make("input", { type: "text", name, value: isSet ? values[name] : usual, placeholder: usual, spellcheck: false, autocapitalize: "off" });
    const reset = make("button", { type: "button", hidden: !isSet, ariaLabel: `Reset ${name} to ${usual}` }, "Reset");
    const changed = () => {
      reset.hidden = ["", usual].includes(input.value.trim());
      set(name, reset.hidden ? undefined : input.value);
    };
    input.size = Math.min(30, Math.max(6, usual.length + 1));
    input.oninput = changed;
    reset.onclick = () => {
      input.value = usual;
      input.focus();
      changed();
    };
    return make("span", {}, make("label", {}, `${name} = `, input), reset);
  });
}
