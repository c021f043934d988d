name: Rename a file
url: /lab
steps:
  - do: Right-click todo.txt
  - do: Click Rename
  - do: Type "errands" and press Enter
  - expect: {text: errands.txt, absent: todo.txt}
