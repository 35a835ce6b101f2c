// The board, with the engine as the opponent.

import { Match } from "../../../src/render/page/board/match.js";
import type { Move, Opponent, Position } from "../../../src/render/page/board/types.js";
import { textOf } from "../engine.ts";
import type { Command } from "../protocol.ts";
import { messages, type Task } from "./parts.ts";

export async function playView(task: Task): Promise<void> {
  const first = await task.run({ command: "look", format: "json" });
  if (first.code) return task.show(...messages(first));
  const ask = async (command: Command) => {
    const result = JSON.parse(textOf(await task.run({ ...command, format: "json" })));
    if (result.errors) throw new Error(`cgl cannot go on: ${result.errors[0].message}.`);
    return result;
  };
  const { panels, position } = JSON.parse(textOf(first));
  // The board identifies a position by one string, so an id begins with the letter of the player to move.
  const placed = (id: string) => ({ at: id.slice(1), right: id[0] === "R" });
  const next = (id: string) => (position.player && id[0] === "L" ? "R" : "L");
  const after = (id: string, move: Move) => move && { ...move, to: next(id) + move.to };
  const withTurn = (own: Position): Position => {
    const id = (own.player?.[0] ?? "L") + own.id;
    return { ...own, id, moves: own.moves?.map((move) => after(id, move)) ?? null };
  };
  const withMove = async (id: string, command: Command) => {
    const answer = await ask({ ...command, ...placed(id) });
    return { ...answer, move: after(id, answer.move) };
  };
  const look = async (id: string) => withTurn((await ask({ command: "look", ...placed(id) })).position);
  const opponent: Opponent = {
    panels,
    starts: [withTurn(position), ...(position.player ? [await look(`R${position.id}`)] : [])],
    look,
    attempt: (id, contents) => withMove(id, { command: "attempt", contents }),
    advise: (id, misere) => withMove(id, { command: "advise", misere }),
  };
  task.show(new Match(opponent).node, ...messages(first));
}
