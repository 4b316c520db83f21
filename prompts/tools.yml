list: >-
  Lists the files in a folder, at every depth. Use "." for the whole workspace. In a long listing a
  folder is shown with its number of files; list that folder to see inside. The Slack thread and its
  attachments are in _thread/, which is read-only.

search: >-
  Finds the lines that match a Perl-style regular expression, in one file or everywhere under a folder
  ("." for the whole workspace), and gives up to 100 as path:line:text. It is case-sensitive unless the
  pattern starts with (?i). Put a backslash before a literal ( [ { * + ? . or |. Binary files and installed
  dependencies are not searched. In a large repository, search first and then read around the matches.

read: >-
  Reads a text file from fromLine to toLine, both included and counted from 1. For the whole file, give
  fromLine 1 and toLine null. Each line comes after its number and a tab, which are not part of the file.
  A long range stops at about 24,000 characters and says where to read on. You can read several files in
  one turn.

write: >-
  Creates a file, or replaces all of an existing one, with this content. The path is relative to the
  workspace, and missing folders are made. Give the complete text, never a placeholder for a part that
  stays the same. An existing file keeps its line endings. To change part of a file, use edit.

edit: >-
  Replaces one passage of a file. oldText must be in the file exactly once: copy it character for
  character, with its indentation and without the line numbers that read shows, and include enough of
  the text around it to make it unique. newText takes its place, and may be empty. The file's line endings
  are kept. Several edits in one turn are applied in order.

remove: >-
  Removes one file. To rename one, run mv, which keeps its mode and line endings; if you cannot run
  commands, write it under its new path and remove the old one.

diff: >-
  Shows, as a unified diff, what the work at hand has changed in one file or under a folder ("." for
  everything). A long diff is cut in the middle; ask again for one file at a time.

run: >-
  Runs a bash command at the root of the workspace, and gives its output and exit status. It runs in a
  sandbox with no network, no git and no input, so nothing can be installed or asked. Each call is a new
  shell, and whatever it starts ends with it. It is stopped at a time limit, so do not use watch modes.
  Files that it creates, changes or removes become part of your work, except ignored files, dependency
  folders, links and files that your role may not change; remove scratch files before you finish. Long
  output is cut in the middle. A command that has failed twice is not run again until the files change.

report_gap: >-
  Stops your work to ask about something that matters to the result and that the brief, the thread and
  the files do not settle. Use it instead of guessing, but not for what you can look up, or for a small
  choice that is yours to make. question is one question that a person can answer without having seen
  your work. suggestions are two to four short, distinct answers. assumption is what you would do with no
  answer. The files that you have written are kept. Calls after it in the same turn are not run.

finish: >-
  Hands in your files as they now stand, for checks and review. summary says in a few plain sentences
  what you made or changed, and anything that you could not do or verify. The files are the work: do not
  repeat them in the summary. You can call it last in the same turn as your final writes; it is refused
  if an earlier call of that turn failed.

search_lessons: >-
  Searches the short lessons that earlier tasks in this channel left: the team's decisions, its reasons
  for rejecting work, and what went wrong. Give a few words on the subject. Try it before you report a gap.
