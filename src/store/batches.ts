/** Splits a list, in order, into runs of at most `maxSize`. An item that is larger stands alone. */
export function batchesOf<T extends { size: number }>(items: T[], maxSize: number): T[][] {
  const batches: T[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size + item.size > maxSize) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(item);
    size += item.size;
  }
  return batches;
}
