name: Move a page
url: /admin/pages/4/
steps:
  - do: Click the three dots on the Spinach gratin row
  - do: Select Move
  - do: Click the ... button next to Recipes
  - do: Choose another page
  - do: Click Retired in the dialog
  - do: Press Confirm
  - expect: {text: Spinach gratin}
  - do: Click "Yes, move this page"
  - expect: {text: moved}
