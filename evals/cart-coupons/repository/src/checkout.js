const shippingFeeCents = 499;
const freeShippingFromCents = 5000;

export function total(items) {
  const subtotalCents = items.reduce((sum, { priceCents, quantity }) => sum + priceCents * quantity, 0);
  const shippingCents = items.length === 0 || subtotalCents >= freeShippingFromCents ? 0 : shippingFeeCents;
  return { subtotalCents, shippingCents, totalCents: subtotalCents + shippingCents };
}
