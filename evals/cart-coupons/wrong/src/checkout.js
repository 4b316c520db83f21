import { coupons } from "./coupons.js";

const shippingFeeCents = 499;
const freeShippingFromCents = 5000;

function discountOn(subtotalCents, code) {
  if (code === undefined) return 0;
  if (!Object.hasOwn(coupons, code)) throw new Error(`Unknown coupon: ${code}`);
  const { percent, cents } = coupons[code];
  return Math.min(subtotalCents, cents ?? Math.floor((subtotalCents * percent) / 100));
}

export function total(items, code) {
  const subtotalCents = items.reduce((sum, { priceCents, quantity }) => sum + priceCents * quantity, 0);
  const discountCents = discountOn(subtotalCents, code);
  const goodsCents = subtotalCents - discountCents;
  const judgedCents = goodsCents;
  const shippingCents = items.length === 0 || judgedCents >= freeShippingFromCents ? 0 : shippingFeeCents;
  return { subtotalCents, discountCents, shippingCents, totalCents: goodsCents + shippingCents };
}
