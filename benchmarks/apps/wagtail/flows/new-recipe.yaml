name: Write and publish a recipe
url: /admin/pages/4/
steps:
  - do: Click the plus icon next to the Recipes heading
  - do: Choose Recipe page
  - do: Enter "Onion bhaji" as the page title
  - do: Set Course to Starter
  - do: Cooking time should be 25
  - do: Mark it as Vegan
  - do: Write "Slice thinly and fry." in the Method editor
  - do: Click the little arrow next to Save draft
  - do: Click Publish
  - expect: {text: created and published}
