name: Report a bug, with a label and an assignee
url: /
steps:
  - do: Open admin/transit in the Repositories box on the right
  - do: Click the Issues tab of the repository
  - do: Hit the blue New Issue button
  - do: Give it the title "Night buses are missing"
  - do: Write "Route N4 is not listed after midnight." in the big comment box
  - do: Click the gear next to Labels
  - do: Pick bug
  - do: Click in the title field to close the menu
  - do: Open the Assignees dropdown and choose omar
  - do: Click the title field again
  - do: Create Issue
  - expect: {text: [Night buses are missing, added the bug label]}
