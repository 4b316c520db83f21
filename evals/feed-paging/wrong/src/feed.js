export function page(posts, size, cursor) {
  const sorted = [...posts].sort((a, b) => b.atMs - a.atMs || b.id - a.id);
  const start = cursor ? sorted.findIndex(({ id }) => String(id) === cursor) + 1 : 0;
  const items = sorted.slice(start, start + size);
  return { items, next: start + size < sorted.length ? String(items.at(-1).id) : null };
}
