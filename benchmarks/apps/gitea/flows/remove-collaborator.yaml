name: Change who may write
url: /admin/transit
steps:
  - do: Go to Settings
  - do: Choose Collaborators from the menu on the left
  - do: Click the red Remove button next to ann
  - do: Confirm with Yes
  - expect: {text: The collaborator has been removed}
  - do: Open the Write dropdown for omar
  - do: Click Read
  - expect: {text: Read}
