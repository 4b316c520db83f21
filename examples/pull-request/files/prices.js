export function total(prices) {
  return prices.reduce((sum, cents) => sum + cents, 0);
}

export function discount(cents, percent) {
  return Math.round((cents * (100 - percent)) / 100);
}
