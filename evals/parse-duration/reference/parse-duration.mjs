const units = { d: 86400000, h: 3600000, m: 60000, s: 1000, ms: 1 };
const parts = Object.keys(units).map((unit) => `(?:(\\d+(?:\\.\\d+)?)${unit} *)?`);
const pattern = new RegExp(`^ *${parts.join("")}$`);

export function parseDuration(text) {
  const match = pattern.exec(text);
  if (!match || text.trim() === "") return null;
  return Math.round(Object.values(units).reduce((sum, ms, i) => sum + ms * Number(match[i + 1] ?? 0), 0));
}
