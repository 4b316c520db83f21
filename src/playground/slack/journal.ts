import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A map that, given a folder, writes each change down before it returns, and so survives `kill -9`. */
export class Journal<Value> {
  readonly #values = new Map<string, Value>();
  readonly #path: string | undefined;
  readonly #onChange: () => void;

  constructor(name: string, folder: string | undefined, onChange: () => void) {
    this.#onChange = onChange;
    if (folder === undefined) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#path = join(folder, `${name}.jsonl`);
    if (existsSync(this.#path)) this.#replay(this.#path);
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  /** In the order in which they were first set. */
  all(): Value[] {
    return [...this.#values.values()];
  }

  set(key: string, value: Value): Value {
    this.#values.set(key, value);
    this.#append([key, value]);
    return value;
  }

  delete(key: string): void {
    this.#values.delete(key);
    this.#append([key]);
  }

  #append(change: [string, Value?]): void {
    if (this.#path) appendFileSync(this.#path, `${JSON.stringify(change)}\n`);
    this.#onChange();
  }

  #replay(path: string): void {
    // Whatever follows the last line break is a write that was cut short.
    for (const line of readFileSync(path, "utf8").split("\n").slice(0, -1)) {
      const [key, value] = JSON.parse(line) as [string, Value?];
      if (value === undefined) this.#values.delete(key);
      else this.#values.set(key, value);
    }
    writeFileSync(`${path}.new`, [...this.#values].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    renameSync(`${path}.new`, path);
  }
}
