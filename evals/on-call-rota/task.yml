result: document
trap: Taking turns in order breaks the rules, and a late absence must be fitted in without breaking another.
request: |
  Write the on-call rota for weeks 1 to 8 as rota.csv, with the columns week, primary and backup, and one row
  for each week, given by its number alone. The teams are Amber, Blue, Coral and Dune.
  Each team is primary twice and backup twice, and never both in the same week. A team that is primary in one
  week has neither duty in the next. Amber can take no duty in weeks 1 and 2, and Dune none in week 6.
  Put rota.csv in the top folder.
outputs: [rota.csv]
late: |
  Blue is at a conference in weeks 4 and 5, and can take no duty then. All the other rules still hold.
