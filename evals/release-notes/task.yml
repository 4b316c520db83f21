result: document
trap: One change was reverted, another was reverted and then restored, and a third is withdrawn late.
request: |
  From the attached merge log, write release-notes.md for the customers of version 4.2, in at most 200 words.
  Cover every change that customers will notice in the version as it ships, each with its ticket number as the
  log writes it. No other ticket number may appear anywhere in the notes.
  Put release-notes.md in the top folder.
outputs: [release-notes.md]
late: |
  Legal has not cleared the Ledgerly integration, so it ships switched off. Take it out, with its ticket, and
  do not name Ledgerly anywhere. Also give support@example.com as the address for questions.
