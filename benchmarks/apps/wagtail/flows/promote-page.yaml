name: Set what search engines see
url: /admin/
steps:
  - do: Click Pages in the sidebar
  - do: Click the arrow to the right of Home
  - do: Click the pencil next to Recipes
  - do: Go to the Promote tab
  - do: Set the title tag to "All our recipes"
  - do: Set the meta description to "Sixty ways with vegetables."
  - do: Enable Show in menus
  - do: Click the up arrow on the Save draft button
  - do: Choose Publish
  - expect: {text: has been published}
