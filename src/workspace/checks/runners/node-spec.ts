import { namesFile, result, type Results, runsIn } from "./results.js";

const summary = /^ℹ tests \d+\nℹ suites \d+\n/gm;
const testLine = /^((?: {2})*)([▶✔✖﹣⚠]) (.*?)( \([\d.]+ms\))?( # .*)?$/gm;

/** The `spec` reporter of `node --test`, which is the default from Node 23. */
export function nodeSpecRuns(output: string): Results[] {
  return runsIn(output, summary).map(({ body }) => {
    const results: Results = [];
    const open: { title: string; firstResult: number }[] = [];
    for (const [, indent = "", mark, title = "", duration, directive] of withoutRecap(body).matchAll(
      testLine,
    )) {
      const depth = indent.length / 2;
      if (mark === "▶" && !duration) {
        open.splice(depth, Infinity, { title, firstResult: results.length });
        continue;
      }
      const suite = open[depth]?.title === title ? open.splice(depth)[0] : undefined;
      const path = [...open.slice(0, depth).map((parent) => parent.title), title];
      if (suite) {
        const inside = results.slice(suite.firstResult);
        const explained = inside.some(({ outcome }) => outcome === "failed" || outcome === "broke");
        if (mark === "✖" && !explained) results.push(result("broke", ...path));
      } else if (directive || mark === "﹣") results.push(result("skipped", ...path));
      else if (mark === "✖") results.push(result(namesFile(title) ? "broke" : "failed", ...path));
      else if (mark === "✔" && !namesFile(title)) results.push(result("passed", ...path));
    }
    return results;
  });
}

/** An earlier run of the same command repeats its failures after its summary, each under its place. */
function withoutRecap(body: string): string {
  return body.replace(/^(?:✖ failing tests:|test at .*\n✖ .*)$/gm, "");
}
