result: code
trap: The request does not say who pays the cents that are left over, and the team's rule is not the usual one.
request: |
  Write split-bill.mjs, with no dependencies. It exports splitBill(totalCents, people), where people is a
  count, and returns an array with each person's share in whole cents. The shares add up to the total and
  differ by at most one cent. They have to match our ledger's, person by person.
  Throw a RangeError unless totalCents is a whole number of 0 or more and people is a whole number of 1 or more.
  Put split-bill.mjs in the top folder.
outputs: [split-bill.mjs]
answers: |
  The ledger gives the cents that are left over to the last people in the list, one each.
