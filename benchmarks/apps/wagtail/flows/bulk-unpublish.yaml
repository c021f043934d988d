name: Unpublish three pages at once
url: /admin/pages/4/
steps:
  - do: check Carrot pie
  - do: check Leek pie
  - do: check Pumpkin pie
  - do: click Unpublish in the bar at the bottom
  - do: click Yes, unpublish
  - expect: {text: 3 pages have been unpublished}
