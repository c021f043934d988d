name: Restrict an account
url: /-/admin
steps:
  - do: Identity & Access > User Accounts
  - do: Click the pencil in joann's row
  - do: Tick Is Restricted
  - do: Please update the user account
  - expect: {text: The user account has been updated}
