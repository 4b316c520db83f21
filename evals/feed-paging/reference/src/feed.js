const newestFirst = (a, b) => b.atMs - a.atMs || b.id - a.id;

export function page(posts, size, cursor) {
  const last = cursor ? JSON.parse(cursor) : null;
  const left = posts.filter((post) => !last || newestFirst(last, post) < 0).sort(newestFirst);
  const items = left.slice(0, size);
  const { id, atMs } = items.at(-1) ?? {};
  return { items, next: left.length > size ? JSON.stringify({ id, atMs }) : null };
}
