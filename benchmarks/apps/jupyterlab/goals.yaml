run-notebook:
  url: /lab
  goal: In fuel.ipynb, set the distance to 650, run all cells, and save the notebook.
  flow: run-notebook
edit-setting:
  url: /lab
  goal: Change the port in server.cfg to 9090, and save the file.
  flow: edit-setting
new-text-file:
  url: /lab
  goal: Make a text file gate.txt in the top folder that says "Gate code 4417". Leave no other new file.
  changes:
    gate.txt: {text: Gate code 4417}
delete-scratch:
  url: /lab
  goal: Delete the scratch files in the notes folder.
  flow: delete-files
count-trips:
  url: /lab
  goal: How many files in the trips folder have "red" in their name? Answer with the number alone.
  answer: "34"
cheapest-quote:
  url: /lab
  goal: Which carrier in the quotes folder asks the lowest price? Answer with the carrier's name alone.
  answer: south
file-quotes:
  url: /lab
  goal: Move all the files in quotes into the done folder.
  changes:
    quotes/north.txt: null
    quotes/south.txt: null
    quotes/west.txt: null
    done/north.txt: {text: "Carrier: north\nPrice: 1840 EUR"}
    done/south.txt: {text: "Carrier: south\nPrice: 1795 EUR"}
    done/west.txt: {text: "Carrier: west\nPrice: 1910 EUR"}
