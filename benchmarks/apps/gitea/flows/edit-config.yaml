name: Change a value in a file
url: /admin/transit
steps:
  - do: Click on config.toml in the file list
  - do: Click the pencil icon to edit the file
  - do: In the editor, replace "timeout = 30" with "timeout = 45"
  - do: Type "Allow slower servers" as the commit summary
  - do: Press the Commit Changes button at the bottom
  - expect: {text: [Allow slower servers, timeout = 45], url: /src/branch/main/config.toml}
