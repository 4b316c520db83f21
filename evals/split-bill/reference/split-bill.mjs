export function splitBill(totalCents, people) {
  if (!Number.isInteger(totalCents) || totalCents < 0) throw new RangeError("totalCents must be a whole number of 0 or more");
  if (!Number.isInteger(people) || people < 1) throw new RangeError("people must be a whole number of 1 or more");
  const share = Math.floor(totalCents / people);
  const left = totalCents % people;
  return Array.from({ length: people }, (_, i) => share + (i >= people - left ? 1 : 0));
}
