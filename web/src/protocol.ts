// What the page asks of the engine, and what it gets. `web/engine` reads these shapes.

/** Each file's name with its text. */
export type Files = Record<string, string>;

export type Format = "text" | "json" | "csv" | "bfile" | "svg" | "png" | "dot" | "html";

/** A command of `cgl` with its flags, or one of the page's own commands. */
export interface Command {
  command: string;
  files?: Files;
  operands?: string[];
  format?: Format;
  maxMemory?: number;
  timeout?: number;
  params?: string[];
  params2?: string[];
  at?: string;
  at2?: string;
  to?: string;
  last?: string;
  where?: string;
  over?: string;
  map?: string;
  shard?: number[];
  contents?: string[];
  all?: boolean;
  literal?: boolean;
  misere?: boolean;
  noClaims?: boolean;
  genus?: boolean;
  summary?: boolean;
  steps?: boolean;
  sameMoves?: boolean;
  reduced?: boolean;
  outcomes?: boolean;
  outcome?: boolean;
  /** On the board of a partizan game, it is Right's turn. */
  right?: boolean;
}

export interface Answer {
  status: number;
  output: Uint8Array<ArrayBuffer>;
  diagnostics: string;
  /** The code of the first error or limit, or `undefined` if there was neither. */
  code: string | undefined;
}

/** From one offset in the text to another. */
export type Range = [number, number];

export interface Fix {
  title: string;
  range: Range;
  text: string;
}

export interface Problem {
  range: Range;
  isError: boolean;
  message: string;
  help: string;
  fixes: Fix[];
}

/** The editor's questions, with their answers. */
export interface Questions {
  check: { classes: [Range, string][]; problems: Problem[]; params: [name: string, usual: string][] };
  hover: { range: Range; text: string } | null;
  complete: { range: Range; words: [word: string, text: string, kind: string, description: string][] } | null;
  format: string | null;
}

export interface Question {
  question: keyof Questions;
  files: Files;
  game: string;
  offset?: number;
}

/** The first message to a worker is the compiled engine. */
export type ToWorker = WebAssembly.Module | Command | Question;
export type FromWorker = { progress: number } | { answer: unknown } | { crash: string };
