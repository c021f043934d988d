name: Move a file with cut and paste
url: /lab
steps:
  - do: Double-click on "quotes"
  - do: Right-click "west.txt" and pick "Cut"
  - do: Click the folder icon in the breadcrumbs to go back to the top
  - do: Double-click on "notes"
  - do: Right-click "ideas.txt" and pick "Paste"
  - expect: {text: [west.txt, ideas.txt]}
