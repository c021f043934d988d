name: Delete a repository
url: /admin/prototype/settings
steps:
  - do: In the Danger Zone, click Delete This Repository
  - do: Type prototype in the dialog's Repository Name field
  - do: Click the Delete Repository button
  - expect: {text: The repository has been deleted}
