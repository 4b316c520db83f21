export const coupons = {
  SPRING10: { percent: 10 },
  LOYAL20: { percent: 20 },
  WELCOME: { cents: 1500 },
};
