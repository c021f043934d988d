name: Find an issue and close it with a comment
url: /admin/transit/issues
steps:
  - do: Search for "Timetable"
  - do: Open "Timetable should work offline"
  - do: Leave a comment saying "Shipped in the last update."
  - do: Click Close with Comment
  - expect: {text: [Shipped in the last update., closed this issue]}
