name: Undo vandalism
url: /index.php?title=Market_parking
steps:
  - do: Go to the View history tab
  - do: Click undo on Joann's edit
  - do: Replace the summary with "Remove spam"
  - do: Click on the Save changes button
  - expect: {text: About the Market site, absent: Cheap watches}
