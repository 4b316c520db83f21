/** Lists sorted paths as deeply as fits in `maxLines`. A folder that is not opened shows its number of files. */
export function layout(paths: string[], folder: string, maxLines: number): string {
  if (paths.length <= maxLines) return paths.join("\n");
  const groups = groupBelow(paths, folder);
  // Level by level and smallest first, so that one generated folder does not crowd out the rest.
  for (let level = [...groups]; level.length > 0; ) {
    const folders = level.filter(([name]) => name.endsWith("/")).sort((a, b) => a[1].length - b[1].length);
    level = [];
    for (const [name, inside] of folders) {
      const inner = groupBelow(inside, name.slice(0, -1));
      if (groups.size - 1 + inner.size > maxLines) continue;
      groups.delete(name);
      for (const entry of inner) groups.set(...entry);
      level.push(...inner);
    }
  }
  const lines = [...groups]
    .map(([name, inside]) => (name.endsWith("/") ? `${name} (${inside.length} files)` : name))
    .sort();
  const more = lines.length > maxLines ? [`[and ${lines.length - maxLines} more]`] : [];
  return [...lines.slice(0, maxLines), ...more].join("\n");
}

function groupBelow(paths: string[], folder: string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const slash = path.indexOf("/", folder.length + 1);
    const name = slash < 0 ? path : path.slice(0, slash + 1);
    const group = groups.get(name) ?? [];
    group.push(path);
    groups.set(name, group);
  }
  return groups;
}
