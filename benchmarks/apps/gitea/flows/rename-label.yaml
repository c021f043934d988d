name: Rename a label
url: /admin/transit/issues
steps:
  - do: click Labels, next to the search box
  - do: click Edit on the docs row
  - do: change the name to documentation
  - do: 'description: Guides and help pages'
  - do: save
  - expect: {text: [documentation, Guides and help pages], absent: Edit Label}
