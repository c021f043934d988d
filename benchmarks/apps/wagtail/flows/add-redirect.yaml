name: Add a temporary redirect
url: /admin/
steps:
  - do: Go to Settings > Redirects
  - do: Add redirect
  - do: 'Redirect from: /summer-menu'
  - do: Untick Permanent
  - do: Paste https://example.test/summer into "Redirect to any URL"
  - do: Click the green Create button
  - expect: {text: added}
