name: Rename a page
url: /index.php?title=Quarry_visitors
steps:
  - do: Open the More menu at the top
  - do: Choose Move
  - do: Change the new title to "Quarry guests"
  - do: 'Reason: clearer name'
  - do: Uncheck Leave a redirect behind
  - do: Click the blue Move page button
  - expect: {text: has been moved to}
