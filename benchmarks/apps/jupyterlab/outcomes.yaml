# What each flow must change among the app's files. Nothing else may change.
rename-file:
  todo.txt: null
  errands.txt: {text: "Book the ferry\nRenew the permit"}
new-folder:
  notes/2031: {}
delete-files:
  notes/scratch-1.txt: null
  notes/scratch-2.txt: null
drag-file:
  todo.txt: null
  done/todo.txt: {text: "Book the ferry\nRenew the permit"}
append-line:
  todo.txt: {text: "Book the ferry\nRenew the permit\nWash the van"}
edit-setting:
  server.cfg: {text: "host = alpha\nport = 9090\nbackup_host = alpha"}
run-notebook:
  fuel.ipynb:
    cells: |
      markdown: # Fuel for the trip
      code: distance = 650
      litres_per_100 = 6
      code: print('scratch')
      code: distance * litres_per_100 / 100
    outputs: "scratch\n39.0"
delete-cell:
  fuel.ipynb:
    cells: |
      markdown: # Fuel for the trip
      code: distance = 420
      litres_per_100 = 6
      code: distance * litres_per_100 / 100
new-text-file:
  gate.txt: {text: Gate code 4417}
  untitled.txt: {text: "*"}  # Save As leaves it behind
duplicate-far-file:
  trips/63-green-Copy1.csv: {text: "stop,km\ndepot,43"}
dark-theme:
  theme: {text: '*"theme": "JupyterLab Dark"*'}
cut-and-paste:
  quotes/west.txt: null
  notes/west.txt: {text: "Carrier: west\nPrice: 1910 EUR"}
