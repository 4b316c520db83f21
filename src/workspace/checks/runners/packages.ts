/** How `pnpm -r` and Turborepo announce a package's script, before they start each of its lines with that label. */
const announcement = /^(\S+ \S+)\$ |^(\S+:\S+): cache (?:miss|bypass|hit)\b/;

/** A workspace's output as if its packages had run one after another, each with no label on its lines. */
export function byPackage(output: string): string {
  const packages = new Map<string, string[]>();
  const rest: string[] = [];
  for (const line of output.split("\n")) {
    const [, byPnpm, byTurbo] = announcement.exec(line) ?? [];
    const announced = byPnpm ?? byTurbo;
    if (announced !== undefined && !packages.has(announced)) packages.set(announced, []);
    const [start = "", label = ""] = /^(.*?):(?: |$)/.exec(line) ?? [];
    const own = packages.get(label);
    if (own) own.push(line.slice(start.length));
    else rest.push(line);
  }
  return [rest, ...packages.values()]
    .flatMap((lines) => (lines.length > 0 ? lines.join("\n") : []))
    .join("\n");
}
