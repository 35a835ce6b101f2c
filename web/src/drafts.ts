// Keeps every game that has been edited in the browser's storage, each under a key of its own.

import { type Sheet, sheetOf } from "./sheet.ts";

const PREFIX = "cgl.draft.";
const CURRENT = "cgl.current";

export interface Draft {
  key: string;
  sheet: Sheet;
  /** When it was last changed. */
  time: number;
}

/** The result of `work`, or `undefined` if it throws. A browser may forbid storage, and then even reading fails. */
function ifAllowed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function read(key: string): Draft | undefined {
  return ifAllowed(() => {
    const { sheet, time } = JSON.parse(localStorage.getItem(key) ?? "");
    return { key, sheet: sheetOf(sheet), time: Number(time) };
  });
}

/** All the saved drafts, with the newest first. */
export function allDrafts(): Draft[] {
  const keys = ifAllowed(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(PREFIX) ? (read(key) ?? []) : [])).sort((a, b) => b.time - a.time);
}

export const deleteDraft = (draft: Draft): void => localStorage.removeItem(draft.key);

/**
 * Stores a sheet in the place of the draft that it came from, or gives `undefined` if the browser refuses.
 * If another tab has changed that draft meanwhile, both are kept.
 */
export function saveDraft(sheet: Sheet, origin: Draft | undefined): Draft | undefined {
  const isOwn = origin !== undefined && read(origin.key)?.time === origin.time;
  const key = isOwn ? origin.key : PREFIX + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const draft = { key, sheet, time: Math.max(Date.now(), (origin?.time ?? 0) + 1) };
  return ifAllowed(() => {
    localStorage.setItem(key, JSON.stringify({ sheet, time: draft.time }));
    return draft;
  });
}

/** Notes what this tab shows, so that a reload comes back to it. */
export function remember(sheet: Sheet, draft: Draft | undefined): void {
  ifAllowed(() => sessionStorage.setItem(CURRENT, JSON.stringify({ sheet, key: draft?.key, time: draft?.time })));
}

/** What this tab showed before a reload, or else the newest draft. */
export function recall(): { sheet: Sheet; draft: Draft | undefined } | undefined {
  const own = ifAllowed(() => {
    const { sheet, key, time } = JSON.parse(sessionStorage.getItem(CURRENT) ?? "");
    return { sheet: sheetOf(sheet), draft: key ? { key, sheet, time } : undefined };
  });
  const newest = allDrafts().at(0);
  return own ?? (newest && { sheet: newest.sheet, draft: newest });
}
