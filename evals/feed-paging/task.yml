result: code
trap: The obvious fixes, an offset or a look-up of the last post, break when posts come and go between pages.
request: |
  People say that posts go missing when they page through the feed. Fix page() in src/feed.js so that it keeps
  every promise in the README. Its arguments and the shape of its result stay as they are.
outputs: [src/feed.js]
