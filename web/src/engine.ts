// The engine as the page uses it: one job at a time in a worker, which is replaced whenever it is stopped or fails.

import packed from "../target/engine/engine.base64?raw";
import { fromBase64, inflate } from "./bytes.ts";
import type { Answer, Command, FromWorker, Question, Questions } from "./protocol.ts";
import EngineWorker from "./worker.ts?worker&inline";

/** A browser ends a page that takes too much, and a phone does so early. */
const MEMORY = matchMedia("(pointer: coarse)").matches ? 256 << 20 : 1 << 30;
/** A worker never gives memory back, so one that has worked this long is replaced. */
const LONG_JOB_MS = 2000;

const compiled = inflate(fromBase64(packed), "gzip", Infinity).then((bytes) => WebAssembly.compile(bytes));

/** Why a job gave no answer. */
export class Halt extends Error {
  constructor(readonly reason: "stopped" | "replaced" | "crashed", message: string) {
    super(message);
  }
}

interface Job {
  request: Command | Question;
  resolve: (answer: unknown) => void;
  reject: (halt: Halt) => void;
}

export class Engine {
  /** Called with the positions visited so far, and with `undefined` once there is nothing to do. */
  onProgress: (positions: number | undefined) => void = () => {};
  #worker: Promise<Worker> | undefined;
  /** The queue of jobs, of which the first is running. */
  #jobs: Job[] = [];
  #began = 0;

  run(command: Command): Promise<Answer> {
    return this.#ask({ maxMemory: MEMORY, ...command }) as Promise<Answer>;
  }

  edit<Name extends keyof Questions>(question: Question & { question: Name }): Promise<Questions[Name]> {
    return this.#ask(question) as Promise<Questions[Name]>;
  }

  /**
   * Cancels all jobs. "stopped" means that the person asked for it, and "replaced" that newer work needs the engine.
   */
  stop(reason: "stopped" | "replaced"): void {
    if (this.#jobs.length > 0) this.#fail(new Halt(reason, "Stopped."));
  }

  #ask(request: Command | Question): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#jobs.push({ request, resolve, reject }) === 1) this.#next();
    });
  }

  #next(): void {
    const job = this.#jobs[0];
    this.onProgress(job && 0);
    if (!job) return;
    this.#began = performance.now();
    this.#worker ??= this.#start();
    this.#worker.then(
      (worker) => worker.postMessage(job.request),
      (error) => this.#fail(new Halt("crashed", `This browser cannot run the engine (${error}). Try a newer one.`)),
    );
  }

  #start(): Promise<Worker> {
    const started: Promise<Worker> = compiled.then((module) => {
      const worker = new EngineWorker();
      const receive = (message: FromWorker) => this.#worker === started && this.#receive(message);
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => receive(data);
      worker.onerror = (event) => receive({ crash: event.message });
      worker.postMessage(module);
      return worker;
    });
    return started;
  }

  #receive(message: FromWorker): void {
    if ("progress" in message) return this.onProgress(message.progress);
    if ("crash" in message) {
      const advice = "It may have run out of memory, so try a smaller game. Your text is safe.";
      return this.#fail(new Halt("crashed", `The engine stopped unexpectedly (${message.crash}). ${advice}`));
    }
    if (performance.now() - this.#began > LONG_JOB_MS) this.#discardWorker();
    this.#jobs.shift()?.resolve(message.answer);
    this.#next();
  }

  #fail(halt: Halt): void {
    this.#discardWorker();
    this.#jobs.splice(0).forEach((job) => job.reject(halt));
    this.onProgress(undefined);
  }

  #discardWorker(): void {
    this.#worker?.then((worker) => worker.terminate(), () => {});
    this.#worker = undefined;
  }
}

export const textOf = (answer: Answer): string => new TextDecoder().decode(answer.output);
