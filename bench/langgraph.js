// The baseline for a commit: a run of steps, each routed by a Command and saved before the next begins.
import { Annotation, Command, DeltaChannel, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import Database from "libsql";
import { offer } from "./child.js";
import { artifactTokens, prose } from "./script.js";

const artifact = prose("a step", artifactTokens);

/** An appending reducer is left out: it writes every earlier artifact again at each step. */
const channels = {
  lastValue: () => Annotation(),
  delta: () => new DeltaChannel((all, written) => [...all, ...written], { initialValueFactory: () => [] }),
};

function saverOf(file) {
  const db = new Database(file);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  // The saver prepares its statements for each write. Keeping them spares it any cost of libsql's there.
  const prepare = db.prepare.bind(db);
  const statements = new Map();
  db.prepare = (sql) => statements.get(sql) ?? statements.set(sql, prepare(sql)).get(sql);
  return new SqliteSaver(db);
}

function graphOf(name) {
  const work = ({ left }) =>
    new Command({ update: { left: left - 1, artifact }, goto: left > 1 ? "work" : END });
  return new StateGraph(Annotation.Root({ left: Annotation(), artifact: channels[name]() }))
    .addNode("work", work, { ends: ["work", END] })
    .addEdge(START, "work")
    .compile({ checkpointer: saverOf(`${name}.db`) });
}

const graphs = Object.keys(channels).map((name) => [name, graphOf(name)]);
let runs = 0;

offer({
  /** For each kind of state channel. */
  async msPerStep(steps) {
    const times = {};
    for (const [name, graph] of graphs) {
      const options = { configurable: { thread_id: `${runs++}` }, durability: "sync", recursionLimit: 100 };
      const startMs = performance.now();
      await graph.invoke({ left: steps }, options);
      times[name] = (performance.now() - startMs) / steps;
    }
    return times;
  },
});
