name: Write a new file
url: /lab
steps:
  - do: In the Launcher, click the Text File tile
  - do: Type "Gate code 4417" into the editor
  - do: Go to File > Save Text As…
  - do: Replace the name in the dialog with gate.txt
  - do: Click Save
  - expect: {text: gate.txt}
