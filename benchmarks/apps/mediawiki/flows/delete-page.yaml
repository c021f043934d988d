name: Delete a page
url: /index.php?title=Category:Campus
steps:
  - do: click Campus history
  - do: More > Delete
  - do: select Vandalism as the reason
  - do: clear the Other/additional reason box
  - do: click Delete page
  - expect: {text: has been deleted}
