const units = { d: 86400000, h: 3600000, m: 60000, s: 1000, ms: 1 };

export function parseDuration(text) {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|d|h|m|s)/g)];
  if (parts.length === 0) return null;
  return Math.round(parts.reduce((sum, [, count, unit]) => sum + count * units[unit], 0));
}
