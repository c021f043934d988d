name: Change one word of a rich text
url: /admin/pages/4/
steps:
  - do: Open Leek soup
  - do: In Method, change the word "gently" to "briefly"
  - do: Open the menu beside the Save draft button
  - do: Publish
  - expect: {text: has been published}
