// A help desk as an MCP server on stdio, with no dependencies. Its comments last until Tiller stops.
import { createInterface } from "node:readline";

const tickets = [
  {
    id: "HELP-42",
    title: "How many days can I carry over?",
    body: "I have 8 days of leave left this year. How many can I keep, and until when? HELP-7 may be the rule.",
    comments: [],
  },
  {
    id: "HELP-7",
    title: "Policy: carrying leave over",
    body: "Up to 5 unused days carry over to the next year. They lapse on 31 March.",
    comments: [],
  },
];

const texts = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  required: names,
});
const tools = [
  { name: "get_ticket", description: "Reads a ticket and its comments.", inputSchema: texts("id") },
  { name: "add_comment", description: "Comments on a ticket.", inputSchema: texts("id", "text") },
];

function call({ name, arguments: { id, text } = {} }) {
  const say = (words, isError = false) => ({ content: [{ type: "text", text: words }], isError });
  const ticket = tickets.find((one) => one.id === id);
  if (!ticket) return say(`There is no ticket ${id}.`, true);
  if (name === "get_ticket") return say(JSON.stringify(ticket, null, 2));
  if (name !== "add_comment") return say(`There is no tool ${name}.`, true);
  return say(`Added comment ${ticket.comments.push(text)} to ${id}.`);
}

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "helpdesk", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools }),
  "tools/call": call,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = Object.hasOwn(methods, method)
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
