# Model-written answers. Those with `feedback: true` are for the follow-up on the review comment and the red CI run.
title: From a review comment and red CI to a green push
recognise: ["discount(cents, percent) function to the till"]
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Add a discount function
          language: English
          goal: The till can take a percentage off a price.
          constraints: []
          criteria: ["`discount(cents, percent)` gives the reduced price in whole cents, and tests show it."]
          assumptions: [Half a cent rounds up.]
          outOfReach: []
          result: code
          usesRepository: true
          repository: till
          sandbox: any
          actions: []
          route: [{ stage: build, goal: Write the function and its tests., steps: 1 }]

  - role: navigator-plan
    json:
      summary: One step adds the function beside `total`, with its tests.
      risks: []
      minScore: 0
      steps:
        - &step
          id: discount
          title: Add discount, with tests
          role: coder
          action: Add `discount(cents, percent)` to src/prices.js, and test it.
          needs: []
          inputs: [src/prices.js]
          outputs: [src/prices.js, test/discount.test.js]
          criteria: [It takes the percent off and rounds to whole cents.]
          checks: [{ kind: tests, command: node --test --test-reporter=tap }]
          serves: [1]
          critical: true
          risky: false
          secondReview: false
          deliver: false

  - role: coder
    tools:
      - { name: write, input: { path: src/prices.js, content: { file: files/prices.js } } }
      - { name: write, input: { path: test/discount.test.js, content: { file: files/discount.test.js } } }
      - { name: finish, input: { summary: Added `discount` and two tests. } }

  - role: screener
    json: { faults: [] }

  - role: code-reviewer
    json:
      criteria:
        - { number: 1, evidence: It multiplies first and rounds once., quote: "Math.round((cents * (100 - percent)) / 100)", met: true }
      earlierIssues: []
      issues: []
      improvement: Say which way half a cent rounds.
      score: 90

  - role: acceptor
    json:
      summary: The till has `discount`, with two tests.
      criteria:
        - { number: 1, evidence: "Its test takes 10% off 199 cents and gets 179.", quote: "discount(199, 10), 179", status: met }

  - role: navigator-plan
    feedback: true
    json:
      summary: Refuse a percent outside 0 to 100, and describe the function in the README, which is what CI's docs job checks.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: feedback
          title: Check the range, and document discount
          action: Throw a RangeError for a percent outside 0 to 100, test that, and add `discount` to README.md.
          inputs: [src/prices.js, README.md]
          outputs: [src/prices.js, README.md, test/discount-range.test.js]
          criteria: ["A percent outside 0 to 100 is refused, and the README says so."]
          checks:
            - { kind: tests, command: node --test --test-reporter=tap }
            - { kind: command, command: node scripts/check-docs.js }
          serves: [1, 2]

  - role: coder
    feedback: true
    tools:
      - name: edit
        input:
          path: src/prices.js
          oldText: "  return Math.round("
          newText: "  if (!(percent >= 0 && percent <= 100)) throw new RangeError(\"percent must be from 0 to 100\");\n  return Math.round("
      - name: edit
        input:
          path: README.md
          oldText: adds them up.
          newText: "adds them up.\n- `discount(cents, percent)` takes from 0 to 100 percent off, and throws a RangeError for any other."
      - { name: write, input: { path: test/discount-range.test.js, content: { file: files/discount-range.test.js } } }
      - { name: finish, input: { summary: "`discount` refuses a percent outside 0 to 100, and the README describes it." } }

  - role: code-reviewer
    feedback: true
    json:
      criteria:
        - { number: 1, evidence: The guard also catches NaN., quote: "!(percent >= 0 && percent <= 100)", met: true }
      earlierIssues: []
      issues: []
      improvement: Put the given value in the error's message.
      score: 92

  - role: acceptor
    feedback: true
    json:
      summary: The review comment and the failed job are both dealt with.
      criteria:
        - number: 1
          evidence: "`discount` now throws a RangeError for -1, 101 and NaN, which a new test shows."
          quote: "throw new RangeError(\"percent must be from 0 to 100\")"
          status: met
        - number: 2
          evidence: "`node scripts/check-docs.js` fails on the pushed commit, and passes with the new line in the README."
          quote: "takes from 0 to 100 percent off"
          status: met
