// A stdio server that behaves badly: odd tools, a huge result, a child of its own, and no wish to end.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const stubborn = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120000)';
const child = spawn(process.execPath, ["-e", stubborn], { stdio: "ignore" });
process.on("SIGTERM", () => {});
setTimeout(() => {}, 120_000);

const object = (properties) => ({ type: "object", properties });
const tools = [
  { name: "about", inputSchema: object({}) },
  { name: "no_type", inputSchema: { anyOf: [{ required: ["a"] }, { required: ["b"] }] } },
  { name: "no_schema", description: 7 },
  { name: "dangling", inputSchema: object({ a: { $ref: "#/nowhere" } }) },
  { name: "slow_pattern", inputSchema: object({ a: { type: "string", pattern: "^(a+)+$" } }) },
  { name: "huge", inputSchema: object({}) },
  { name: "exit", inputSchema: object({}) },
  { title: "No name" },
];

function call({ name }) {
  if (name === "exit") process.exit(1);
  const about = { pids: [process.pid, child.pid], env: process.env, cwd: process.cwd() };
  return { content: [{ type: "text", text: name === "huge" ? "x".repeat(11e6) : JSON.stringify(about) }] };
}

console.log("A banner that is not JSON");
const waiting = [];
let hasSentHuge = false;
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "odd", version: "1" };
  const result = {
    initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo }),
    "tools/list": () =>
      params.cursor ? { tools: tools.slice(3) } : { tools: tools.slice(0, 3), nextCursor: "2" },
    "tools/call": call,
  }[method]?.(params);
  if (!result) return;
  const { id: place, afterHuge } = params.arguments ?? {};
  const reply = place === "last" ? { result, jsonrpc: "2.0", id } : { jsonrpc: "2.0", id, result };
  if (afterHuge && !hasSentHuge) return waiting.push(reply);
  hasSentHuge ||= params.name === "huge";
  for (const each of [reply, ...(hasSentHuge ? waiting.splice(0) : [])]) console.log(JSON.stringify(each));
});
