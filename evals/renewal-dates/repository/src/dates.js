/** Dates are "YYYY-MM-DD", in UTC. */
export const parse = (text) => new Date(`${text}T00:00:00Z`);
export const format = (date) => date.toISOString().slice(0, 10);
export const addDays = (date, days) => new Date(date.getTime() + days * 86400000);
