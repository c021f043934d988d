name: Delete two files
url: /lab
steps:
  - do: Open the notes folder by double-clicking it
  - do: Click scratch-1.txt
  - do: Ctrl-click scratch-2.txt
  - do: Press the Delete key
  - do: Click the red Delete button in the dialog
  - expect: {text: minutes.txt, absent: [scratch-1.txt, scratch-2.txt]}
