# Model-written answers. Only the model is played back: the rules, the checks and the tests really run.
title: Write a small function
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: A slugify function
          language: English
          goal: A JavaScript function slugify(title) that turns a title into a URL slug, with its tests.
          constraints: []
          criteria:
            - A slug is lower-case words joined by single hyphens, with none at either end.
            - Accents on Latin letters are dropped, and other scripts are kept.
            - Tests cover these rules and a title with no letters.
          assumptions: [It is an ES module with no dependencies.]
          outOfReach: []
          result: code
          usesRepository: false
          repository: ""
          sandbox: any
          actions: []
          route: []
        step:
          role: coder
          action: Export slugify from slugify.mjs, and test it with node:test.
          inputs: []
          outputs: [slugify.mjs, slugify.test.mjs]
          checks: [{ kind: tests, command: node --test slugify.test.mjs }]

  - role: coder
    tools:
      - { name: write, input: { path: slugify.mjs, content: { file: files/slugify.mjs } } }
      - { name: write, input: { path: slugify.test.mjs, content: { file: files/slugify.test.mjs } } }
      - { name: finish, input: { summary: "slugify and three tests. An apostrophe is dropped, and splits no word." } }

  - role: code-reviewer
    json:
      criteria:
        - { number: 1, met: true, evidence: "Each run of other characters becomes one hyphen, and the ends are trimmed.", quote: joins lower-case words with single hyphens }
        - { number: 2, met: true, evidence: "Marks go only after a Latin letter, so й keeps its own.", quote: drops accents and keeps other scripts }
        - { number: 3, met: true, evidence: "Three tests pass, one of them on an empty title and on punctuation alone.", quote: gives an empty slug for a title with no letters or digits }
      earlierIssues: []
      issues:
        - severity: low
          location: slugify.mjs
          problem: Letters such as ß and ø have no accent to drop, so they stay in the slug.
          suggestion: Map them to ss and o if slugs must be ASCII.
      improvement: A length limit would keep long titles from making long addresses.
      score: 92
      summary: slugify has no dependencies, and its three tests pass. A title with no letters or digits gives an empty slug, so a caller needs a fallback.
