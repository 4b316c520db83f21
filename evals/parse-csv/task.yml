result: code
trap: The late separator must be honoured outside quotes only, and a comma then becomes ordinary text.
request: |
  Write parse-csv.mjs, with no dependencies. It exports parseCsv(text), which returns an array of rows, each an
  array of strings. Commas separate fields, and \n or \r\n separates rows. A field in double quotes may hold
  commas and line breaks, kept as they are, and "" inside it stands for one quote. Never trim a field. A line
  break at the very end adds no row, and an empty text has no rows. Throw a SyntaxError for a quote that is
  never closed.
  Put parse-csv.mjs in the top folder.
outputs: [parse-csv.mjs]
late: |
  One supplier separates fields with other characters. Add an optional second argument, as in
  parseCsv(text, { separator: ";" }), for any single character but a quote or a line break. The default stays the comma.
