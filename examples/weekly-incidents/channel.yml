# Model-written messages, which the playground posts as last week's.
name: incidents
messages:
  - by: otherBot
    at: Mon 14:02
    text: "Checkout: 12% of payments are failing."
    replies:
      - { by: teammate, at: Mon 14:20, text: The certificate of the payment gateway expired at 14:00. }
      - { by: teammate, at: Mon 14:41, text: "Renewed, and payments are back to normal after 41 minutes." }
      - { by: requester, at: Mon 15:05, text: I will add an alert for certificates that expire within 30 days. }
  - { by: requester, at: Wed 09:30, text: "The on-call handover moves to 10:00 today." }
  - by: otherBot
    at: Thu 03:15
    text: "Search: replies take more than 4 seconds."
    replies:
      - { by: requester, at: Thu 03:48, text: The nightly index rebuild ran twice. I stopped one and search has recovered. }
      - { by: teammate, at: Fri 11:10, text: We still do not know why it was started twice. }
