// The game that is being worked on, as it is kept in a draft and in a link.

import { deflate, fromBase64, inflate, toBase64 } from "./bytes.ts";
import type { Files } from "./protocol.ts";

export interface Sheet {
  /** The name of its file. */
  name: string;
  text: string;
  /** The values in the parameter fields, where they differ from the file's own. */
  params: Record<string, string>;
  /** Other files that were opened with it, for `use` and for `@FILE`. */
  files: Files;
  /** The path of the game that it is marked against, if it is an exercise. */
  answer?: string;
}

/** The most that cgl reads of one file. */
export const MAX_BYTES = 4 << 20;
/** A link is `#v1=` and then the sheet as JSON, compressed by zlib, in the base64 for URLs. */
const LINK = /^#v(\d+)=(.*)$/s;

export const newSheet = (name: string, text: string): Sheet => ({ name, text, params: {}, files: {} });

/** The sheet in some untrusted JSON. It throws unless the JSON has the shape of a sheet. */
export function sheetOf(json: unknown): Sheet {
  const { name, text, params = {}, files = {}, answer } = json as Record<string, unknown>;
  const isTexts = (value: unknown): value is Files => value instanceof Object && Object.values(value).every((own) => typeof own === "string");
  if (typeof name !== "string" || typeof text !== "string" || !isTexts(params) || !isTexts(files)) throw new TypeError("it is no game");
  return { name: name || "game.game", text, params, files, answer: typeof answer === "string" ? answer : undefined };
}

export async function fragmentOf(sheet: Sheet): Promise<string> {
  return `#v1=${toBase64(await deflate(JSON.stringify(sheet))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * The sheet in a link's fragment, or `undefined` if the fragment holds no sheet. A damaged link throws an error that is
 * worded for the reader.
 */
export async function sheetInFragment(fragment: string): Promise<Sheet | undefined> {
  const [, version, code] = LINK.exec(fragment) ?? [];
  if (code === undefined) return undefined;
  if (version !== "1") throw new Error("This link was made by a newer playground, so it cannot be opened here.");
  try {
    const bytes = await inflate(fromBase64(code.replaceAll("-", "+").replaceAll("_", "/")), "deflate", 2 * MAX_BYTES);
    return sheetOf(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw new Error("This link is damaged, or holds more than 8 MiB. It may have been cut short when it was copied.");
  }
}
