name: Create a private repository
url: /
steps:
  - do: Click the + in the top bar
  - do: Click "New Repository"
  - do: Type "fare-tables" into "Repository Name"
  - do: Check "Make repository private"
  - do: Type "Prices by zone" into the Description box
  - do: Select "MIT" from the License dropdown
  - do: Scroll down and click Create Repository
  - expect: {text: [Prices by zone, LICENSE], url: /admin/fare-tables}
