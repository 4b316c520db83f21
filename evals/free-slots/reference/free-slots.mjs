const changeoverMinutes = 7;

export function freeSlots(bookings, day) {
  const slots = [];
  let from = day.start;
  for (const { start, end } of [...bookings].sort((a, b) => a.start - b.start)) {
    slots.push({ start: from, end: Math.min(start, day.end) });
    from = Math.max(from, end + changeoverMinutes);
  }
  return [...slots, { start: from, end: day.end }].filter(({ start, end }) => start < end);
}
