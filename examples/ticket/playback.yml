# Model-written answers. Only the model is played back: the server in server.mjs is really started and called.
title: Answer a ticket
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Answer HELP-42
          language: English
          goal: A reply on ticket HELP-42 that follows the policy ticket it refers to.
          constraints: []
          criteria:
            - The answer follows the policy ticket, and names it.
            - The answer is put forward as a comment on HELP-42.
          assumptions: [The ticket stays open.]
          outOfReach: []
          result: document
          usesRepository: false
          repository: ""
          sandbox: any
          actions: []
          route: []
        step:
          role: writer
          action: Read HELP-42 and its policy ticket, comment with the answer, and note what was done in help-42.md.
          inputs: []
          outputs: [help-42.md]
          checks: []
          uses: [helpdesk]

  - role: writer
    turn: 1
    tools:
      - { name: connection_tools, input: { connection: helpdesk, query: ticket comment } }

  - role: writer
    turn: 2
    tools:
      - { name: connection_read, input: { connection: helpdesk, tool: get_ticket, arguments: '{"id": "HELP-42"}' } }

  - role: writer
    turn: 3
    tools:
      - { name: connection_read, input: { connection: helpdesk, tool: get_ticket, arguments: '{"id": "HELP-7"}' } }

  - role: writer
    turn: 4
    tools:
      - name: connection_change
        input:
          connection: helpdesk
          tool: add_comment
          arguments: '{"id": "HELP-42", "text": "You can carry over 5 of your 8 days, and they lapse on 31 March (HELP-7). Please take the other 3 this year."}'

  - role: writer
    turn: 5
    tools:
      - { name: write, input: { path: help-42.md, content: { file: files/help-42.md } } }
      - { name: finish, input: { summary: "Five of the eight days carry over, until 31 March." } }

  - role: reviewer
    json:
      criteria:
        - { number: 1, met: true, evidence: "It gives the limit and the date of HELP-7, and 8 less 5 is 3.", quote: "up to 5 unused days carry over, and they lapse on 31 March" }
        - { number: 2, met: true, evidence: "The recorded call to add_comment holds the same answer.", quote: You can carry over 5 of your 8 days }
      earlierIssues: []
      issues: []
      improvement: The reply could say how to book the remaining days.
      score: 91
      summary: By HELP-7, five of the eight days carry over and lapse on 31 March. The other three must be taken this year.
