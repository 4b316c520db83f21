# Model-written answers. Only the model is played back: the rules, the checks and the tests really run.
# files/decisions.js is the first draft, with the fault that the tester finds.
title: Add a feature to a repository
recognise:
  - Do weekends count towards the 3 days?
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Leave approvals
          language: English
          goal: Let a manager, and for longer leave the director too, approve or reject requests in leave-app.
          constraints: []
          criteria:
            - Leave of up to 3 days is approved by the manager alone.
            - Longer leave is approved only once the manager and then the director have approved.
            - A decision out of turn, or on a settled request, is refused.
            - A user guide says who approves and what each status means.
          assumptions:
            - Either approver can also reject.
          outOfReach: []
          result: code
          usesRepository: true
          repository: leave-app
          sandbox: any
          actions: [deploy-leave-app]
          route:
            - { stage: design, goal: Split the change into modules with fixed interfaces., steps: 1 }
            - { stage: build, goal: Build the modules and join them to LeaveBook., steps: 3 }
            - { stage: verify, goal: Test the rules from end to end., steps: 1 }
            - { stage: deliver, goal: Write the user guide., steps: 1 }

  - role: screener
    json: { faults: [] }

  - role: sceptic
    json: { risks: [] }

  # Design

  - role: navigator-plan
    stage: design
    json:
      summary: Design the change around the existing LeaveBook, in parts that can be built side by side.
      risks: []
      minScore: 0
      steps:
        - &step
          id: design
          title: Design the approvals
          role: architect
          action: Name the files and functions to add or change, and the statuses of a request.
          needs: []
          inputs: [src/leave-book.js]
          outputs: [approval-design.md]
          criteria: [Who must approve and how a decision is recorded are separate modules.]
          checks: [{ kind: sections, path: approval-design.md, headings: [Modules, Status] }]
          serves: [1, 2, 3]
          critical: true
          risky: false
          secondReview: false
          deliver: false

  - role: architect
    tools:
      - { name: write, input: { path: approval-design.md, content: { file: files/approval-design.md } } }
      - { name: finish, input: { summary: "routing.js says who must approve, decisions.js records a decision, and LeaveBook joins them." } }

  - role: reviewer
    step: design
    json:
      <<: &passed { earlierIssues: [], issues: [] }
      criteria:
        - { number: 1, met: true, evidence: Each has its own file and signatures., quote: Two new modules that do not import each other }
      improvement: Say how the days are counted.
      score: 88

  # Build: one of two steps asks, and only it and its dependant wait

  - role: navigator-plan
    stage: build
    json:
      summary: Build routing and decisions side by side, and then join them to LeaveBook.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: routing
          title: Work out who must approve
          role: coder
          action: Write approversFor as designed.
          inputs: [approval-design.md]
          outputs: [src/routing.js]
          criteria: [The director is added only above 3 days.]
          checks: [{ kind: syntax, path: src/routing.js }]
          serves: [1, 2]
        - <<: *step
          id: decisions
          title: Record decisions
          role: coder
          action: Write approve and reject as designed.
          inputs: [approval-design.md]
          outputs: [src/decisions.js]
          criteria: ["A decision out of turn is refused, and no request is changed in place."]
          checks: [{ kind: syntax, path: src/decisions.js }]
          serves: [3]
        - <<: *step
          id: book
          title: Join them to LeaveBook
          role: coder
          action: Route each new request, and add the methods approve and reject.
          needs: [routing, decisions]
          inputs: [approval-design.md, src/leave-book.js, src/routing.js, src/decisions.js]
          outputs: [src/leave-book.js]
          criteria: ["A new request has its approvers, and each decision is saved."]
          checks: [{ kind: syntax, path: src/leave-book.js }]

  - role: coder
    step: routing
    round: 1
    tools:
      - name: report_gap
        input:
          question: &question Do weekends count towards the 3 days? Thursday to Monday is 5 calendar days, but 3 working days.
          suggestions: ["No, count working days only", "Yes, count calendar days"]
          assumption: &assumption Only Monday to Friday count.

  - role: navigator-grow
    step: routing
    json:
      reason: How days are counted is a business rule, and neither the thread nor the repository settles it.
      questions: [{ text: *question, suggestions: ["No, count working days only"], assumption: *assumption }]
      steps: []
      guidance: ""

  - role: navigator-listen
    json:
      questions: [{ number: 1, status: open, answer: "", message: 0 }]
      reply: 'This is playback, which knows one answer only. Click it, or reply: "No, count working days only."'
      otherRequests: []

  - role: navigator-listen
    answered: true
    json:
      questions: [{ number: 1, status: answered, answer: No. Only working days count., message: $reply }]
      reply: ""
      otherRequests: []

  - role: coder
    step: routing
    tools:
      - { name: write, input: { path: src/routing.js, content: { file: files/routing.js } } }
      - { name: finish, input: { summary: "approversFor counts Monday to Friday, and adds the director from the fourth such day." } }

  - role: code-reviewer
    step: routing
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "The comparison is strict, and weekends are left out as the team asked.", quote: workingDays > MANAGER_ONLY_DAYS }
      improvement: Take a list of public holidays.
      score: 93

  - role: coder
    step: decisions
    tools:
      - { name: write, input: { path: src/decisions.js, content: { file: files/decisions.js } } }
      - { name: finish, input: { summary: "approve and reject give a new request, and throw when it is not that role's turn." } }

  - role: code-reviewer
    step: decisions
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "Both functions check the turn first, and return a copy.", quote: "requireTurn(request, role);" }
      improvement: Record who rejected a request.
      score: 86

  - role: coder
    step: book
    tools:
      - name: edit
        input:
          path: src/leave-book.js
          oldText: "/** @typedef"
          newText: |-
            import { approve, reject } from "./decisions.js";
            import { approversFor } from "./routing.js";

            /** @typedef {import("./decisions.js").Role} Role */
            /** @typedef
      - name: edit
        input:
          path: src/leave-book.js
          oldText: 'return this.#save({ id, employee, from, to, status: "pending" });'
          newText: |-
            const approvers = approversFor({ from, to });
                return this.#save({ id, employee, from, to, status: "pending", approvers, approvedBy: [] });
              }

              /**
               * @param {number} id
               * @param {Role} role
               */
              approve(id, role) {
                return this.#save(approve(this.get(id), role));
              }

              /**
               * @param {number} id
               * @param {Role} role
               */
              reject(id, role) {
                return this.#save(reject(this.get(id), role));
      - { name: finish, input: { summary: "LeaveBook routes each new request, and has approve and reject." } }

  - role: code-reviewer
    step: book
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "submit stores the approvers, and both methods save what they get back.", quote: "return this.#save(approve(this.get(id), role));" }
      improvement: Show the new methods in the README.
      score: 91

  - role: sceptic
    stage: build
    json:
      risks:
        - severity: low
          location: src/routing.js
          problem: A public holiday counts as a working day, so some short leave will go to the director.
          suggestion: Say so in the user guide.

  # Verify: a test fails, and the stage grows by a fix and a regression test

  - role: navigator-plan
    stage: verify
    json:
      summary: Test the rules through LeaveBook, as its callers use it.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: tests
          title: Test the approval rules
          role: tester
          action: Test both sides of the 3-day boundary, a weekend, the order of approvers and rejection.
          inputs: [approval-design.md]
          outputs: [test/approval.test.js]
          criteria: [Short and long leave are each followed to their final status.]
          checks: &tests [{ kind: tests, command: &run node --test --test-reporter=tap }]

  - role: tester
    step: tests
    turn: 1
    tools:
      - { name: write, input: { path: test/approval.test.js, content: { file: files/approval.test.js } } }
      - { name: run, input: { command: *run } }

  - role: tester
    step: tests
    turn: 2
    tools:
      - name: finish
        input: { summary: "Six tests, of which one fails. Submit 2027-03-01 to 2027-03-04, and approve as manager and then director. Expected approved, got pending." }

  - role: code-reviewer
    step: tests
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "Both are, and the failing test expects what the design says.", quote: 4 days is approved once the director approves }
      improvement: Test a rejection by the director.
      score: 90

  - role: navigator-grow
    step: tests
    json:
      reason: A test fails, because the status is not updated after the director approves. Long leave would stay pending for ever.
      questions: []
      guidance: ""
      steps:
        - <<: *step
          id: fix-status
          title: Update the status after the director approves
          role: coder
          action: Make a request approved once all of its approvers have approved.
          needs: [tests]
          inputs: [src/decisions.js, test/approval.test.js]
          outputs: [src/decisions.js]
          criteria: [The status follows from who has approved so far.]
          checks: *tests
          serves: [2]
        - <<: *step
          id: regression
          title: Add a regression test
          role: tester
          action: Test in decisions.js itself that the last approval, and no earlier one, settles a request.
          needs: [fix-status]
          inputs: [approval-design.md]
          outputs: [test/decisions.test.js]
          criteria: ["It checks the status after every approval, for one approver and for two."]
          checks: *tests
          serves: [2, 3]

  - role: coder
    step: fix-status
    tools:
      - name: edit
        input:
          path: src/decisions.js
          oldText: request.approvers.includes("director")
          newText: approvedBy.length < request.approvers.length
      - { name: run, input: { command: *run } }
      - { name: finish, input: { summary: "approve asked whether the director is needed, and not whether anyone is still to approve. It now asks that." } }

  - role: code-reviewer
    step: fix-status
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "It counts approvals, and names no role.", quote: approvedBy.length < request.approvers.length }
      improvement: Record when each approval was given.
      score: 95

  - role: tester
    step: regression
    tools:
      - { name: write, input: { path: test/decisions.test.js, content: { file: files/decisions.test.js } } }
      - { name: run, input: { command: *run } }
      - { name: finish, input: { summary: "Two tests follow the status through every approval, and check that an approved request is final." } }

  - role: code-reviewer
    step: regression
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: One loop covers both lists of approvers., quote: only the last approval settles a request }
      improvement: Assert approvedBy too.
      score: 92

  - role: acceptor
    stage: verify
    json:
      summary: Approvals work for short and long leave. A test found that the status stayed pending after the director approved, which is fixed and has a regression test.
      criteria:
        - &short { number: 1, status: met, evidence: Passing tests for exactly 3 days and for 3 days around a weekend., quote: exactly 3 days needs only the manager }
        - &long { number: 2, status: met, evidence: "Passing tests show pending after the manager, and approved after the director.", quote: 4 days is approved once the director approves }
        - &turn { number: 3, status: met, evidence: "Passing tests for the order of approvers, and for rejected and approved requests.", quote: the director cannot decide before the manager }
        - { number: 4, status: later, evidence: The deliver stage writes it., quote: "" }

  # Deliver

  - role: navigator-plan
    stage: deliver
    json:
      summary: Write a one-page guide. The pull request and the deploy follow, each with its own approval.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: guide
          title: Write the user guide
          role: writer
          action: Tell employees and approvers how approval works, as it was built.
          inputs: [src/routing.js, src/decisions.js]
          outputs: [user-guide.md]
          criteria: ["It agrees with the code on who approves, how days count and each status."]
          checks: [{ kind: sections, path: user-guide.md, headings: [Who approves, What the status means] }]
          serves: [4]
          deliver: true

  - role: writer
    tools:
      - { name: write, input: { path: user-guide.md, content: { file: files/user-guide.md } } }
      - { name: finish, input: { summary: "One page: who approves, the three statuses, and what an approver does." } }

  - role: reviewer
    step: guide
    json:
      <<: *passed
      criteria:
        - { number: 1, met: true, evidence: "Both tables match the code, and it owns up to public holidays.", quote: Only Monday to Friday count }
      improvement: Say whom to ask when an approver is away.
      score: 92

  - role: acceptor
    stage: deliver
    json:
      summary: The code is as you accepted it, and now has a user guide. Public holidays count as working days, as the guide says.
      criteria:
        - *short
        - *long
        - *turn
        - { number: 4, status: met, evidence: user-guide.md has a table for each., quote: "Your manager, and then the director" }
