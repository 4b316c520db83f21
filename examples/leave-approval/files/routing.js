const MANAGER_ONLY_DAYS = 3;
const DAY_MS = 24 * 60 * 60 * 1000;
const WEEKEND = [0, 6];

/**
 * Who must approve this leave, in order. Only Monday to Friday count towards its length.
 *
 * @param {{ from: string, to: string }} period
 * @returns {("manager" | "director")[]}
 */
export function approversFor({ from, to }) {
  let workingDays = 0;
  for (let day = Date.parse(from); day <= Date.parse(to); day += DAY_MS) {
    if (!WEEKEND.includes(new Date(day).getUTCDay())) workingDays += 1;
    if (workingDays > MANAGER_ONLY_DAYS) return ["manager", "director"];
  }
  return ["manager"];
}
