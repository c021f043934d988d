name: Change one value in a file
url: /lab
steps:
  - do: double-click server.cfg
  - do: replace 8080 with 9090 in the editor
  - do: press ctrl+s
  - expect: {text: port = 9090}
