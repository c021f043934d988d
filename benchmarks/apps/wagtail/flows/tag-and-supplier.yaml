name: Tag a recipe and give it a supplier
url: /admin/
steps:
  - do: Search all pages for Fennel tart
  - do: Click Fennel tart in the results
  - do: Fill in 2031-03-09 for Tested on
  - do: Click Choose supplier
  - do: Pick Hill Farm in the pop-up
  - do: Add the tag "summer"
  - do: Type picnic in Tags and hit Enter
  - do: Expand the Save draft dropdown, then click Publish
  - expect: {text: has been published}
