# Model-written answers. Only the model is played back: the search, the fetches and the check of each quotation really run.
# $site is the address at which the playground serves pages/.
title: Compare products, with checked citations
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: Three leave trackers compared
          language: English
          goal: A comparison of Fernday, Quillbank and Tidewell for 40 people with single sign-on, and a recommendation.
          constraints: []
          criteria:
            - Each product has a monthly cost for 40 people with single sign-on.
            - Each price is quoted from its vendor's page.
            - One product is recommended, with the reason.
          assumptions: ["List prices in US dollars, before tax."]
          outOfReach: []
          result: document
          usesRepository: false
          repository: ""
          sandbox: any
          actions: []
          route: []
        step:
          role: researcher
          action: Read each vendor's pricing page, and put the costs in one table.
          inputs: []
          outputs: [comparison.md]
          checks: []
          uses: [web]

  - role: researcher
    round: 1
    turn: 1
    tools:
      - { name: web_search, input: { query: Fernday Quillbank Tidewell pricing } }

  - role: researcher
    round: 1
    turn: 2
    tools:
      - { name: fetch, input: { url: $site/fernday } }
      - { name: fetch, input: { url: $site/quillbank } }
      - { name: fetch, input: { url: $site/tidewell } }

  # The third footnote is false, and the recommendation rests on it.
  - role: researcher
    round: 1
    turn: 3
    tools:
      - { name: write, input: { path: comparison.md, content: { file: files/comparison.md } } }
      - { name: finish, input: { summary: "The three prices, each quoted. Quillbank is cheapest." } }

  - role: researcher
    tools:
      - name: edit
        input:
          path: comparison.md
          oldText: Single sign-on is included at no extra cost
          newText: Single sign-on is an extra $100 per month
      - name: edit
        input: { path: comparison.md, oldText: "Included[^3] | $120", newText: "$100 a month more[^3] | $220" }
      - name: edit
        input:
          path: comparison.md
          oldText: "**Quillbank**, the cheapest at $120 a month."
          newText: "**Tidewell**, the cheapest at $179 a month. It is billed yearly."
      - { name: finish, input: { summary: "Quillbank charges for single sign-on, so Tidewell is cheapest." } }

  - role: reviewer
    json:
      criteria:
        - { number: 1, met: true, evidence: "Fernday is 40 × $5, Quillbank 40 × $3 + $100, and Tidewell a flat $179.", quote: "A month, for 40" }
        - { number: 2, met: true, evidence: "Each passage supports its claim. Tidewell's $149 is struck through, and was rightly left out.", quote: "$179 per month, billed yearly" }
        - { number: 3, met: true, evidence: "It names the cheapest, and the catch.", quote: the cheapest at $179 a month }
      earlierIssues: []
      issues: []
      improvement: Say what Tidewell costs past 50 people.
      score: 91
      summary: ""

  # Work that was sent back is no longer a small task's, so it gets an acceptor.
  - role: acceptor
    json:
      criteria:
        - { number: 1, status: met, evidence: "Fernday costs $200, Quillbank $220 and Tidewell $179.", quote: "A month, for 40" }
        - { number: 2, status: met, evidence: "Each price has a footnote with the vendor's own words.", quote: "$3 per person per month, with no minimum" }
        - { number: 3, status: met, evidence: "Tidewell, for its price.", quote: the cheapest at $179 a month }
      summary: Tidewell is cheapest, at $179 a month, and is billed yearly. Quillbank looks cheaper until its fee for single sign-on is added.
