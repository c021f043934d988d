name: Change preferences
url: /index.php
steps:
  - do: Open Preferences at the top right
  - do: Fill in my real name as Wiki Keeper
  - do: Switch to the Appearance tab
  - do: Select the MonoBook skin
  - do: Now go to the Editing tab
  - do: Turn on "Mark all edits minor by default"
  - do: Click Save
  - expect: {text: Your preferences have been saved}
