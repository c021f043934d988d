serve: .
steps:
  - expect: {text: "Hello {{name}}"}
