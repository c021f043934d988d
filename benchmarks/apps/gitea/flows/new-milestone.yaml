name: Plan a milestone and close another
url: /admin/transit/milestones
steps:
  - do: New Milestone
  - do: Enter Winter release as the title
  - do: Set the due date to 12/15/2031
  - do: Click "Create Milestone"
  - expect: {text: Winter release}
  - do: Close the Spring release milestone
  - expect: {text: 1 Closed}
