name: Duplicate a file far down a list
url: /lab
steps:
  - do: Double-click trips
  - do: Scroll down to 63-green.csv
  - do: Right-click it
  - do: Select Duplicate from the context menu
  - expect: {text: 63-green-Copy1.csv}
