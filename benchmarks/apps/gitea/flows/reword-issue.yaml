name: Reword an issue on the second page
url: /admin/transit/issues
steps:
  - do: Go to page 2
  - do: Open the issue called Map lacks a help page
  - do: Click the Edit button beside the title
  - do: Replace the title with "Map needs a legend" and press Enter
  - expect: {text: changed title from}
  - do: Click the three dots on the first comment
  - do: Choose Edit from the menu
  - do: Add " Mostly tourists." to the end of the comment being edited
  - do: Click Save
  - expect: {text: Reported by 16 riders. Mostly tourists.}
