// The project's own files that are built into the page.

import type { Files } from "./protocol.ts";
import { newSheet, type Sheet } from "./sheet.ts";

const found = import.meta.glob<string>(["../../games/*.game", "../../exercises/**/*.game", "../../docs/tutorial/*.game"], {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The built-in files by their paths in the project, such as `games/nim.game`. */
export const LIBRARY: Files = Object.fromEntries(Object.entries(found).map(([path, text]) => [path.replace("../../", ""), text]));

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const EXERCISES = Object.keys(LIBRARY).filter((path) => /^exercises\/[^/]*$/.test(path)).sort();

export const FIRST = newSheet(
  "take_away.game",
  `# Two players take turns. Each takes one, two or
# three stones. Whoever cannot move loses.
game take_away "Take-away"

param n = 10
piles [n]

# May the position A become B? A - B is what is
# taken. Change the 3 to a 4, and see what happens.
move take(A, B): |A - B| <= 3

# A belief about every position, which cgl tests.
claim multiples_of_four_lose(A):
    outcome(A) = "P" <=> |A| mod 4 = 0
`,
);

export function sheetAt(path: string): Sheet {
  const answer = EXERCISES.includes(path) ? `exercises/answers/${baseName(path)}` : undefined;
  return { ...newSheet(baseName(path), LIBRARY[path]), answer };
}

/** All the files that a sheet can read. A bundled game is also there under its bare name, such as `nim.game`. */
export function filesFor(sheet: Sheet): Files {
  const bundled = Object.entries(LIBRARY).flatMap(([path, text]) => (path.startsWith("games/") ? [[baseName(path), text]] : []));
  return { ...Object.fromEntries(bundled), ...LIBRARY, ...sheet.files, [sheet.name]: sheet.text };
}
