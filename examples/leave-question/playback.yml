# Model-written answers. Only the model is played back: the tools and the check of each source really run.
title: Ask about a repository
answers:
  - role: navigator-intake
    json: { decision: { kind: quick } }

  - role: quick
    turn: 1
    tools:
      - { name: search, input: { pattern: "RangeError", path: . } }
      - { name: read, input: { path: src/leave-book.js, fromLine: 1, toLine: null } }
      - { name: run, input: { command: node --test --test-reporter=tap } }

  - role: quick
    turn: 2
    text: |
      It is refused: `submit` throws a `RangeError` before anything is saved.[^1] A date that cannot be parsed is refused in the same way, and leave that starts and ends on the same day is allowed.

      The backwards period has a test,[^2] which passes. The other two cases have none.

      [^1]: src/leave-book.js:9 "if (!(Date.parse(from) <= Date.parse(to))) throw new RangeError"
      [^2]: test/leave-book.test.js:11 "leave cannot end before it starts"
