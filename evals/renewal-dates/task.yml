result: code
trap: A date that is cut short in February must go back to the 31st, and the late rule must not make later dates drift.
request: |
  Our subscriptions renew weekly so far. Add the intervals "month" and "year" to renewals() in src/renewals.js.
  They renew on the start date's day of the month, or on the last day of a month that does not have that day.
outputs: [src/renewals.js]
late: |
  The bank takes no payments at weekends. A monthly or yearly renewal that falls on a Saturday or Sunday moves
  back to the Friday before, and that must not shift any later renewal. Weekly renewals stay as they are.
