name: Add a line to a text file
url: /lab
steps:
  - do: Double-click on todo.txt in the file browser
  - do: Click in the editor and press Ctrl+End
  - do: Type "Wash the van"
  - do: File > Save Text
  - expect: {text: Wash the van}
