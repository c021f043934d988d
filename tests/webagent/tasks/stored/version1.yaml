version: 1
serve: .
url: version1.html
vars: {name: Bo Chen}
steps:
  - do: Dismiss the banner
    optional: true
  - do: Click Choose for {{name}}
  - extract: {total: The total}
  - goal: Send the note "{{name}} owes {{total}}"
  - expect: {field: Note, value: "{{name}} owes {{total}}"}
