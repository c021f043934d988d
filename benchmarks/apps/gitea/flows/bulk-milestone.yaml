name: Put three issues in a milestone
url: /admin/transit/issues
steps:
  - do: Tick "Station page shows stale data"
  - do: Also tick the box beside Fares shows stale data
  - do: 'Select the checkbox for issue #21'
  - do: Open the Milestone dropdown above the list
  - do: Choose Autumn release
  - expect: {text: Autumn release, absent: Delete}
