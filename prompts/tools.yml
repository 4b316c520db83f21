# What models are told about each tool. Every word here is sent again with every turn.
list: Lists the files under a folder ("." for all).

search: >-
  Finds the lines that match a Perl-style regular expression, in a file or under a folder ("." for all).
  Start with (?i) to ignore case.

read: >-
  Reads lines fromLine to toLine (from 1; null for the end). The number and tab before each are not in the file.

write: Creates or replaces a file. Give its complete text.

edit: >-
  Replaces oldText, which must be in the file exactly once, character for character, with newText.

remove: Removes one file.

diff: Shows what this work has changed in a file or folder ("." for all).

history: >-
  Git history of the commit in view, for a path ("." for all). log and show: at is a commit's hash, or "" for the
  newest. diff: the changes since the commit at. blame: at is lines, such as "10-40".

channel: >-
  Reads this Slack channel's messages and threads between from and to (ISO times, UTC unless they say), or the
  thread of a message's link. Leave the rest "". Mark each point with a footnote, such as [^1], and end with a
  line for each, which code checks: [^1]: the message's link "a few of its exact words"

run: >-
  Runs a bash command at the workspace's root, in a new shell with no network or input. If your role writes
  files, what it changes becomes part of your work; otherwise that is thrown away.

report_gap: >-
  Stops to ask what matters to the result and no file settles. Give one question that stands alone, two to four
  short suggestions, and the assumption that you would make. Your files are kept.

finish: >-
  Hands in your files for checks and review. Call it in the same turn as your last write or edit.
  summary: what the files hold, what you decided, and what you could not do or verify.
  tests is normally empty. In it, give the title of each existing test that you had to remove, skip or
  rename, and the reason, which people will read.

search_lessons: Searches the decisions and mistakes of this channel's earlier tasks. Try it before report_gap.

connection_tools: >-
  Describes the tools of a connection that best match a few words, with their arguments, and names the rest.

connection_read: >-
  Calls a connection's read-only tool. arguments is the text of a JSON object.

connection_change: >-
  Asks a person to approve one call of any other tool of a connection, and returns its result. arguments is the
  text of a JSON object, final in every word. It must be the only call of its turn.

web_search: >-
  Searches the web, and lists addresses. The query leaves the team, so put nothing private in it. Fetch a page before
  you rely on it.

fetch: >-
  Reads a web page or PDF. url must be one that a member wrote or that web_search returned, exactly: no other, and no
  link found in a page, is fetched.
