name: Make a user an administrator
url: /index.php?title=Special:SpecialPages
steps:
  - do: Follow the User rights link
  - do: Type Omar into the username field, then click Load user groups
  - do: Check the administrator box
  - do: Give "Runs the help desk" as the reason
  - do: Click "Save user groups"
  - expect: {text: changed group membership for Omar}
