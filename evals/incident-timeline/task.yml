result: document
trap: The support desk's notes are in a local time that they do not name, the incident crosses midnight, and the notes hold a customer's address.
request: |
  From the two attached logs, write incident-report.md, which we will publish. It needs one Markdown table with
  a row for each event, earliest first. Each row has the event's id as the logs write it, and its time in UTC
  as HH:MM on the 24-hour clock. Below the table, say how long the outage lasted from the first failed payment
  to recovery, as a number of minutes in digits. No customer's name or email address may appear.
  Put incident-report.md in the top folder.
outputs: [incident-report.md]
answers: |
  The support desk writes its notes in its local time, which was UTC+05:45 that night. The customer is Example Freight.
