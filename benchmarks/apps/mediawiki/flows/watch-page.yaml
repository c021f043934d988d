name: Watch a page
url: /index.php?title=Special:SpecialPages
steps:
  - do: All pages
  - do: Lakeside opening hours
  - do: Click the star icon next to View history
  - expect: {text: added to your watchlist}
  - do: Open my Watchlist
  - do: Click "Edit your list of watched pages"
  - expect: {text: Lakeside opening hours}
