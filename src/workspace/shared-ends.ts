/** How many UTF-16 units two texts have in common at their start, and at their end. No character is split. */
export function sharedEnds(a: string, b: string): { before: number; after: number } {
  const shortest = Math.min(a.length, b.length);
  let [before, after] = [0, 0];
  while (before < shortest && a[before] === b[before]) before++;
  if (/[\ud800-\udbff]/.test(a.charAt(before - 1))) before--;
  while (before + after < shortest && a.at(-1 - after) === b.at(-1 - after)) after++;
  if (/[\udc00-\udfff]/.test(a.charAt(a.length - after))) after--;
  return { before, after };
}
