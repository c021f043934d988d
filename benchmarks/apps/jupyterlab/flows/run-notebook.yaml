name: Change a number and run a notebook
url: /lab
steps:
  - do: Double-click fuel.ipynb
  - do: Wait until the status bar says Idle
  - do: Change "420" to "650" in the first code cell
  - do: From the Run menu, choose Run All Cells
  - do: Wait for 39.0 to appear
  - do: Click the save icon in the notebook's toolbar
  - expect: {text: "39.0"}
