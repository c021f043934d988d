name: Delete a cell
url: /lab
steps:
  - do: Right click on fuel.ipynb and choose Open
  - do: Click the cell that says print('scratch')
  - do: Click the trash can icon on that cell
  - do: Open the File menu
  - do: Click Save Notebook
  - expect: {text: litres_per_100, absent: scratch}
