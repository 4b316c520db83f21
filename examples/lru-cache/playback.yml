# Model-written answers. Only the model is played back: the rules, the checks and the tests really run.
# files/lru-cache.mjs is the first draft, with two faults that the edits below mend.
title: Build an LRU cache
answers:
  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: LRU cache with expiry
          language: English
          goal: A small JavaScript cache module with expiry and LRU eviction that stays correct when async callers overlap.
          constraints: []
          criteria:
            - An entry expires when its lifetime has passed.
            - A full cache evicts the least recently used entry.
            - Concurrent misses of one key share one load, and a failed load is not cached.
            - A slow load never undoes a later write or delete.
          assumptions:
            - It is an ES module with JSDoc types and no dependencies, for one process.
          outOfReach: []
          result: code
          usesRepository: false
          repository: ""
          sandbox: embedded
          actions: []
          route:
            - { stage: define, goal: Turn the request into requirements that can be tested., steps: 1 }
            - { stage: design, goal: Fix the interface and its invariants., steps: 1 }
            - { stage: build, goal: Write the module., steps: 1 }
            - { stage: verify, goal: Test it against the requirements., steps: 1 }

  - role: screener
    json: { faults: [] }

  - role: sceptic
    json: { risks: [] }

  # Define

  - role: navigator-plan
    stage: define
    json:
      summary: Say exactly what expiry, eviction and "safe" mean, with examples that a tester can use without seeing the code.
      risks: []
      minScore: 0
      steps:
        - &step
          id: requirements
          title: Write the requirements
          role: analyst
          action: Write numbered requirements for expiry, eviction and overlapping async calls, each with an example.
          needs: []
          inputs: []
          outputs: [cache-requirements.md]
          criteria:
            - Every requirement has an example with concrete values.
            - It says what happens when loads, writes and deletes overlap.
          checks: [{ kind: sections, path: cache-requirements.md, headings: [Requirements, Out of scope] }]
          serves: [1, 2, 3, 4]
          critical: true
          risky: false
          secondReview: false
          deliver: false

  - role: analyst
    tools:
      - { name: write, input: { path: cache-requirements.md, content: { file: files/cache-requirements.md } } }
      - name: finish
        input: { summary: "Seven requirements with examples. Reads and writes both count as use, and a load never undoes a later write or delete." }

  - role: reviewer
    step: requirements
    json:
      criteria:
        - { number: 1, met: true, evidence: All seven rows have one., quote: "a hit at 99 ms, a miss at 100 ms" }
        - { number: 2, met: true, evidence: "R4 to R6 cover shared, failed and overtaken loads.", quote: A load never undoes a write or a delete that came after it began. }
      earlierIssues: []
      issues: []
      improvement: Say what the caller of an overtaken load receives.
      score: 91

  # Design

  - role: navigator-plan
    stage: design
    json:
      summary: Design one class, down to its methods and the invariants that make it safe.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: design
          title: Design the module
          role: architect
          action: Give the file, each signature and the invariants, and show where each requirement is met.
          inputs: [cache-requirements.md]
          outputs: [cache-design.md]
          criteria:
            - Every requirement is assigned to a method.
            - Expiry can be tested without waiting.
          checks: [{ kind: sections, path: cache-design.md, headings: [Interface, Invariants] }]

  - role: architect
    tools:
      - { name: write, input: { path: cache-design.md, content: { file: files/cache-design.md } } }
      - name: finish
        input: { summary: "One class, LruCache, on two Maps: entries in order of use, and loads in flight. The clock is passed in, and there are no timers." }

  - role: reviewer
    step: design
    json:
      criteria:
        - { number: 1, met: true, evidence: The last column covers R1 to R7., quote: "R4, R5, R6" }
        - { number: 2, met: true, evidence: The clock is an option., quote: A test passes its own clock }
      earlierIssues: []
      issues: []
      improvement: Say that the default clock follows changes to the system's time.
      score: 90

  - role: sceptic
    stage: design
    json:
      risks:
        - severity: low
          location: cache-design.md
          problem: An expired entry keeps its place until it is read or evicted, so a live entry can be evicted before it.
          suggestion: Accept it, since the capacity still bounds memory.

  # Build: review catches a race

  - role: navigator-plan
    stage: build
    json:
      summary: Write the module as designed. A tester who has not written it tests it in the next stage.
      risks: [Faults in the order of async calls are easy to miss.]
      minScore: 0
      steps:
        - <<: *step
          id: cache
          title: Write the cache
          role: coder
          action: Write lru-cache.mjs to the design, with JSDoc types.
          inputs: [cache-requirements.md, cache-design.md]
          outputs: [lru-cache.mjs]
          criteria:
            - It has the design's interface, and no dependencies.
            - Overlapping loads, writes and deletes behave as R4 to R6 say.
          checks: [{ kind: syntax, path: lru-cache.mjs }]

  - role: coder
    step: cache
    round: 1
    tools:
      - { name: write, input: { path: lru-cache.mjs, content: { file: files/lru-cache.mjs } } }
      - { name: finish, input: { summary: "LruCache with get, set, delete and getOrLoad. Concurrent misses share one promise." } }

  - role: code-reviewer
    step: cache
    round: 1
    json:
      criteria:
        - &interface { number: 1, met: true, evidence: "The constructor and four methods match, and nothing is imported.", quote: "constructor({ maxEntries, ttlMs, now = Date.now })" }
        - { number: 2, met: false, evidence: A load stores its result whatever has happened since it began., quote: "this.set(key, value);" }
      earlierIssues: []
      issues:
        - severity: high
          location: lru-cache.mjs, startLoad
          problem: A slow load overwrites a newer value and brings back a deleted one, so stale data is served for a whole lifetime.
          suggestion: Have set and delete drop the key's load, and let a load store or clear only while it is still the current one.
      improvement: Document what the caller of an overtaken load receives.
      score: 58

  - role: coder
    step: cache
    round: 2
    tools:
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "  set(key, value) {\n"
          newText: "  set(key, value) {\n    this.#loads.delete(key);\n"
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "  delete(key) {\n"
          newText: "  delete(key) {\n    this.#loads.delete(key);\n"
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "A failure is not cached.\n"
          newText: "A failure is not cached.\n   * A load that `set` or `delete` overtakes still answers its callers, but is not cached either.\n"
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "  #startLoad(key, load) {\n"
          newText: "  #startLoad(key, load) {\n    const isCurrent = () => this.#loads.get(key) === loading;\n"
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "this.set(key, value);"
          newText: "if (isCurrent()) this.set(key, value);"
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: ".finally(() => this.#loads.delete(key));"
          newText: ".finally(() => {\n        if (isCurrent()) this.#loads.delete(key);\n      });"
      - { name: finish, input: { summary: "LruCache with get, set, delete and getOrLoad. A load that a write or delete overtakes is no longer stored." } }

  - role: code-reviewer
    step: cache
    round: 2
    json:
      criteria:
        - *interface
        - { number: 2, met: true, evidence: An overtaken load neither stores its value nor clears its successor., quote: "if (isCurrent()) this.set(key, value);" }
      earlierIssues: [{ id: "1.1", status: fixed }]
      issues: []
      improvement: A loader that never settles holds its key until a set or delete, so mention time-outs.
      score: 90

  # Verify: a test fails, and the stage grows by a fix

  - role: navigator-plan
    stage: verify
    json:
      summary: Test every requirement through the public interface, with a clock and loaders that the tests control.
      risks: []
      minScore: 0
      steps:
        - <<: *step
          id: tests
          title: Test the requirements
          role: tester
          action: Write and run tests for R1 to R7, taking every expected value from the requirements.
          inputs: [cache-requirements.md, cache-design.md]
          outputs: [lru-cache.test.mjs]
          criteria:
            - Each of R1 to R7 has a test.
            - No test waits for real time.
          checks: &tests [{ kind: tests, command: &run node --test --test-reporter=tap lru-cache.test.mjs }]

  - role: tester
    turn: 1
    tools:
      - { name: write, input: { path: lru-cache.test.mjs, content: { file: files/lru-cache.test.mjs } } }
      - { name: run, input: { command: *run } }

  - role: tester
    turn: 2
    tools:
      - name: finish
        input: { summary: "Eleven tests, of which one fails. With room for two, set a, b, a and c. R3 says that b is evicted, but a is." }

  - role: code-reviewer
    step: tests
    json:
      criteria:
        - { number: 1, met: true, evidence: "Each test is named for its requirement, and the failing one follows R3's example.", quote: "R3: overwriting an entry saves it from eviction" }
        - { number: 2, met: true, evidence: The tests set the clock and settle the loaders., quote: "now: () => clock.ms" }
      earlierIssues: []
      issues: []
      improvement: Test that a loaded value's lifetime starts when its load ends.
      score: 93

  - role: navigator-grow
    step: tests
    json:
      reason: A test fails, because overwriting a key does not count as using it. The entry that was just written can be the next one evicted.
      questions: []
      guidance: ""
      steps:
        - <<: *step
          id: fix-recency
          title: Count an overwrite as a use
          role: coder
          action: Make set move an existing key to the most recently used place.
          needs: [tests]
          inputs: [lru-cache.mjs, lru-cache.test.mjs]
          outputs: [lru-cache.mjs]
          criteria: [An overwritten key becomes the most recently used.]
          checks: *tests
          serves: [2]

  - role: coder
    step: fix-recency
    tools:
      - name: edit
        input:
          path: lru-cache.mjs
          oldText: "  set(key, value) {\n    this.#loads.delete(key);\n"
          newText: "  set(key, value) {\n    // A Map keeps an overwritten key in its old place, so the key has to go first.\n    this.delete(key);\n"
      - { name: run, input: { command: *run } }
      - { name: finish, input: { summary: "Map.set keeps a key's old place, so set now deletes the key first." } }

  - role: code-reviewer
    step: fix-recency
    json:
      criteria:
        - { number: 1, met: true, evidence: "set deletes the key before it inserts it, which still drops the key's load.", quote: "this.delete(key);" }
      earlierIssues: []
      issues: []
      improvement: Say in the JSDoc of set that it counts as a use.
      score: 95

  - role: acceptor
    json:
      summary: The patch adds lru-cache.mjs and its tests. Review caught a race between a slow load and a write, and a test caught a wrong eviction. Both are fixed.
      criteria:
        - { number: 1, status: met, evidence: "Two passing tests: a hit at 99 ms and a miss at 100 ms, and a new lifetime after a write.", quote: "R2: an entry expires exactly at its lifetime, even if it was read" }
        - { number: 2, status: met, evidence: "Two passing tests, for reading and for overwriting. The second failed until the fix.", quote: "R3: overwriting an entry saves it from eviction" }
        - { number: 3, status: met, evidence: "Passing tests show three callers sharing one load, and a new load after a failure.", quote: "R4: concurrent misses share one load" }
        - { number: 4, status: met, evidence: "Two passing tests, for a later write and for a later delete.", quote: "R6: a slow load does not undo a later write" }
