result: code
trap: The request does not say whether free shipping is judged before or after the discount.
request: |
  Add coupons to the shop's checkout. total(items, code) in src/checkout.js takes an optional code from
  src/coupons.js, and its result gains discountCents, which is 0 without a code. A coupon reduces the price of
  the goods, never below zero, and is never taken off the shipping. subtotalCents stays the price of the goods
  before the discount. Round a percentage discount down to a whole cent. Throw an Error for an unknown code.
  Finance has a view on how coupons and free shipping go together.
outputs: [src/checkout.js]
answers: |
  Free shipping is judged on the goods after the discount, except with the coupon LOYAL20, where it is judged
  before the discount. An empty cart still ships for nothing, and any other cart is charged by that rule even
  if its goods come to zero.
