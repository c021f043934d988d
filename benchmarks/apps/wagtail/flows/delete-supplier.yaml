name: Delete a supplier
url: /admin/snippets/recipes/supplier/
steps:
  - do: Open the actions menu for Hill Farm
  - do: Delete
  - do: Confirm by clicking Yes, delete
  - expect: {text: [deleted, 3 suppliers]}
