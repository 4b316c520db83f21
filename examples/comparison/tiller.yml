# The playground serves pages/ on this machine, with a search that finds them.
web:
  channels: ["#research"]
