result: code
trap: A parser that picks out the parts that it knows accepts text that it should refuse.
request: |
  Write parse-duration.mjs, with no dependencies. It exports parseDuration(text), which returns milliseconds.
  A duration is one or more parts, such as "1h30m" or "2d 4h". A part is digits, with an optional decimal
  fraction such as "1.5", followed at once by one of the lower-case units d, h, m, s and ms. Spaces are allowed
  between parts and at both ends. Units go from largest to smallest, each at most once. Round the total to the
  nearest millisecond. Return null for any other text.
  Put parse-duration.mjs in the top folder.
outputs: [parse-duration.mjs]
