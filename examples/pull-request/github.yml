# With this file, the playground puts the repository on its own GitHub.
# CI has a job that Tiller's checks lack, so the first push turns it red.
ci:
  test: node --test --test-reporter=tap
  docs: node scripts/check-docs.js
review:
  - path: src/prices.js
    quote: (100 - percent)
    body: A percent over 100 makes the price negative, and one below 0 raises it. Please refuse both.
