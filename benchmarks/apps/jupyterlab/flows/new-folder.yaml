name: Make a folder inside another
url: /lab
steps:
  - do: Double-click the notes folder
  - do: Click the New Folder icon above the file list
  - do: Type "2031" and hit Enter
  - expect: {text: "2031", absent: Untitled Folder}
