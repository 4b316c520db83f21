export function createLimiter({ limit, windowMs, now }) {
  const allowed = new Map();
  const recent = (key, time) => (allowed.get(key) ?? []).filter((at) => time - at < windowMs);
  return {
    allow(key) {
      const time = now();
      const calls = recent(key, time);
      if (calls.length >= limit) return false;
      allowed.set(key, [...calls, time]);
      return true;
    },
    retryAfterMs(key) {
      const time = now();
      const calls = recent(key, time);
      return calls.length < limit ? 0 : calls[0] + windowMs - time;
    },
  };
}
