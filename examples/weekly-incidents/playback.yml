# Model-written answers. Only the model is played back: the schedule is real, and each run really reads the channel.
title: Sum up a channel every week
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Last week's incidents
          language: English
          goal: A short summary of the incidents that this channel discussed in the week before the run.
          constraints: []
          criteria:
            - Each incident has its effect, its cause and how it ended.
            - What is still open is listed.
            - Each point links to its message.
          assumptions: [A week runs from Monday to Sunday.]
          outOfReach: []
          result: document
          usesRepository: false
          repository: ""
          schedule: 0 9 * * 1
          sandbox: any
          actions: []
          route: []
        step:
          role: researcher
          action: Read last week's messages and their threads, and sum up the incidents in incidents.md.
          inputs: []
          outputs: [incidents.md]
          checks: []

  # A stored answer cannot know the date, so it gives no period.
  - role: researcher
    turn: 1
    tools:
      - { name: channel, input: { from: "", to: "", link: "" } }

  - role: researcher
    turn: 2
    tools:
      - { name: write, input: { path: incidents.md, content: { file: files/incidents.md } } }
      - { name: finish, input: { summary: "Two incidents, in payments and in search, and two open points." } }

  - role: reviewer
    json:
      criteria:
        - { number: 1, met: true, evidence: "Both incidents give an effect, a cause and an end.", quote: Renewing it ended the incident. }
        - { number: 2, met: true, evidence: Two open points have a section of their own., quote: Nobody knows yet why the rebuild started twice. }
        - { number: 3, met: true, evidence: Each of the seven points has a footnote with a link and a quotation., quote: 12% of payments failed at checkout. }
      earlierIssues: []
      issues: []
      improvement: It could say how long search was slow.
      score: 91
      summary: Two incidents, an expired certificate that failed payments for 41 minutes and a doubled index rebuild that slowed search. Why the rebuild started twice is still unknown.
