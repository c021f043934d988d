name: Switch to the dark theme
url: /lab
steps:
  - do: Click Settings in the menu bar
  - do: Hover over Theme
  - do: Click JupyterLab Dark
  - expect: {text: Launcher, absent: Autosave Documents}
