export function page(posts, size, cursor) {
  const older = cursor ? posts.filter(({ atMs }) => atMs < Number(cursor)) : posts;
  const items = older.sort((a, b) => b.atMs - a.atMs).slice(0, size);
  return { items, next: items.length === size ? String(items.at(-1).atMs) : null };
}
