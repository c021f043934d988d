name: Move a file by dragging it
url: /lab
steps:
  - do: Drag todo.txt onto the done folder
  - do: Double click done
  - expect: {text: todo.txt, absent: server.cfg}
