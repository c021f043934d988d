name: Copy a page from the second page of a list
url: /admin/pages/4/
steps:
  - do: Go to the next page of the list
  - do: Open the "..." menu for Potato salad and click Copy
  - do: Change New title to "Warm potato salad"
  - do: Clear the New slug field
  - do: Type warm-potato-salad into it
  - do: Tick Publish copied page
  - do: Copy this page
  - expect: {text: copied}
