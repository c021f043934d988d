name: Add a supplier
url: /admin/
steps:
  - do: Click Snippets in the sidebar
  - do: Click Suppliers
  - do: Click "Add supplier"
  - do: Type "Orchard Lane" into Name
  - do: Type "555 0188" into Phone
  - do: Click Save
  - expect: {text: [Orchard Lane, 5 suppliers]}
