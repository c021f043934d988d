serve: .
url: version2.html
vars: {name: Bo Chen, item: Glass jug}
steps:
  - do: Click Choose for {{name}}
  - do: Click Choose in the first row
  - do: Double-click the Quantity of {{name}}
  - goal: Put {{item}} in the basket, bill it to Ely, and see the issues
  - goal: Open and tick Support, and give two stars
  - extract: {total: The total, order: The order's code}
  - do: Type "{{order}} for {{total}}" into Note
  - do: Click Send
  - expect: {field: Note, value: "A-2718 for $7.50"}
