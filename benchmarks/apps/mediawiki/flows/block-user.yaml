name: Block a user for a week
url: /index.php
steps:
  - do: Click Special pages in the left sidebar
  - do: Open Block user
  - do: Enter Joann as the username
  - do: Set Expiration to 1 week
  - do: Pick "Spamming links to external sites" from the Reason dropdown
  - do: Untick Account creation
  - do: Block this user
  - expect: {text: Block succeeded}
