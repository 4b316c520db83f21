# Model-written answers. Only the model is played back: the rules and the checks really run.
title: Write a leave policy
recognise:
  - Does a request of exactly 3 days need the director?
  - A short policy that tells every employee who must approve their leave
answers:
  - role: navigator-intake
    round: 1
    json:
      decision:
        kind: questions
        questions:
          - text: Does a request of exactly 3 days need the director?
            suggestions: ["No, the manager is enough"]
            assumption: Exactly 3 days needs only the manager.

  - role: navigator-listen
    json:
      questions: [{ number: 1, status: open, answer: "", message: 0 }]
      reply: 'This is playback, which knows one answer only. Click it, or reply: "No, exactly 3 days only needs the manager."'
      otherRequests: []

  - role: navigator-listen
    answered: true
    json:
      questions:
        - number: 1
          status: answered
          answer: No. Exactly 3 days needs only the manager.
          message: $reply
      reply: ""
      otherRequests: []

  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Leave approval policy
          language: English
          goal: A short policy that tells every employee who must approve their leave, and how to ask.
          constraints:
            - Managers approve all leave.
            - Leave of more than 3 days also needs a director.
          criteria:
            - It says that the manager approves all leave.
            - It says that more than 3 days also needs a director, and that exactly 3 days does not.
            - It tells an employee how to ask, and what applies in special cases.
          assumptions:
            - Days are working days.
          outOfReach:
            - The web, so the policy is not checked against local employment law.
          result: document
          usesRepository: false
          repository: ""
          sandbox: any
          actions: []
          route:
            - { stage: define, goal: Settle the approval rules and their edge cases., steps: 2 }
            - { stage: build, goal: Write the policy for employees., steps: 1 }

  - role: navigator-plan
    stage: define
    json:
      summary: Pin down the rules and the edge cases side by side, so that the policy has nothing left to guess.
      risks: [The edge cases are proposals that the team has not confirmed.]
      minScore: 0
      steps:
        - &step
          id: rules
          title: Set out the approval rules
          role: analyst
          action: Write a table of who approves leave of each length, with the boundary at 3 days spelt out.
          needs: []
          inputs: []
          outputs: [approval-rules.md]
          criteria:
            - Every length of leave falls under exactly one rule.
            - Exactly 3 days needs only the manager.
          checks: [{ kind: format, path: approval-rules.md, format: markdown }]
          serves: [1, 2]
          critical: true
          risky: false
          secondReview: false
          deliver: false
        - <<: *step
          id: edge-cases
          title: Work out the edge cases
          role: researcher
          action: List the cases that the rule leaves open, and propose an answer to each.
          outputs: [edge-cases.md]
          criteria:
            - It covers extended leave, an absent manager and approving one's own leave.
            - Proposals are marked as proposals.
          checks: [{ kind: length, path: edge-cases.md, unit: words, min: 40, max: 400 }]
          serves: [3]

  - role: analyst
    tools:
      - { name: write, input: { path: approval-rules.md, content: { file: files/approval-rules.md } } }
      - name: finish
        input: { summary: "The manager approves up to and including 3 working days. Anything longer goes to the manager and then a director." }

  - role: researcher
    tools:
      - { name: write, input: { path: edge-cases.md, content: { file: files/edge-cases.md } } }
      - name: finish
        input: { summary: "Five cases that the rule leaves open, each with a proposal. Extended and back-to-back leave count as one absence." }

  - role: screener
    json: { faults: [] }

  - role: reviewer
    step: rules
    json:
      criteria:
        - { number: 1, met: true, evidence: The two rows meet at 3 days with no gap or overlap., quote: Up to and including 3 days }
        - { number: 2, met: true, evidence: The boundary is stated below the table., quote: A request of exactly 3 days needs only the manager. }
      earlierIssues: []
      issues: []
      improvement: Say whether public holidays count.
      score: 92

  - role: reviewer
    step: edge-cases
    json:
      criteria:
        - { number: 1, met: true, evidence: Each of the three has a row., quote: nobody approves their own leave }
        - { number: 2, met: true, evidence: The opening and the column heading say so., quote: Each answer is a proposal }
      earlierIssues: []
      issues: []
      improvement: Add the case of leave that is shortened after approval.
      score: 88

  - role: sceptic
    stage: define
    json:
      risks:
        - severity: low
          location: approval-rules.md
          problem: Sick leave cannot be asked for in advance, and these rules do not say whether they cover it.
          suggestion: Say so if it has a policy of its own.

  - role: navigator-plan
    stage: build
    json:
      summary: Turn the rules and the edge cases into one page for employees.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: policy
          title: Write the policy
          role: writer
          action: Write the policy for an employee who wants to book leave, from the rules and the edge cases.
          inputs: [approval-rules.md, edge-cases.md]
          outputs: [leave-policy.md]
          criteria:
            - It says throughout that only more than 3 days needs a director.
            - It gives the steps for asking, and every edge case.
          checks:
            - { kind: sections, path: leave-policy.md, headings: [Who approves, How to ask, Special cases] }
            - { kind: length, path: leave-policy.md, unit: words, min: 100, max: 500 }
          serves: [1, 2, 3]
          deliver: true

  - role: writer
    step: policy
    round: 1
    tools:
      - { name: write, input: { path: leave-policy.md, content: { file: files/leave-policy.md } } }
      - { name: finish, input: { summary: "A one-page policy: who approves, how to ask, and five special cases." } }

  - role: reviewer
    step: policy
    round: 1
    json:
      criteria:
        - { number: 1, met: false, evidence: The opening sends exactly 3 days to a director., quote: Leave of 3 days or more also needs a director's approval. }
        - &asking { number: 2, met: true, evidence: There are three steps and all five edge cases., quote: Send your manager the dates. }
      earlierIssues: []
      issues:
        - severity: high
          location: The opening paragraph
          problem: '"3 days or more" sends exactly 3 days to a director, against the team''s answer and the table below it.'
          suggestion: Write "more than 3 working days", and state the boundary.
      improvement: Say how soon an answer can be expected.
      score: 61

  - role: writer
    step: policy
    round: 2
    tools:
      - name: edit
        input:
          path: leave-policy.md
          oldText: Leave of 3 days or more also needs a director's approval.
          newText: Leave of more than 3 working days also needs a director's approval. Exactly 3 days needs only your manager.
      - { name: finish, input: { summary: "A one-page policy: who approves, how to ask, and five special cases. Exactly 3 days needs only the manager." } }

  - role: reviewer
    step: policy
    round: 2
    json:
      criteria:
        - { number: 1, met: true, evidence: "The opening, the table and the example now agree.", quote: Exactly 3 days needs only your manager. }
        - *asking
      earlierIssues: [{ id: "1.1", status: fixed }]
      issues: []
      improvement: Say how soon an answer can be expected.
      score: 94

  - role: sceptic
    stage: build
    json: { risks: [] }

  - role: acceptor
    json:
      summary: A one-page policy for employees. It counts working days, and its special cases are proposals, so read those before you publish it.
      criteria:
        - { number: 1, status: met, evidence: The opening sentence and both rows of the table., quote: Your manager approves all leave. }
        - { number: 2, status: met, evidence: "The opening, the table and the worked example.", quote: Exactly 3 days needs only your manager. }
        - { number: 3, status: met, evidence: '"How to ask" has three steps, and "Special cases" has five cases.', quote: Nobody approves their own leave. }
