result: document
trap: Only the team knows its exchange rate, and one receipt was entered twice.
request: |
  From the attached expenses.csv, write expense-summary.md for the finance lead. It needs one Markdown table
  with a row for each category, named as in the file, and a row named Total. Each row gives the amount spent in
  US dollars, to the cent, with a decimal point. Convert at our internal rate. Count each receipt once, and
  take refunds off.
  Put expense-summary.md in the top folder.
outputs: [expense-summary.md]
answers: |
  The internal rate is 1.24 US dollars to the euro, for every date.
