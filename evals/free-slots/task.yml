result: code
trap: The request mentions a changeover without its length, and one booking may lie inside another.
request: |
  Write free-slots.mjs, with no dependencies. It exports freeSlots(bookings, day). The day and each booking are
  { start, end } in minutes from midnight, with the end not included. Return the parts of the day in which the
  meeting room is free, in the same form, earliest first, each as long as it can be and none of them empty.
  The room is not free during a booking or during our usual changeover. Bookings come in any order, may
  overlap, and may reach outside the day. Do not change the arguments.
  Put free-slots.mjs in the top folder.
outputs: [free-slots.mjs]
answers: |
  The changeover is the 7 minutes after the end of every booking. There is none before a booking, and a free
  slot has no minimum length.
